"""Wording facts: those that matter to an example, and those that must change nothing."""

import re
from collections.abc import Sequence
from random import Random

from factwise.text.terms import content_lemmas, is_stop
from factwise.text.tokens import words_of
from factwise.training.synthetic.examples import Statement
from factwise.training.synthetic.vocabulary import Vocabulary, is_content
from factwise.training.synthetic.wordings import Filled, Relation, composed, fill, section, wordings

# A section's first wordings are those of the importers and the commonest, so they come up more.
_USUAL_WORDINGS = 8
_USUAL_SHARE = 0.1
_COMPOSED_SHARE = 0.62
_ONTOLOGY_SHARE = 0.16
_NEIGHBOURS = (3, 15)
_IDLE_FACTS = {0: 50, 1: 22, 2: 14, 3: 7, 5: 5, 9: 2}
_RELATIONS: Sequence[Relation] = (
    "same",
    "same",
    "narrower",
    "narrower",
    "place",
    "opposite",
    "nothing",
)


class Writer:
    """Writes the facts of one example.

    Some examples are as if retrieved from an ontology: each relation has one wording, and many
    facts name the very terms that matter.
    """

    def __init__(
        self, vocabulary: Vocabulary, texts: Sequence[str], random: Random, *, set_aside: bool
    ) -> None:
        self.random = random
        self._vocabulary, self._set_aside = vocabulary, set_aside
        words = [word for text in texts for word in words_of(text)]
        self._taken = set(content_lemmas(words))
        self._text_words = [word for word in words if is_content(word)]
        self._from_ontology = not set_aside and random.random() < _ONTOLOGY_SHARE
        self._house_wordings: dict[Relation, str] = {}

    def reserve(self, *terms: str) -> None:
        """Keep these terms' words out of filler and out of facts about other terms."""
        lemmas = {lemma for term in terms for lemma in _lemmas(term)}
        self._taken |= lemmas
        self._text_words = [word for word in self._text_words if not _lemmas(word) & lemmas]

    def is_new(self, term: str) -> bool:
        return bool(_lemmas(term) - self._taken) and all(
            _lemmas(word) - self._taken for word in term.split()[:1]
        )

    def coined(self, like: str = "") -> str:
        while not self.is_new(term := self._vocabulary.coined(self.random, like=like)):
            pass
        self.reserve(term)
        return term

    def absent(self) -> str:
        """A real term that is in neither text, or a coined one if the vocabulary has none."""
        for _ in range(20):
            if self.is_new(term := self._vocabulary.real(self.random)):
                self.reserve(term)
                return term
        return self.coined()

    def state(self, a: str, relation: Relation, b: str) -> Statement:
        random = self.random
        choices = wordings(relation, set_aside=self._set_aside)
        usual = choices[:_USUAL_WORDINGS]
        if self._from_ontology:
            house = usual[0] if random.random() < 0.6 else random.choice(usual)
            house = self._house_wordings.setdefault(relation, house)
            return Statement(fill(house, {"a": a, "b": b}, self._filler), relation)
        draw = 1 if self._set_aside else random.random()
        if draw < _COMPOSED_SHARE:
            template = composed(relation, random)
        else:
            template = random.choice(usual if draw < _COMPOSED_SHARE + _USUAL_SHARE else choices)
        if relation == "opposite" and random.random() < 0.5:
            flipped = self._word(b, template, a)
            places = {"a": flipped.places["b"], "b": flipped.places["a"]}
            return Statement(Filled(flipped.text, places), relation)
        return Statement(self._word(a, template, b), relation)

    def idle(self, about: Sequence[str], count: int | None = None) -> list[Statement]:
        """Facts that decide nothing. Some name a word of the texts, or one of the terms `about`.

        Left out, `count` is drawn: often none, but many from an ontology.
        """
        random = self.random
        if self._from_ontology and (terms := about or self._text_words):
            terms = random.sample(terms, min(2, len(terms)))
            count = random.randint(*_NEIGHBOURS) if count is None else count
            return [self._neighbour(terms) for _ in range(count)]
        if count is None:
            (count,) = random.choices(list(_IDLE_FACTS), list(_IDLE_FACTS.values()))
        return [self._idle(about) for _ in range(count)]

    def _neighbour(self, terms: Sequence[str]) -> Statement:
        """A child, parent, sibling or synonym of a term, which links it to neither text."""
        random = self.random
        term = random.choice(terms)
        stranger = self.coined() if random.random() < 0.4 else self.absent()
        word = random.choice([own for own in term.split() if is_content(own.lower())] or [term])
        is_part = all(_lemmas(word) != _lemmas(own) for own in terms)
        if random.random() < 0.12:
            return self.state(stranger, "same", term)
        narrower, broader = random.choice(
            [
                (stranger, term),
                (stranger, term),
                (f"{stranger} {term}", term),
                (f"{stranger} {term}", random.choice(terms)),
                (f"{stranger} {word}", word),
                (f"{word} {stranger}", self.absent()),
                (term, word if is_part else stranger),
                (term, f"{stranger} {word}" if is_part else stranger),
            ]
        )
        return self.state(narrower, "narrower", broader)

    def _idle(self, about: Sequence[str]) -> Statement:
        random = self.random
        relation, draw = random.choice(_RELATIONS), random.random()
        present = random.choice(self._text_words) if self._text_words else self.absent()
        stranger = self.coined() if random.random() < 0.6 else self.absent()
        if draw < 0.25 and about:
            term = random.choice(about)
            if relation in ("same", "nothing"):
                return self.state(term, "nothing", random.choice([stranger, present]))
            # A knowledge base holds many facts on a term; only the one that links the texts counts.
            return (
                self.state(term, relation, stranger)
                if random.random() < 0.5
                else self.state(stranger, relation, term)
            )
        if draw < 0.45:
            return self.state(stranger, relation, present)
        if draw < 0.55:
            return self.state(present, "narrower" if relation == "same" else relation, stranger)
        if draw < 0.7:  # A longer term that only shares a word with the texts.
            longer = random.choice(["{} {}", "{1} {0}"]).format(
                random.choice([present, *about]), stranger
            )
            return self.state(
                longer,
                relation,
                self.absent() if random.random() < 0.7 else random.choice([present, *about]),
            )
        if draw < 0.78:
            return self.state(present, "nothing", random.choice(self._text_words or [stranger]))
        return self.state(stranger, relation, self.absent())

    def _word(self, a: str, template: str, b: str) -> Filled:
        random = self.random
        if random.random() < 0.08:
            template = re.sub(
                r"\{(a|b)\}",
                random.choice(['"{\\1}"', "'{\\1}'", "“{\\1}”"]),
                template,
                count=random.randint(1, 2),
            )
        if random.random() < 0.1:
            adverb = random.choice(section("frames.txt", "adverbs"))
            template = re.sub(r"\b(is|are) ", rf"\1 {adverb} ", template, count=1)
        if random.random() < 0.08:
            template = f"{random.choice(section('frames.txt', 'openings'))} {template}"
        if random.random() < 0.06:
            template += random.choice(section("frames.txt", "closings"))
        text, places = fill(template, {"a": self._cased(a), "b": self._cased(b)}, self._filler)
        text = capitalised(text) if random.random() < 0.55 else text
        return Filled(text + ("." if random.random() < 0.65 else ""), places)

    def _cased(self, term: str) -> str:
        draw = self.random.random()
        cased = (
            term.lower()
            if draw < 0.06
            else term.title()
            if draw < 0.1
            else term.upper()
            if draw < 0.11
            else term
        )
        return cased if _lemmas(cased) == _lemmas(term) else term

    def _filler(self, slot: str) -> str:
        if slot == "tail":
            return fill(self.random.choice(section("frames.txt", "tails")), {}, self._filler).text
        if slot == "z":
            return self.coined() if self.random.random() < 0.4 else self.absent()
        if self._text_words and self.random.random() < 0.3:
            return self.random.choice(self._text_words)
        return next(
            (w for _ in range(20) if self.is_new(w := self._vocabulary.common(self.random))),
            "other",
        )


def capitalised(text: str) -> str:
    """With a capital first letter, and every offset as it was."""
    return text[0].upper() + text[1:] if text[0].isascii() else text


def _lemmas(term: str) -> set[str]:
    return {lemma for lemma in content_lemmas(words_of(term)) if not is_stop(lemma)}
