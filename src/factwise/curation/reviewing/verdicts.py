"""From the model's probabilities for a pair, read both ways, to a finding."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from factwise.curation.judge import Shares
from factwise.curation.results import Finding
from factwise.curation.reviewing.candidates import Candidate
from factwise.curation.reviewing.topics import are_definitions

Verdicts = Callable[[Sequence[tuple[str, str]]], list[Shares]]

_WORTH_REVERSING = 0.1
_REPEATS, _LIKENESS_OF_REPEATS = 0.94, 0.3
_OTHER_SENSE, _LIKENESS_OF_RIVALS, _LIKENESS_OF_ONE_SENSE = 0.8, 0.4, 0.6
# The less likely a pair was, the surer the model must be: this much at each end of the priorities.
_PRIORITIES, _CONTRADICTS = (0.3, 0.9), (0.85, 0.4)


def findings_among(pairs: Sequence[Candidate], judge: Verdicts) -> Iterator[Finding]:
    """A contradiction holds both ways, and so does a repeat. Most pairs fail the first way."""
    forward = judge([(pair.one.fact.text, pair.other.fact.text) for pair in pairs])
    open_ = [
        (pair, shares)
        for pair, shares in zip(pairs, forward, strict=True)
        if shares.contradiction >= _WORTH_REVERSING
        or shares.entailment >= _REPEATS
        or are_definitions(pair.one, pair.other)
    ]
    backward = judge([(pair.other.fact.text, pair.one.fact.text) for pair, _ in open_])
    for (pair, shares), reverse in zip(open_, backward, strict=True):
        if finding := _finding(pair, shares, reverse):
            yield finding


def _finding(pair: Candidate, forward: Shares, backward: Shares) -> Finding | None:
    one, other, facts = pair.one, pair.other, [pair.one.fact, pair.other.fact]
    weaker, stronger = sorted([forward.entailment, backward.entailment])
    if weaker >= _REPEATS and pair.likeness >= _LIKENESS_OF_REPEATS:
        return Finding("repeat", facts, weaker)
    contradiction = (forward.contradiction + backward.contradiction) / 2
    clashes = contradiction >= _bar(pair)
    if one.definition and are_definitions(one, other):
        # An acronym's long form seldom entails its description, yet they are one sense.
        is_spelled = one.is_expansion or other.is_expansion
        differ = clashes or (1 - stronger >= _OTHER_SENSE and not is_spelled)
        is_one_matter = clashes and (one.rest & other.rest or pair.likeness >= _LIKENESS_OF_RIVALS)
        if differ and pair.likeness < _LIKENESS_OF_ONE_SENSE and not is_one_matter:
            return Finding("senses", facts, 1 - stronger, one.definition[0])
    return Finding("contradiction", facts, contradiction) if clashes else None


def _bar(pair: Candidate) -> float:
    """Two owners or two places are possible, so the model is seldom sure, yet worth a look."""
    return float(np.interp(pair.priority, _PRIORITIES, _CONTRADICTS) / 2**pair.rivalry)
