"""A question as staff type it, put as the models met questions in training."""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from factwise.retrieval.search_terms import search_terms
from factwise.text.terms import is_stop

_WORD = re.compile(r"[^\W_]+")
_ASKS = re.compile(
    r"\b(?:what'?s?|who[ms]?e?|when|where|why|how|which)\b"
    r"|^(?:is|are|was|were|do|does|did|can|could|may|must|should|will|would|has|have|name|tell)\b",
    re.IGNORECASE,
)
_MOST_KEYWORDS = 7
_SHORTEST_NAME = 4
_IN_MID_SENTENCE = re.compile(r"(?<=[^\W_] |[,;] )[^\W_]+|\b[A-Z]\w*[A-Z\d]\w*")
_DEFINING_CLAUSE = re.compile(
    r"(?P<rest>.+) the (?P<kind>(?:\w+ ){1,2}?)(?:that|which|who) (?P<clause>.+?)\??", re.IGNORECASE
)
# After these, the clause has a subject of its own: "the service that we bought".
_SUBJECTS = frozenset(["i", "you", "he", "she", "it", "we", "they", "the", "a", "an", "our", "my"])


class Description(NamedTuple):
    """Of "Who owns the service that failed?": "Who owns", "service", "Which service failed?"."""

    rest: str
    kind: str
    question: str


def well_formed(question: str) -> str:
    """With a capital and a question mark. Bare keywords become "What is the ...?"."""
    text = " ".join(question.split())
    words = _WORD.findall(text)
    if text.isupper() and len(words) > 2:
        text = text.lower()
    if 0 < len(words) <= _MOST_KEYWORDS and not _ASKS.search(text):
        if text[1:].islower():
            text = text.lower()
        text = f"What is {text}" if is_stop(words[0].lower()) else f"What is the {text}"
    text = re.sub(r"\bi\b(?!\.)", "I", text[0].upper() + text[1:])
    return f"{text}?" if text[-1].isalnum() else text


def with_capitals(question: str, texts: Iterable[str], is_name: Callable[[str], bool]) -> str:
    """A question in lower case, with its names as the texts spell them or else capitalised."""
    if not re.sub(r"\bI\b", "i", question[1:]).islower():
        return question
    text = "\n".join(texts)
    plain = set(_WORD.findall(text))
    spellings: dict[str, str] = {word.lower(): word for word in _IN_MID_SENTENCE.findall(text)}

    def spelled(match: re.Match[str]) -> str:
        word: str = match[0]
        if not word.islower() or word in plain or is_stop(word):
            return word
        if word in spellings:
            return spellings[word]
        return word.capitalize() if len(word) >= _SHORTEST_NAME and is_name(word) else word

    return _WORD.sub(spelled, question)


def names_in(question: str) -> set[str]:
    """The search terms of the words that have a capital, but for the first."""
    words = _WORD.findall(question)[1:]
    return {term for word in words if word[0].isupper() for term in search_terms(word)}


def description_in(question: str) -> Description | None:
    """A thing that the question describes in place of naming it, and then asks something about."""
    if not (match := _DEFINING_CLAUSE.fullmatch(question)):
        return None
    rest, kind, clause = match["rest"], match["kind"].strip(), match["clause"]
    if not set(search_terms(rest)) - {"name"}:
        return None
    link = " is it that " if clause.split()[0].lower() in _SUBJECTS else " "
    return Description(rest, kind, f"Which {kind}{link}{clause}?")
