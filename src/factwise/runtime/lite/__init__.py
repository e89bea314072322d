"""The paper's own architecture, as far as it needs no torch."""
