"""The terms under which a fact is filed."""

from itertools import dropwhile

from factwise.text.lemmas import lemma
from factwise.text.terms import MAX_TERM_WORDS, STOP_WORDS, is_stop, terms_in
from factwise.text.tokens import words_of

# Words that phrase a fact and are seldom its topic: "name" in "X is another name for Y".
_PHRASING = """
name word term mean meaning kind type sort form call know refer define definition describe denote
stand use synonym antonym opposite abbreviation acronym short alias equal equivalent different
example instance part way thing something someone one like relate
"""


def sentence_terms(text: str) -> set[str]:
    """A sentence's n-grams that begin with a content word and hold more than phrasing."""
    terms = {term for term in terms_in(words_of(text)) if term.split()[0] not in STOP_WORDS}
    common = STOP_WORDS.union(map(lemma, _PHRASING.split()))
    content = {term for term in terms if not common.issuperset(term.split())}
    # "Type means kind" is about its phrasing words, as it has no others.
    return content or terms


def stand_in_terms(*keys: str) -> set[str]:
    """Findable parts of those sides of a triple that are too long or end in a stop word."""
    return set(map(findable_part, keys)) - {"", *keys}


def findable_part(key: str, *, trim_start: bool = False) -> str:
    """The longest beginning of a key that can be among a text's terms."""
    lemmas = key.split()
    lemmas = list(dropwhile(is_stop, lemmas) if trim_start else lemmas)[:MAX_TERM_WORDS]
    while lemmas and is_stop(lemmas[-1]):
        lemmas.pop()
    return " ".join(lemmas)
