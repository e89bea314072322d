"""Fit the weights of `factwise.retrieval.ranking` on one half of the scenes, and print them.

The weights in force choose which facts are followed, so after a large change fit twice.
"""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from benchmarks.crowds import Case, cases, crowded, idle_cases, in_passage
from factwise import KnowledgeBase
from factwise.knowledge.snapshot import snapshot
from factwise.retrieval.candidates import Candidate, Candidates
from factwise.retrieval.ranking import chance_of, chances_of
from factwise.retrieval.signals import Signals, Step
from factwise.retrieval.wanted import Wanted

_NEWTON_STEPS, _DECAY = 12, 0.3


def bases() -> Iterator[tuple[list[Case], list[Case], int]]:
    """The cases to ask, those to store and the number of other facts: from a few to 100,000."""
    own, _ = cases()
    chains = [case for case in own if case.kind == "chain"]
    yield own[:500] + chains, own, 95_000
    yield own[500:1000] + chains, own[500:1000] + chains, 10_000
    for start in range(0, 400, 50):
        few = own[start : start + (50 if start % 100 else 10)]
        yield few, few, 0


def with_other_shapes(asked: list[Case]) -> list[Case]:
    """Also as a checker and a question meet them, and pairs that need no fact."""
    passages = [case._replace(premise=in_passage(case.premise)) for case in asked[::8]]
    alone = [case._replace(premise="") for case in asked[1::6]]
    return asked + passages + alone + idle_cases(len(asked) // 5, first=5_000)


def observed(kb: KnowledgeBase, case: Case) -> list[tuple[Signals | Step, bool]]:
    rows = []

    def judge(signals: Signals | Step, candidate: Candidate, lead: Candidate | None) -> float:
        if lead is None or lead.fact.text in case.facts:
            rows.append((signals, candidate.fact.text in case.facts))
        return chance_of(signals, candidate, lead)

    with snapshot(kb, by_words=True) as stored:
        chances_of(Candidates(stored, Wanted.of(case.premise, case.claim)), judge)
    return rows


def regression(rows: list[tuple[Signals | Step, bool]]) -> list[float]:
    signals, needed = (np.array(column, dtype=float) for column in zip(*rows, strict=True))
    weights = np.zeros(signals.shape[1])
    for _ in range(_NEWTON_STEPS):
        chances = 1 / (1 + np.exp(-signals @ weights))
        curvature = (signals.T * chances * (1 - chances)) @ signals + _DECAY * np.eye(len(weights))
        weights += np.linalg.solve(curvature, signals.T @ (needed - chances) - _DECAY * weights)
    return weights.round(1).tolist()


def main() -> None:
    rows = defaultdict(list)
    for asked, stored, others in bases():
        with crowded(stored, others) as kb:
            for case in with_other_shapes(asked):
                for row in observed(kb, case):
                    rows[type(row[0])].append(row)
    for kind, own in rows.items():
        print(kind(*regression(own)))


if __name__ == "__main__":
    main()
