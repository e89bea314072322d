"""How common a word is in English at large, and which words are derived from the same stem."""

from bisect import bisect_left
from functools import cache, lru_cache
from itertools import islice

from Stemmer import Stemmer

from factwise.files.places import SHIPPED
from factwise.text.lemmas import is_known, lemma

RAREST = 100_000
_EVERYDAY_RANKS = 40_000
_SHORTEST_STEM = 4


def rank(word: str) -> int:
    """Its place among lower-cased words, the commonest first."""
    return _ranks().get(word, RAREST)


@lru_cache(maxsize=1 << 14)
def is_everyday(word: str) -> bool:
    """True of "slack" and "sad", and not of "hermes", "sla" or "hr"."""
    return rank(word) < _EVERYDAY_RANKS and is_known(word) and not set(word).isdisjoint("aeiouy")


@lru_cache(maxsize=1 << 14)
def relatives(word: str) -> tuple[str, ...]:
    """The lemmas of the everyday words with its stem: "graduate" and "graduation"."""
    stem_of = Stemmer("english", 0).stemWord  # One for each call, as threads cannot share it.
    if len(stem := stem_of(word)) < _SHORTEST_STEM or not is_everyday(word):
        return ()
    words, start = _alphabetical(), stem.removesuffix("e").removesuffix("i")
    near = words[bisect_left(words, start) : bisect_left(words, f"{start}~")]
    return tuple(
        sorted({lemma(other) for other in near if stem_of(other) == stem and is_known(other)})
    )


@cache
def _alphabetical() -> list[str]:
    return sorted(islice(_ranks(), _EVERYDAY_RANKS))


@cache
def _ranks() -> dict[str, int]:
    from safetensors import safe_open

    # The shipped vectors list their words by frequency.
    with safe_open(SHIPPED / "vectors.safetensors", framework="numpy") as file:
        words = file.get_tensor("words").tobytes().decode().split("\n")
    return dict(zip(words, range(1, len(words) + 1), strict=True))
