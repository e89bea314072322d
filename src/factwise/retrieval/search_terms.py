"""The words by which a query finds passages, and the words that facts add to it."""

import re
import threading
import unicodedata
from collections.abc import Container, Sequence
from functools import lru_cache

from Stemmer import Stemmer

from factwise.text.lemmas import lemma
from factwise.text.terms import STOP_WORDS

_WORD = re.compile(r"\d+(?:[.,]\d+)+|[\u3040-\u30ff\u4e00-\u9fff]|[^\W\d_]+(?:['’][a-z]+)?|\d+")
_STEMMER, _STEMMER_LOCK = Stemmer("english", 0), threading.Lock()

# A fact that explains a word which the documents lack is the only way to them. Any other is a hint.
_ONLY_WAY, _HINT = 1.0, 0.5
# A long fact shares the weight of so many words among all of its own.
_FULL_WORDS = 4
_CHAIN = 3


def search_terms(text: str) -> list[str]:
    """Stems, without the words that every text has. "US" and "IT" are not among those."""
    return [term for term in map(_term, _WORD.findall(text)) if term]


def weighted_terms(query: str, facts: Sequence[str], known: Container[str]) -> dict[str, float]:
    """The query's terms at weight 1, and those of the facts that a chain of terms ties to it."""
    weights = dict.fromkeys(search_terms(query), 1.0)
    waiting = [dict.fromkeys(search_terms(fact)) for fact in facts]
    for _ in range(_CHAIN):
        added: dict[str, float] = {}
        unused = []
        for terms in waiting:
            ties = [
                weights[t] * (_HINT if t in known else _ONLY_WAY) for t in terms if t in weights
            ]
            if not ties:
                unused.append(terms)
                continue
            new = [term for term in terms if term not in weights]
            for term in new:
                weight = max(ties) * min(1.0, _FULL_WORDS / len(new))
                added[term] = max(weight, added.get(term, 0.0))
        weights |= added
        waiting = unused
    return weights


@lru_cache(maxsize=1 << 16)
def _term(word: str) -> str:
    if word[0].isdigit():
        return word.replace(",", "").removesuffix(".00").removesuffix(".0")
    plain = re.split("['’]", word)[0].casefold()
    if not plain.isascii():
        letters = unicodedata.normalize("NFKD", plain)
        plain = "".join(letter for letter in letters if not unicodedata.combining(letter))
    if plain in STOP_WORDS or word.endswith(("n't", "n’t")):
        return word if word.isupper() and len(word) > 1 else ""
    with _STEMMER_LOCK:
        return str(_STEMMER.stemWord(lemma(plain)))
