"""Seeded examples that teach a model to read facts as people write them."""
