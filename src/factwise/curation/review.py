"""`review`: facts that contradict or repeat each other, and terms with several senses."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import get_args

from factwise.curation.results import Finding, FindingKind, Review
from factwise.curation.reviewing.candidates import candidates
from factwise.curation.reviewing.statements import statements_of
from factwise.curation.reviewing.verdicts import Verdicts, findings_among
from factwise.curation.reviewing.wording import by_wording, exclusive_links, rival_expansions
from factwise.errors import FactwiseError
from factwise.knowledge.base import KnowledgeBase
from factwise.knowledge.browsing import dismissed
from factwise.knowledge.listing import visible_facts
from factwise.types import Fact

_FEWEST_PAIRS, _FACTS_PER_PAIR = 500, 10
_BATCH = 64
_KINDS: tuple[FindingKind, ...] = get_args(FindingKind)


def review(
    kb: KnowledgeBase,
    judge: Verdicts,
    *,
    max_pairs: int | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Review:
    """Contradictions first, the surest on top. Hidden facts and dismissed findings are left out."""
    if max_pairs is not None and max_pairs < 0:
        raise FactwiseError(f"the number of pairs must be 0 or more, not {max_pairs}")
    facts = visible_facts(kb)
    groups = by_wording(statements_of(facts))
    statements = [next((own for own in group if own.link), group[0]) for group in groups]
    findings = [Finding("repeat", [own.fact for own in group]) for group in groups if group[1:]]
    findings += [*exclusive_links(statements), *rival_expansions(statements)]
    pairs = candidates(statements)
    budget = _FEWEST_PAIRS + len(facts) // _FACTS_PER_PAIR if max_pairs is None else max_pairs
    chosen = pairs[:budget]
    for start in range(0, len(chosen), _BATCH):
        if progress:
            progress(start, len(chosen))
        findings += findings_among(chosen[start : start + _BATCH], judge)
    findings = [
        *(own for own in findings if own.kind == "contradiction"),
        *_merged([own for own in findings if own.kind == "repeat"]),
        *_merged([own for own in findings if own.kind == "senses"]),
    ]
    seen = dismissed(kb)
    findings = [own for own in findings if own.key not in seen]
    findings.sort(key=lambda own: (_KINDS.index(own.kind), -own.score, own.facts[0].id))
    return Review(findings, len(facts), len(chosen), len(pairs) - len(chosen))


def _merged(findings: Sequence[Finding]) -> Iterator[Finding]:
    """Findings of one kind that share a fact become one, which is as sure as the weakest."""
    holders: dict[Fact, list[Finding]] = defaultdict(list)
    for finding in findings:
        for fact in finding.facts:
            holders[fact].append(finding)
    for first in findings:
        facts, score, waiting = [], first.score, list(first.facts)
        while waiting:
            if found := holders.pop(fact := waiting.pop(), None):
                facts.append(fact)
                score = min(score, *(own.score for own in found))
                waiting += [other for own in found for other in own.facts]
        if facts:
            yield Finding(first.kind, sorted(facts, key=lambda own: own.id or 0), score, first.term)
