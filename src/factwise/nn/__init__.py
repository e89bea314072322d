"""The task-agnostic reading module, for use in front of any model that takes word embeddings."""

from factwise.nn.refiner import Refiner
from factwise.nn.texts import Texts

__all__ = ["Refiner", "Texts"]
