"""From the reader's decisions about words to the editor's work on subwords."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain
from typing import NamedTuple

import torch

from factwise.nn.editor import Edits
from factwise.nn.fact_reader import SHIFTS
from factwise.nn.pretrained.matching import Match, MatchedInput


class Decision(NamedTuple):
    """A fact sets this word against the term at the places `other`, with this shift."""

    match: Match
    shift: int
    other: range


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


@dataclass
class _Term:
    """Neighbouring words of a text that are set against the same term."""

    decisions: list[Decision]
    slots: range


def slots_of(example: MatchedInput, decisions: Sequence[Decision]) -> Iterator[Slot]:
    """A term takes on the other term's embeddings, spread over its own subwords.

    Where each text has one of the two, only the longer does so, as it has room for all of them.
    """
    terms = _terms(example, decisions)
    by_place = [
        own.ids[first:stop]
        for own in (fact.pieces for fact in example.facts)
        for first, stop in zip(own.firsts, own.stops, strict=True)
    ]
    longest: dict[tuple[int, int], int] = {}
    for term in terms:
        for match, _, _ in term.decisions:
            key = (match.side, match.place)
            longest[key] = max(longest.get(key, 0), len(term.slots))
    for term in terms:
        (side, *_), shift, other = term.decisions[0]
        rival = max(longest.get((1 - side, place), 0) for place in other)
        moves = (len(term.slots), side) > (rival, 1 - side)
        own = example.pieces[side].ids[term.slots.start : term.slots.stop]
        sources = list(chain.from_iterable(by_place[other.start : other.stop])) if moves else own
        borders = [step * len(sources) // len(own) for step in range(len(own) + 1)]
        for step, index in enumerate(term.slots):
            taken = sources[borders[step] : max(borders[step + 1], borders[step] + 1)]
            repeats = step > 0 and borders[step] == borders[step - 1]
            yield Slot(side, index, taken, shift, moves, step == 0, repeats)


def edits_for(slots: dict[int, Slot], device: torch.device) -> Edits:
    """`slots` go by their places in the flattened batch."""
    sources = [slot.sources for slot in slots.values()]
    features = [(True, slot.moves, slot.starts, slot.repeats) for slot in slots.values()]
    return Edits(
        slots=torch.tensor(list(slots), device=device),
        sources=torch.tensor(list(chain.from_iterable(sources)), device=device),
        offsets=torch.tensor([0, *accumulate(map(len, sources[:-1]))], device=device),
        kinds=torch.tensor([s.side * SHIFTS + s.shift for s in slots.values()], device=device),
        features=torch.tensor(features, dtype=torch.float, device=device),
    )


def _terms(example: MatchedInput, decisions: Sequence[Decision]) -> list[_Term]:
    terms: list[_Term] = []
    last = None
    for decision in sorted(decisions, key=lambda decision: decision.match):
        side, word, *_ = decision.match
        pieces = example.pieces[side]
        if last and (side, word) == last.match[:2]:  # Two facts tied.
            continue
        if last and (side, word - 1) == last.match[:2] and decision.other == last.other:
            terms[-1].decisions.append(decision)
            terms[-1].slots = range(terms[-1].slots.start, pieces.stops[word])
        else:
            terms.append(_Term([decision], range(pieces.firsts[word], pieces.stops[word])))
        last = decision
    return terms
