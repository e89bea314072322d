"""Section 6 of the paper: how a model uses its knowledge."""
