"""What prediction needs of a model, without torch."""
