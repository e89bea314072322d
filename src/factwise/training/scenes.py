"""The text files of `data/scenes` and `data/claims`, as labelled pairs."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from factwise.errors import excerpt, file_error
from factwise.files.lines import read_lines
from factwise.types import LABELS, Pair

_LABELS = {label[0].upper(): label for label in LABELS}
_NO_FACTS, _BETWEEN_FACTS = "-", " | "


class Scene(NamedTuple):
    """Pairs that share their premise."""

    kind: str
    pairs: list[Pair]


def read_scenes(path: Path) -> Iterator[Scene]:
    """After an `H:` line, labelled lines are sets of facts. Without one, they are claims."""
    scene, premise, hypothesis = Scene("", []), "", ""
    for row, line in enumerate(map(str.strip, read_lines(path)), start=1):
        key, _, text = line.partition(": ")
        if line.startswith("#"):
            if scene.pairs:
                yield scene
            scene, premise, hypothesis = Scene(line.lstrip("# "), []), "", ""
        elif key == "P" and not scene.pairs:
            premise = f"{premise} {text}".strip()
        elif key == "H" and premise and not hypothesis:
            hypothesis = text
        elif key in _LABELS and hypothesis:
            facts = () if text == _NO_FACTS else tuple(text.split(_BETWEEN_FACTS))
            scene.pairs.append(Pair(premise, hypothesis, facts, _LABELS[key]))
        elif key in _LABELS and premise:
            scene.pairs.append(Pair(premise, text, (), _LABELS[key]))
        elif line:
            raise file_error(path, f"{excerpt(line)} is out of place in a scene", row=row)
    if scene.pairs:
        yield scene
