"""`review`: facts that contradict or repeat each other, and terms with several senses."""

from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from typing import get_args

from factwise.curation.judge import Shares
from factwise.curation.results import Finding, FindingKind, Review
from factwise.curation.reviewing.candidates import Candidate, candidates
from factwise.curation.reviewing.statements import Statement, statement_of
from factwise.curation.reviewing.wording import by_wording, exclusive_links, is_expansion
from factwise.errors import FactwiseError
from factwise.knowledge.base import KnowledgeBase
from factwise.knowledge.browsing import dismissed
from factwise.knowledge.listing import visible_facts
from factwise.pauses import pause
from factwise.types import Fact

Verdicts = Callable[[Sequence[tuple[str, str]]], list[Shares]]

_FEWEST_PAIRS, _FACTS_PER_PAIR = 500, 10
_BATCH = 32
_WORTH_REVERSING, _CONTRADICTS, _ENTAILS = 0.3, 0.7, 0.8
# Definitions that are less alike than this speak of different things.
_ONE_SENSE = 0.75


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
    groups = by_wording(_paced(statement_of(*own) for own in facts.items()))
    statements = [next((own for own in group if own.link), group[0]) for group in groups]
    findings = [Finding("repeat", [own.fact for own in group]) for group in groups if group[1:]]
    findings += exclusive_links(statements)
    expansions = dict.fromkeys(filter(is_expansion, statements))
    senses = list(_rival_expansions(expansions))
    pairs = [own for own in candidates(statements) if not _defines_by(own, expansions)]
    budget = _FEWEST_PAIRS + len(facts) // _FACTS_PER_PAIR if max_pairs is None else max_pairs
    chosen = pairs[:budget]
    for start in range(0, len(chosen), _BATCH):
        if progress:
            progress(start, len(chosen))
        for finding in _judged(chosen[start : start + _BATCH], judge):
            (senses if finding.kind == "senses" else findings).append(finding)
    seen, kinds = dismissed(kb), get_args(FindingKind)
    findings = [own for own in [*findings, *_by_term(senses)] if own.key not in seen]
    findings.sort(key=lambda own: (kinds.index(own.kind), -own.score, own.facts[0].id))
    return Review(findings, len(facts), len(chosen), len(pairs) - len(chosen))


def _paced(statements: Iterable[Statement]) -> Iterator[Statement]:
    for statement in statements:
        pause()
        yield statement


def _defines_by(pair: Candidate, expansions: Container[Statement]) -> bool:
    """An acronym's long form and its description are one sense."""
    is_defined = bool(pair.one.definition and pair.other.definition)
    return is_defined and (pair.one in expansions or pair.other in expansions)


def _rival_expansions(expansions: Iterable[Statement]) -> Iterator[Finding]:
    groups: dict[frozenset[str], dict[frozenset[str], Statement]] = defaultdict(dict)
    for statement in expansions:
        groups[statement.subject].setdefault(statement.rest, statement)
    for first, *others in (group.values() for group in groups.values()):
        if others and first.definition:
            yield Finding("senses", [own.fact for own in (first, *others)], 1, first.definition[0])


def _judged(pairs: Sequence[Candidate], judge: Verdicts) -> Iterator[Finding]:
    """A contradiction holds both ways, and so does a repeat. Most pairs fail the first way."""
    texts = [(pair.one.fact.text, pair.other.fact.text) for pair in pairs]
    forward = judge(texts)
    again = [
        n
        for n, (pair, own) in enumerate(zip(pairs, forward, strict=True))
        if own.neutral < 1 - _WORTH_REVERSING or (pair.one.definition and pair.other.definition)
    ]
    for n, backward in zip(again, judge([texts[n][::-1] for n in again]), strict=True):
        if finding := _finding(pairs[n], forward[n], backward):
            yield finding


def _finding(pair: Candidate, forward: Shares, backward: Shares) -> Finding | None:
    facts = [pair.one.fact, pair.other.fact]
    weaker, stronger = sorted([forward.entailment, backward.entailment])
    if weaker >= _ENTAILS:
        return Finding("repeat", facts, weaker)
    contradiction = (forward.contradiction + backward.contradiction) / 2
    if pair.one.definition and pair.other.definition and pair.likeness < _ONE_SENSE:
        term = pair.one.definition[0]
        return Finding("senses", facts, 1 - stronger, term) if stronger < 1 - _ENTAILS else None
    return Finding("contradiction", facts, contradiction) if contradiction >= _CONTRADICTS else None


def _by_term(senses: Iterable[Finding]) -> Iterator[Finding]:
    groups = defaultdict(list)
    for finding in senses:
        groups[(finding.term or "").casefold()].append(finding)
    for group in groups.values():
        facts: set[Fact] = {fact for finding in group for fact in finding.facts}
        score = max(finding.score for finding in group)
        yield Finding("senses", sorted(facts, key=lambda own: own.id or 0), score, group[0].term)
