"""What the teachers of both tasks share: stating how two terms relate, and renaming a term."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import replace
from random import Random

from factwise.text.tokens import tokenize
from factwise.training.synthetic.editing import occurrences
from factwise.training.synthetic.examples import Change, Mention, Role, Statement, SyntheticExample
from factwise.training.synthetic.logic import steps_to
from factwise.training.synthetic.statements import Writer
from factwise.training.synthetic.vocabulary import Vocabulary

_CHAIN_SHARE = 0.1


class Generator(ABC):
    """With `set_aside`, it uses only the wordings that training never sees."""

    def __init__(self, texts: Iterable[str], *, set_aside: bool) -> None:
        self._vocabulary = Vocabulary(texts)
        self._set_aside = set_aside

    @abstractmethod
    def example(self, random: Random) -> SyntheticExample: ...

    def writer(self, texts: Sequence[str], random: Random) -> Writer:
        return Writer(self._vocabulary, texts, random, set_aside=self._set_aside)


def relate(
    writer: Writer,
    one: str,
    role: Role,
    other: str,
    *,
    defines_one: bool,
    place: bool = False,
    chains: bool = True,
) -> tuple[list[Statement], Mention, Mention]:
    """Facts by which `one` is `role` to `other`, and where they name each of the two."""
    random = writer.random
    if chains and random.random() < _CHAIN_SHARE:
        middle = writer.coined() if random.random() < 0.7 else writer.absent()
        first_role, second_role = random.choice(steps_to(role))
        near, own, _ = relate(
            writer, one, first_role, middle, defines_one=defines_one, place=place, chains=False
        )
        far, _, end = relate(
            writer, middle, second_role, other, defines_one=defines_one, place=place, chains=False
        )
        return near + far, own, end
    one_is_a = role == "narrower" or (role != "broader" and defines_one)
    relation = role if role in ("same", "opposite") else "place" if place else "narrower"
    statement = (
        writer.state(one, relation, other) if one_is_a else writer.state(other, relation, one)
    )
    names = "ab" if one_is_a else "ba"
    return [statement], Mention(statement, names[0]), Mention(statement, names[1])


def changes_for(
    texts: tuple[str, str], side: int, term: str, mention: Mention, role: Role, other: Mention
) -> list[Change]:
    return [
        Change(side, place, mention, role, other)
        for place in occurrences(tokenize(texts[side]), term)
    ]


def with_idle_facts(
    example: SyntheticExample, writer: Writer, about: Sequence[str], count: int | None = None
) -> SyntheticExample:
    statements = [*example.statements, *writer.idle(about, count)]
    distinct = list(
        {statement.filled.text: statement for statement in reversed(statements)}.values()
    )
    return replace(example, statements=writer.random.sample(distinct, len(distinct)))
