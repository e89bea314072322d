"""From the reader's decisions about words to the editor's work on subwords."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain
from typing import NamedTuple

import numpy as np

from factwise.runtime.arrays import Floats, Integers, integers
from factwise.runtime.refinement.decisions import SHIFTS, Decision, terms_of
from factwise.runtime.refinement.matching import MatchedInput
from factwise.runtime.subwords import Subwords
from factwise.types import Task

SLOT_FEATURES = 4
EDIT_FEATURES = 2 * SHIFTS * SLOT_FEATURES
# Adam moves a weight by about its rate a step, and these must travel as far as an embedding.
EDITOR_GAIN = 3.0


class Slot(NamedTuple):
    """A subword of a text, and the subwords whose embeddings it takes.

    It `moves` if those are the other term's, `starts` its term, or `repeats` the slot before it.
    """

    side: int
    subword: int
    sources: list[int]
    shift: int
    moves: bool
    starts: bool
    repeats: bool


@dataclass(frozen=True)
class EditedInput:
    """A backbone's input, with the slots by their places in it."""

    ids: list[int]
    types: list[int]
    slots: dict[int, Slot]
    # [passage words, 2]: the places at which each word starts and ends an answer.
    words: Integers


class Edits(NamedTuple):
    """Some slots as the editor's input. Each takes the mean of a few embeddings."""

    sources: Integers  # [sources], rows of the embedding table, slot after slot
    offsets: Integers  # [slots], where each one's sources begin
    features: Floats  # [slots, EDIT_FEATURES]


def edited_input(
    example: MatchedInput, decisions: Iterable[Decision], subwords: Subwords, task: Task
) -> EditedInput:
    step = 1 if task == "nli" else -1  # A question goes before its passage.
    ids, types, places = subwords.join(*(own.ids for own in example.pieces[::step]))
    starts = places[::step]
    slots = {starts[slot.side] + slot.subword: slot for slot in slots_of(example, decisions)}
    if task == "nli":
        return EditedInput(ids, types, slots, integers([]))
    # A long term that takes a short one's embeddings repeats them, and a stutter misleads a span
    # model. Such a place is left out, and the one before it stands in.
    is_kept = np.ones(len(ids), bool)
    is_kept[[place for place, slot in slots.items() if slot.repeats]] = False
    kept, moved = np.flatnonzero(is_kept).tolist(), is_kept.cumsum() - 1
    _, firsts, stops = example.pieces[0]
    return EditedInput(
        [ids[place] for place in kept],
        [types[place] for place in kept],
        {int(moved[place]): slot for place, slot in slots.items() if not slot.repeats},
        moved[np.array([firsts, stops]).T + np.array([starts[0], starts[0] - 1])],
    )


def slots_of(example: MatchedInput, decisions: Iterable[Decision]) -> Iterator[Slot]:
    """A term takes on the other term's embeddings, spread over its own subwords.

    Where each text has one of the two, only the longer does so, as it has room for all of them.
    """
    if not (terms := terms_of(decisions)):
        return
    by_place = [word for fact in example.facts for word in fact.pieces.by_word()]
    longest: dict[tuple[int, int], int] = {}
    for term in terms:
        for match, _, _ in term:
            key = (match.side, match.place)
            longest[key] = max(longest.get(key, 0), len(_subwords_of(example, term)))
    for term in terms:
        (side, *_), shift, other = term[0]
        slots = _subwords_of(example, term)
        rival = max(longest.get((1 - side, place), 0) for place in other)
        moves = (len(slots), side) > (rival, 1 - side)
        own = example.pieces[side].ids[slots.start : slots.stop]
        sources = list(chain.from_iterable(by_place[other.start : other.stop])) if moves else own
        borders = [step * len(sources) // len(own) for step in range(len(own) + 1)]
        for step, index in enumerate(slots):
            taken = sources[borders[step] : max(borders[step + 1], borders[step] + 1)]
            repeats = step > 0 and borders[step] == borders[step - 1]
            yield Slot(side, index, taken, shift, moves, step == 0, repeats)


def edits_for(slots: Sequence[Slot]) -> Edits:
    features = np.zeros((len(slots), 2, SHIFTS, SLOT_FEATURES), np.float32)
    for own, slot in zip(features, slots, strict=True):
        own[slot.side, slot.shift] = (True, slot.moves, slot.starts, slot.repeats)
    return Edits(
        integers(chain.from_iterable(slot.sources for slot in slots)),
        integers([0, *accumulate(len(slot.sources) for slot in slots[:-1])]),
        features.reshape(len(slots), EDIT_FEATURES),
    )


def _subwords_of(example: MatchedInput, term: Sequence[Decision]) -> range:
    first, last = term[0].match, term[-1].match
    pieces = example.pieces[first.side]
    return range(pieces.firsts[first.word], pieces.stops[last.word])
