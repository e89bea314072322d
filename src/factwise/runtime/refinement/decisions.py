"""From the fact reader's scores to decisions: which words the facts are about, and how."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from factwise.runtime.arrays import Floats, Integers, integers
from factwise.runtime.logits import softmax
from factwise.runtime.refinement.matching import Match, MatchedInput

SHIFTS = 3
ROLES = 4
FARTHEST = 16
POINTER_SCALE = 0.25
_LONGEST_TERM = 12
_SAME = 0  # Among the roles.


class Decision(NamedTuple):
    """A fact sets this word against the term at the places `other`, with this shift."""

    match: Match
    shift: int
    other: range


class Belief(NamedTuple):
    """How likely a decision is to hold, with the likeliest relation between its two terms."""

    confidence: float
    is_same: bool


Decisions = dict[Decision, Belief]


class Readout(NamedTuple):
    scores: Floats  # [matches], the logit that this match counts, against 0 for none of a word's
    shifts: Floats  # [matches, SHIFTS]
    roles: Floats  # [matches, ROLES]
    queries: Floats  # [matches, width], half for the other term's first word and half for its last
    distances: Floats  # [matches, 2 * (2 * FARTHEST + 2)]
    keys: Floats  # [fact words, width]


def decide(examples: Sequence[MatchedInput], readout: Readout) -> Iterator[Decisions]:
    matches = places = slice(0)
    for example in examples:
        matches = slice(matches.stop, matches.stop + len(example.matches))
        places = slice(places.stop, places.stop + example.fact_starts()[-1])
        own = Readout(*(part[matches] for part in readout[:-1]), readout.keys[places])  # type: ignore[call-arg]
        yield dict(_decided(example, own))


def terms_of(decisions: Iterable[Decision]) -> list[list[Decision]]:
    """The runs of neighbouring words in a text that are set against the same term."""
    terms: list[list[Decision]] = []
    last = None
    for decision in sorted(decisions, key=lambda decision: decision.match):
        side, word, *_ = decision.match
        if last and (side, word) == last.match[:2]:  # Two facts tied.
            continue
        if last and (side, word - 1) == last.match[:2] and decision.other == last.other:
            terms[-1].append(decision)
        else:
            terms.append([decision])
        last = decision
    return terms


def pointer_logits(readout: Readout, index: int, place: int, fact_of: Integers) -> Floats:
    """For one match, each fact word as the other term's first and last word: [fact words, 2]."""
    products = readout.keys * readout.queries[index]
    logits: Floats = products.reshape(len(fact_of), 2, -1).sum(axis=2) * POINTER_SCALE
    distances = (np.arange(len(fact_of)) - place).clip(-FARTHEST, FARTHEST) + FARTHEST + 1
    distances *= fact_of == fact_of[place]  # 0 for another fact
    logits += readout.distances[index].reshape(-1, 2)[distances]
    return logits


def _decided(example: MatchedInput, readout: Readout) -> Iterator[tuple[Decision, Belief]]:
    scores = readout.scores
    words = integers(2 * match.word + match.side for match in example.matches)
    best = np.zeros(words.max() + 1, np.float32)
    np.maximum.at(best, words, scores)
    if not (chosen := np.flatnonzero(scores >= best[words]).tolist()):
        return
    lengths = np.diff(example.fact_starts())
    fact_of = np.repeat(np.arange(len(lengths)), lengths)  # [fact words]
    # [fact words, longest term]: the last word of each span, by its first and its further words.
    lasts = sliding_window_view(np.arange(len(fact_of) + _LONGEST_TERM - 1), _LONGEST_TERM)
    inside = lasts < lengths.cumsum()[fact_of, None]
    lasts = lasts * inside
    for index in chosen:
        match = example.matches[index]
        logits = pointer_logits(readout, index, match.place, fact_of)
        spans = softmax(np.where(inside, logits[:, :1] + logits[lasts, 1], -np.inf).ravel())
        first, further = divmod(int(spans.argmax()), _LONGEST_TERM)
        # Any of a word's matches would do, as when two facts say the same.
        counts = 1 - softmax(np.append(scores[words == words[index]], 0))[-1]
        roles = softmax(readout.roles[index])
        shift = int(readout.shifts[index].argmax())
        decision = Decision(match, shift, range(first, first + further + 1))
        confidence = float(counts * roles.max() * spans.max())
        yield decision, Belief(confidence, bool(roles.argmax() == _SAME))
