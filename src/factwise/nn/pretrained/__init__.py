"""A frozen pretrained transformer behind a refiner that reads the user's facts."""
