"""Terms for teaching: coined ones, and real ones from the training texts and WordNet."""

import string
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from random import Random

from factwise.knowledge.snapshot import snapshot
from factwise.retrieval.finder import shipped_background
from factwise.text.lemmas import is_known, lemma
from factwise.text.terms import is_stop
from factwise.text.tokens import Tokens, words_of

_ONSETS = """b bl br c ch cl cr d dr f fl fr g gl gr h j k kr l m n p ph pl pr qu r
s sh sk sl sn sp st t th tr v w x y z"""
_VOWELS = "a a e e i i o o u u y ai ea ee oo ou"
_CODAS = "b ck d f g k l ll m mp n nd ng nt p r rb rk rn rp sh sk st t v x z"
_ENDINGS = "ol ine ex ium itis osis ase ix ify er on ia ator ware ly io amide mab ory ant ette"
_NUMBER_WORDS = frozenset(
    [
        "one",
        "two",
        "three",
        "four",
        "five",
        "six",
        "seven",
        "eight",
        "nine",
        "ten",
        "several",
        "many",
        "few",
    ]
)
_COMMON_WORDS = 6_000
_LARGEST_FAMILY = 150


class Vocabulary:
    def __init__(self, texts: Iterable[str]) -> None:
        counts: Counter[str] = Counter()
        self._following: dict[str, list[str]] = defaultdict(list)
        for text in texts:
            words = words_of(text)
            for before, word in zip(["", *words], words, strict=False):
                if is_content(word):
                    counts[word] += 1
                    self._following[before].append(word)
        self._common = [word for word, _ in counts.most_common(_COMMON_WORDS)] or ["thing"]
        with snapshot(shipped_background()) as wordnet:
            subjects = wordnet.subjects("IsA")
            self._rare = [
                term for term in subjects if len(term) > 6 and lemma(term.lower()) not in counts
            ]

    def common(self, random: Random) -> str:
        return random.choice(self._common)

    def real(self, random: Random) -> str:
        """A common word or two, in their dictionary forms."""
        words = [lemma(self.common(random)) for _ in range(random.choice([1, 1, 1, 2]))]
        return " ".join(word for word in words if is_content(word)) or self.common(random)

    def coined(self, random: Random, *, like: str = "") -> str:
        """A term that a model cannot know. It may share its last word with the term `like`."""
        kinds: dict[Callable[[Random], str], int] = {
            self.word: 40,
            lambda random: self.word(random).capitalize(): 14,
            lambda random: self.word(random) + random.choice(_ENDINGS.split()): 8,
            _acronym: 10,
            _code: 6,
            lambda random: random.choice(self._rare): 10,
            lambda random: f"{self.word(random)} {self.word(random)}": 3,
            lambda random: (
                f"{self.word(random)} {like.split()[-1] if ' ' in like else self.real(random)}"
            ): 5,
            lambda random: f"{self.word(random)} {self.real(random)}".title(): 3,
            lambda random: f"{self.common(random)} of {self.word(random)}": 1,
        }
        return random.choices(list(kinds), list(kinds.values()))[0](random)

    def confusable(self, term: str, before: str, random: Random) -> str:
        """A real word that could stand in this one's place, whatever it means there."""
        near = self.related(
            term, random.choice(["Synonym", "Antonym", "IsA", "sibling", "sibling"])
        )
        if term in _NUMBER_WORDS:
            near = sorted(_NUMBER_WORDS)
        if near and random.random() < 0.7:
            return random.choice(near)
        return random.choice(self._following.get(before) or self._common)

    def related(self, term: str, relation: str) -> list[str]:
        """WordNet's words for a term, less those that are rare in the training texts."""
        key = lemma(term.lower())
        with snapshot(shipped_background()) as wordnet:
            if relation == "sibling":
                found = wordnet.siblings(key, _LARGEST_FAMILY)
            else:
                found = wordnet.related(key, relation, both_ways=relation != "IsA")
        return sorted(
            word for word in found if word.lower() in self._following and is_content(word.lower())
        )

    def word(self, random: Random) -> str:
        while True:
            onsets = _ONSETS.split() if random.random() < 0.5 else "bdfgklmnprstvz"
            syllables = [
                random.choice(onsets) + random.choice(_VOWELS.split())
                for _ in range(random.choice([1, 2, 2, 2, 3]))
            ]
            word = "".join(syllables) + (
                random.choice(_CODAS.split()) if random.random() < 0.8 else ""
            )
            if len(word) > 3 and not is_known(word):
                return word


def is_content(word: str) -> bool:
    return len(word) > 2 and word.isalpha() and not is_stop(word) and not is_stop(lemma(word))


def pick_term(tokens: Tokens, allowed: Sequence[int], random: Random) -> range:
    """A term that starts at one of these content words: mostly one token, at times a phrase."""
    first = last = random.choice(allowed)
    extra = random.choices([0, 1, 2, 6], [68, 18, 7, 7])[0]
    for index in range(first + 1, min(first + extra + 1, len(tokens))):
        word = tokens.words[index]
        if not word.isalpha() or (extra < 2 and not is_content(word)):
            break
        last = index if is_content(word) else last
    return range(first, last + 1)


def _acronym(random: Random) -> str:
    letters = "".join(random.choices(string.ascii_uppercase, k=random.choice([2, 3, 3, 3, 4, 5])))
    return letters if not is_stop(lemma(letters.lower())) else f"{letters}X"


def _code(random: Random) -> str:
    letters = _acronym(random)[: random.randint(1, 3)]
    return f"{letters}{random.choice(['', '-', '-', ' '])}{random.randint(1, 999)}"
