"""The refiner in front of a pretrained backbone, as far as it needs no torch."""
