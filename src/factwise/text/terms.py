"""Terms: the lemma n-grams by which texts and facts find each other."""

from collections.abc import Iterable

from factwise.text.lemmas import lemma
from factwise.text.tokens import words_of

MAX_TERM_WORDS = 5

_FUNCTION_WORDS = """
a an the this that these those some any each every all both either neither no not nor n't such
another other own same i me my mine myself we us our ours ourselves you your yours yourself he him
his himself she her hers herself it its itself they them their theirs themselves who whom whose
which what when where why how am is are was were be been being have has had having do does did
doing will would shall should can could may might must ca wo 's 're 've 'll 'd 'm and or but if
because as so than then while although though whether of at by for with about against between into
through during to from in on onto upon within via per there here also too very just only again once
"""
STOP_WORDS = frozenset(_FUNCTION_WORDS.split())


def is_stop(lemma_: str) -> bool:
    return lemma_ in STOP_WORDS


def content_lemmas(words: Iterable[str]) -> list[str]:
    """Lemmas without punctuation, so that "x-ray" and "x ray" are one term."""
    return [lemma(word) for word in words if word[:1].isalnum()]


def term_key(term: str) -> str:
    """The key under which a whole term, such as a triple's subject, is indexed."""
    return " ".join(content_lemmas(words_of(term)))


def terms_in(words: Iterable[str]) -> set[str]:
    """Keys of all n-grams of up to five words that do not end in a stop word."""
    lemmas = content_lemmas(words)
    return {
        " ".join(lemmas[first:stop])
        for stop, last in enumerate(lemmas, start=1)
        if last not in STOP_WORDS
        for first in range(max(0, stop - MAX_TERM_WORDS), stop)
    }


def contains_term(outer: str, inner: str) -> bool:
    return f" {inner} " in f" {outer} "
