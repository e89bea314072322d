"""The paper's own architecture, as a model."""
