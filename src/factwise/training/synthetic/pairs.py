"""Teaching examples for entailment."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from random import Random

from factwise.text.lemmas import lemma
from factwise.text.terms import term_key
from factwise.text.tokens import Tokens, tokenize
from factwise.training.synthetic.editing import dictionary_form, occurrences, replaced, surface
from factwise.training.synthetic.examples import Role, SyntheticExample
from factwise.training.synthetic.generator import Generator, changes_for, relate, with_idle_facts
from factwise.training.synthetic.logic import (
    CONVERSE,
    ENTAILMENT,
    NEUTRAL,
    ROLES,
    label_of_swap,
    label_with_rest,
    shift_of_swap,
)
from factwise.training.synthetic.statements import capitalised
from factwise.training.synthetic.vocabulary import is_content, pick_term
from factwise.training.synthetic.wordings import fill, section
from factwise.types import Pair

_REVERSES = re.compile(
    r"\b(no|not|never|nobody|none|nothing|without|all|every|any|each|if|few|only|nor|cannot)\b|n['’]t",
    re.IGNORECASE,
)
_PROGRESSIVE = re.compile(r"\b(is|are) (?=\w+ing\b)")
_LONGEST_PAIR_CHARACTERS = 260


@dataclass(frozen=True)
class SharedTerm:
    """Two texts that share a term. `rest` is their label if they differ in more than denial."""

    texts: tuple[str, str]
    term: str
    before: str = ""
    rest: str | None = None
    downward: tuple[bool, bool] = (False, False)
    place: bool = False

    def label(self, role: Role) -> str | None:
        return label_with_rest(role, self.rest) if self.rest else label_of_swap(role, self.downward)


class PairGenerator(Generator):
    def __init__(self, pairs: Sequence[Pair], *, set_aside: bool = False) -> None:
        super().__init__(
            (text for p in pairs[::3] for text in (p.premise, p.hypothesis)), set_aside=set_aside
        )
        short = [p for p in pairs if len(p.premise) + len(p.hypothesis) <= _LONGEST_PAIR_CHARACTERS]
        self._pairs = short or pairs

    def example(self, random: Random) -> SyntheticExample:
        kinds = {self._related: 64, self._one_sided: 22, self._undecided: 6, self._untouched: 8}
        (make,) = random.choices(list(kinds), list(kinds.values()))
        # Most draws succeed; a frame always gives a scene, whatever the data.
        return make(random) or self.example(random)

    def group(
        self, random: Random, *, real: bool = False, denied: bool = False
    ) -> list[SyntheticExample]:
        """One pair four times, with a fact for each role. With `real`, no term is coined."""
        while True:
            shared = self._denied(random) if denied else self._repeated(random)
            seed = random.random()
            # The same seed gives each role the same terms.
            made = [
                shared and self._swap(shared, role, Random(seed), real=real, plain=True)
                for role in ROLES
            ]
            if all(made):
                return [example for example in made if example]

    def _related(self, random: Random) -> SyntheticExample | None:
        kinds = {self._repeated: 34, self._shared: 33, self._framed: 15, self._denied: 18}
        shared = random.choices(list(kinds), list(kinds.values()))[0](random)
        (role,) = random.choices(ROLES, [30, 22, 24, 24])
        return self._swap(shared, role, random, real=random.random() < 0.3) if shared else None

    def _swap(
        self, shared: SharedTerm, role: Role, random: Random, *, real: bool, plain: bool = False
    ) -> SyntheticExample | None:
        """Give one text another term, and state that the premise's is `role` to the other."""
        writer = self.writer(shared.texts, random)
        old = dictionary_form(shared.term, random)
        new = (
            self._vocabulary.confusable(old, shared.before, random)
            if real
            else writer.coined(like=old)
        )
        if (label := shared.label(role)) is None or (real and not writer.is_new(new)):
            return None
        writer.reserve(old, new)
        side = random.randrange(2)
        texts, terms = list(shared.texts), [old, old]
        texts[side], _ = replaced(texts[side], occurrences(tokenize(texts[side]), old), old, new)
        terms[side] = new
        if not real and random.random() < 0.12:  # Neither term is known.
            terms[1 - side] = writer.coined()
            texts[1 - side], _ = replaced(
                texts[1 - side], occurrences(tokenize(texts[1 - side]), old), old, terms[1 - side]
            )
        defines_first = (side == 0) == (random.random() < 0.75)
        statements, *mentions = relate(
            writer,
            terms[0],
            role,
            terms[1],
            defines_one=defines_first,
            place=shared.place,
            chains=not plain,
        )
        pair, roles = (texts[0], texts[1]), (role, CONVERSE[role])
        changes = [
            replace(change, shift=shift_of_swap(role, shared.downward), downward=shared.downward)
            for s in (0, 1)
            for change in changes_for(pair, s, terms[s], mentions[s], roles[s], mentions[1 - s])
        ]
        if {change.side for change in changes} != {0, 1}:
            return None
        tags = {role, *["several words"] * (" " in old + new), *["chain"] * (len(statements) > 1)}
        unchanged = role == "same" and shared.rest is not None
        example = SyntheticExample(
            pair,
            statements,
            changes,
            label,
            original=shared.texts if unchanged else None,
            tags=frozenset(tags),
        )
        return example if plain else with_idle_facts(example, writer, terms)

    def _one_sided(self, random: Random) -> SyntheticExample | None:
        """A fact defines a term by words that are in neither text, so its meaning must travel."""
        texts, label = self._labelled(random)
        side = random.randrange(2)
        tokens = tokenize(texts[side])
        if not (allowed := [index for index, word in enumerate(tokens.words) if is_content(word)]):
            return None
        phrases = _rival_phrases(tokens, tokenize(texts[1 - side]))
        rival = phrases and random.random() < 0.4
        part = random.choice(phrases) if rival else pick_term(tokens, allowed, random)
        term = surface(tokens, part)
        writer, old = self.writer(texts, random), dictionary_form(term, random)
        in_both = bool(occurrences(tokenize(texts[1 - side]), old))
        real = not in_both and random.random() < 0.15
        new = writer.absent() if real else writer.coined(like=old)
        writer.reserve(old)
        narrower = not real and not _REVERSES.search(" ".join(texts)) and random.random() < 0.45
        role: Role = "narrower" if narrower else "same"
        statements, own, meaning = relate(
            writer, new, role, old, defines_one=real or random.random() < 0.8
        )
        first, second = (
            replaced(text, occurrences(tokenize(text), old), old, new)[0] for text in texts
        )
        changes = [
            c for s in (0, 1) for c in changes_for((first, second), s, new, own, role, meaning)
        ]
        # A hypothesis that asks for more than the premise gives is no longer entailed.
        asks_more = narrower and side == 1 and not in_both
        changes = [replace(change, shift="weakens") for change in changes] if asks_more else changes
        asks_more &= label == ENTAILMENT
        example = SyntheticExample(
            (first, second),
            statements,
            changes,
            NEUTRAL if asks_more else label,
            original=None if asks_more else texts,
        )
        return with_idle_facts(example, writer, [])

    def _undecided(self, random: Random) -> SyntheticExample | None:
        """The texts differ in one term, and a fact names both terms but does not relate them."""
        if not (shared := random.choice([self._repeated, self._framed])(random)):
            return None
        writer, old = self.writer(shared.texts, random), shared.term
        new, text = writer.coined(like=old), shared.texts[0]
        first, second = random.sample(
            [text, replaced(text, occurrences(tokenize(text), old), old, new)[0]], 2
        )
        writer.reserve(old)
        one, other = random.sample([old, new], 2)
        example = SyntheticExample(
            (first, second), [writer.state(one, "nothing", other)], label=NEUTRAL
        )
        return with_idle_facts(example, writer, [])

    def _untouched(self, random: Random) -> SyntheticExample | None:
        texts, label = self._labelled(random)
        example = SyntheticExample(texts, [], label=label, original=texts)
        return with_idle_facts(
            example, self.writer(texts, random), [], random.choice([1, 2, 3, 5, 10])
        )

    def _labelled(self, random: Random) -> tuple[tuple[str, str], str | None]:
        pair = random.choice(self._pairs)
        return (pair.premise, pair.hypothesis), pair.label

    def _repeated(self, random: Random) -> SharedTerm | None:
        sentence = random.choice(self._labelled(random)[0])
        return None if _REVERSES.search(sentence) else _shared_term((sentence, sentence), random)

    def _shared(self, random: Random) -> SharedTerm | None:
        texts, label = self._labelled(random)
        if _REVERSES.search(" ".join(texts)) or not (shared := _shared_term(texts, random)):
            return None
        return replace(shared, rest=label)

    def _framed(self, random: Random, downward: tuple[bool, bool] = (False, False)) -> SharedTerm:
        kinds = {"things": 8, "places": 2, "universal": 3 * all(downward)}
        (kind,) = random.choices(list(kinds), list(kinds.values()))
        frames = random.choice(section("frames.txt", kind)).split(" | ")
        term = self._vocabulary.real(random)
        term = term.title() if kind == "places" else term
        first, second = (
            capitalised(fill(frames[-down], {"a": term}, str).text) for down in downward
        )
        return SharedTerm((first, second), term, "the", downward=downward, place=kind == "places")

    def _denied(self, random: Random) -> SharedTerm | None:
        downward = random.choice([(True, True)] * 3 + [(True, False), (False, True)])
        if random.random() < 0.6:
            return self._framed(random, downward)
        sentence = next(
            (
                s
                for _ in range(20)
                if _PROGRESSIVE.search(s := random.choice(self._labelled(random)[0]))
            ),
            "",
        )
        if not (verb := _PROGRESSIVE.search(sentence)) or _REVERSES.search(sentence):
            return None
        negation = random.choice([" not ", " not ", "n't "])
        denial = sentence[: verb.end() - 1] + negation + sentence[verb.end() :]
        shared = _shared_term((sentence[verb.end() :], sentence[verb.end() :]), random)
        if not shared or term_key(shared.term) in term_key(sentence[: verb.end()]):
            return None
        first, second = (denial if down else sentence for down in downward)
        return replace(shared, texts=(first, second), downward=downward)


def _rival_phrases(tokens: Tokens, other: Tokens) -> list[range]:
    """Phrases that only end like one of the other text, as "red hat" does against "blue hat"."""
    before = {
        lemma(word): first for first, word in pairwise(other.words) if _may_start_phrase(first)
    }
    return [
        range(index, index + 2)
        for index, (first, word) in enumerate(pairwise(tokens.words))
        if is_content(word) and _may_start_phrase(first) and before.get(lemma(word), first) != first
    ]


def _may_start_phrase(word: str) -> bool:
    return is_content(word) or word in ("in", "out", "on", "off", "no", "non")


def _shared_term(texts: tuple[str, str], random: Random) -> SharedTerm | None:
    first, second = map(tokenize, texts)
    shared = set(map(lemma, second.words))
    if not (
        allowed := [
            i for i, word in enumerate(first.words) if is_content(word) and lemma(word) in shared
        ]
    ):
        return None
    part = pick_term(first, allowed, random)
    if not occurrences(second, surface(first, part)):
        part = part[:1]
    return SharedTerm(
        texts, surface(first, part), first.words[part.start - 1] if part.start else ""
    )
