"""An encoded batch as the inputs of the network's graph."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from factwise.artifacts.config import NetworkConfig
from factwise.runtime.arrays import HIDDEN, starts_of
from factwise.runtime.graphs.lanes import Layout, lanes_of, refiner_layout
from factwise.runtime.lite.encoding import FILTER_WIDTH, Encoded


def layout_of(batch: Encoded, config: NetworkConfig) -> Layout:
    first, second = batch.texts["first"], batch.texts["second"]
    words = np.concatenate([first.words, second.words])
    margin = FILTER_WIDTH // 2
    characters = np.pad(batch.characters, ((0, 0), (margin, margin)))
    spelt, places = batch.characters.nonzero()  # [characters] each
    windows = sliding_window_view(characters, FILTER_WIDTH, axis=1)[spelt, places]
    features = [batch.capitals] * config.case_feature
    if config.lemma_feature:
        features.insert(0, np.isin(batch.lemmas[words], batch.lemmas[second.words]))
    steps = [batch.texts[step] for step in config.steps]
    layout: Layout = {
        "vectors": batch.vectors,
        "windows": windows.astype(np.int64),
        "spelt": spelt,
        "forms_shape": np.array([len(characters), config.width]),
        "forms": batch.forms,
        "words": words,
        "features": np.array(features, np.float32).T,
        "first_tokens": np.arange(len(first.words)),
        "first_owners": np.repeat(np.arange(len(first.lengths)), first.lengths),
        **refiner_layout(batch.lemmas, steps, update_unread=config.update_unread),
        **lanes_of("texts", np.concatenate([first.lengths, second.lengths])),
    }
    for side, lengths, offset in (
        ("first", first.lengths, 0),
        ("second", second.lengths, len(first.words)),
    ):
        times = np.arange(lengths.max())
        real = times < lengths[:, None]  # [texts, longest]
        layout[f"{side}_padded"] = offset + starts_of(lengths)[:, None] + times * real
        layout[f"{side}_mask"] = np.where(real, np.float32(0), HIDDEN)[:, None]
        layout[f"{side}_places"] = np.argwhere(real)
    return layout
