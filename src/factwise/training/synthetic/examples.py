"""A teaching example, with what each of its facts should do to its texts."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from factwise.training.synthetic.wordings import Filled, Relation
from factwise.types import Document, Pair, Question

Role = Literal["same", "narrower", "broader", "opposite"]
"""What a term is to the other term."""

Shift = Literal["keeps", "weakens", "flips"]
"""What a fact makes of the verdict that the texts would have if both had the same term."""

_ROLES: dict[Relation, tuple[Role, Role]] = {
    "same": ("same", "same"),
    "narrower": ("narrower", "broader"),
    "place": ("narrower", "broader"),
    "opposite": ("opposite", "opposite"),
}


@dataclass(frozen=True, eq=False)
class Statement:
    """A worded fact. Its terms are named "a" and "b"."""

    filled: Filled
    relation: Relation

    def role(self, name: str) -> Role | None:
        roles = _ROLES.get(self.relation)
        return roles[name == "b"] if roles else None


@dataclass(frozen=True)
class Mention:
    """One of a fact's two terms."""

    statement: Statement
    name: str

    @property
    def characters(self) -> range:
        return self.statement.filled.places[self.name][0]


@dataclass(frozen=True)
class Change:
    """These characters of the first text (side 0) or the second hold a term that a fact is about.

    `other` is the term that the facts set it against. Where each text has one of the two,
    `downward` says of each whether the term stands under a negation or an "all" there.
    """

    side: int
    characters: range
    mention: Mention
    role: Role
    other: Mention
    shift: Shift = "keeps"
    downward: tuple[bool, bool] | None = None


@dataclass(frozen=True)
class SyntheticExample:
    """`original` holds texts that need no fact and must give the same result, if there are such.

    A pair has a `label`, and a question an `answer`: characters of its first text.
    """

    texts: tuple[str, str]
    statements: Sequence[Statement]
    changes: Sequence[Change] = ()
    label: str | None = None
    answer: range | None = None
    original: tuple[str, str] | None = None
    tags: frozenset[str] = field(default_factory=frozenset)

    @property
    def facts(self) -> tuple[str, ...]:
        return tuple(statement.filled.text for statement in self.statements)

    def as_example(self) -> Pair | Question:
        first, second = self.texts
        if self.answer is None:
            return Pair(first, second, self.facts, self.label)
        span = (self.answer.start, self.answer.stop)
        answers = (first[slice(*span)],)
        return Question(second, (Document(first),), self.facts, answers=answers, span=span)
