"""The trained weights in a model folder, as arrays."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file

from factwise.artifacts.folder import WEIGHTS_FILE, intact

TrainedWeights = dict[str, NDArray[np.float32]]

# The folder format fixes these weights' names.
STORED_AS = {
    "reader.features.weight": "reader.marks.weight",
    "reader.match_features.weight": "reader.match_marks.weight",
}


def read_weights(folder: Path) -> TrainedWeights:
    """By their names in the torch modules."""
    own_names = {stored: own for own, stored in STORED_AS.items()}
    with intact(folder / WEIGHTS_FILE):
        stored = load_file(folder / WEIGHTS_FILE)
        if not all(np.isfinite(array).all() for array in stored.values()):
            raise ValueError
    return {own_names.get(name, name): np.asarray(stored[name], np.float32) for name in stored}
