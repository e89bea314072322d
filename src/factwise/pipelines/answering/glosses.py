"""Facts as evidence: each is written in brackets after the words that it is about.

"She was started on Zorvex (a beta blocker)" is a form that a backbone has met often. The same fact
pasted before or after the passage is mostly ignored.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from factwise.retrieval.search_terms import search_terms
from factwise.text.lemmas import is_known, lemma
from factwise.text.terms import is_stop
from factwise.text.tokens import Tokens, tokenize

MOST_GLOSSES = 6
_LONGEST_GLOSS = 200
_CHAIN = 3
# What parts a fact's subject from the rest. All but a verb of its own is left out of the gloss.
_COPULA = re.compile(r"\s*(?:[:=\u2013\u2014]|- |(?:is|are|means|stands for)\b)\s*")
_PHRASING = "name word term mean kind type call know stand synonym"


class Gloss(NamedTuple):
    """`text` follows the `words` of the passage or of the question."""

    words: range
    text: str
    fact: str
    ties: bool  # Whether it leads to the other text, or only explains a strange word.


class Glosses(NamedTuple):
    """Each in order of worth."""

    passage: list[Gloss]
    question: list[Gloss]


class Glossed(NamedTuple):
    """For each word of the text as it was: its place now, and that of its gloss's end."""

    tokens: Tokens
    places: list[int]
    lasts: list[int]


def glosses_for(passage: Tokens, question: Tokens, facts: Sequence[str]) -> Glosses:
    """A fact goes after its subject, in the question if that has it, and else into the passage."""
    if not facts:
        return Glosses([], [])
    in_question = _glosses(question, passage, facts, facts, is_question=True)
    rest = [fact for fact in facts if all(gloss.fact != fact for gloss in in_question)]
    return Glosses(_glosses(passage, question, rest, facts, is_question=False), in_question)


def linked_terms(passage: Tokens, question: Tokens, facts: Sequence[str]) -> set[str]:
    """The terms of the facts that tie the two texts."""
    glosses = glosses_for(passage, question, facts)
    tying = [gloss for gloss in (*glosses.passage, *glosses.question) if gloss.ties]
    return {term for gloss in tying for term in search_terms(f"{gloss.fact} {gloss.text}")}


def glossed(text: Tokens, glosses: Sequence[Gloss]) -> Glossed:
    parts, done = [], text.starts[0]
    words: list[str] = []
    starts: list[int] = []
    ends: list[int] = []
    places, lasts, shift = [], [], -done
    for number, word in enumerate(text.words):
        places.append(len(words))
        words.append(word)
        starts.append(text.starts[number] + shift)
        ends.append(text.ends[number] + shift)
        if own := [gloss.text for gloss in glosses if gloss.words[-1] == number]:
            aside = tokenize(f" ({'; '.join(own)})")
            parts += [text.text[done : text.ends[number]], aside.text]
            done, offset = text.ends[number], ends[-1]
            words += aside.words
            starts += (start + offset for start in aside.starts)
            ends += (end + offset for end in aside.ends)
            shift += len(aside.text)
        lasts.append(len(words) - 1)
    whole = "".join([*parts, text.text[done : text.ends[-1]]])
    return Glossed(Tokens(whole, words, starts, ends), places, lasts)


def _glosses(
    text: Tokens, other: Tokens, facts: Sequence[str], known: Sequence[str], *, is_question: bool
) -> list[Gloss]:
    here, there = (_terms(" ".join(own.words)) for own in (text, other))
    lemmas = list(map(lemma, text.words))
    found: list[tuple[int, Gloss]] = []
    for fact in facts:
        if not _terms(fact) & here or not (term := _term_of(fact, lemmas)):
            continue
        tokens = _tokens(fact)
        words = tokens.words[term.start : term.stop]
        own = _terms(" ".join(words))
        is_subject = all(map(is_stop, tokens.words[: term.start]))
        rest = fact[tokens.ends[term[-1]] :]
        predicate = _predicate(rest) if is_subject else None
        places = list(_occurrences(list(map(lemma, words)), lemmas))
        # A word that both texts have ties them with no fact's help.
        chain = _chain(_terms(fact) - own, there - here if is_question else there, known, (fact,))
        is_shared, is_strange = own <= there, not all(map(is_known, words))
        if is_question:
            # A common word that the passage has too needs no gloss, which could only lead astray.
            is_name = is_strange or any(text.capitals()[at[0]] for at in places if at[0])
            is_in_place = bool(predicate) and (is_name or not is_shared)
        else:
            is_in_place = not is_shared
        explains = is_strange and not is_shared and is_subject and _COPULA.match(rest)
        if is_in_place and (chain is not None or explains):
            gloss = "; ".join(map(_short, [predicate or fact, *map(_without_subject, chain or ())]))
            found += enumerate(Gloss(place, gloss, fact, chain is not None) for place in places)
    found.sort(key=lambda entry: (not entry[1].ties, entry[0]))
    return [gloss for _, gloss in found[:MOST_GLOSSES]]


def _term_of(fact: str, lemmas: list[str]) -> range | None:
    """The fact's words that the text has: those that open it, or else the longest run."""
    own = list(map(lemma, _tokens(fact).words))
    runs = [run for run in _shared_runs(own, lemmas) if _terms(" ".join(own[run.start : run.stop]))]
    return max(runs, key=lambda run: (all(map(is_stop, own[: run.start])), len(run)), default=None)


def _occurrences(term: list[str], lemmas: list[str]) -> Iterator[range]:
    """With the "'s" that follows, as nothing can stand before that."""
    for first in range(len(lemmas)):
        if lemmas[first : (stop := first + len(term))] == term:
            yield range(first, stop + (lemmas[stop : stop + 1] == ["'s"]))


def _shared_runs(fact: list[str], text: list[str]) -> Iterator[range]:
    """The longest run from each content word of the fact. It ends in one too, or as "Band A"."""
    joined = f"\0{chr(0).join(text)}\0"
    for first in filter(lambda place: _is_content(fact[place]), range(len(fact))):
        stop = first
        while stop < len(fact) and f"\0{chr(0).join(fact[first : stop + 1])}\0" in joined:
            stop += 1
        while stop > first and not _is_content(fact[stop - 1]) and fact[stop - 1] != "a":
            stop -= 1
        if stop > first:
            yield range(first, stop)


def _chain(
    terms: frozenset[str], goal: frozenset[str], facts: Sequence[str], used: tuple[str, ...]
) -> tuple[str, ...] | None:
    """The further facts that lead from these terms to one of the goal's, each by its subject."""
    if terms & goal:
        return used[1:]
    if len(used) < _CHAIN:
        for fact in facts:
            if fact not in used and (subject := terms.intersection(search_terms(fact)[:1])):
                return _chain(_terms(fact) - subject, goal, facts, (*used, fact))
    return None


def _predicate(rest: str) -> str | None:
    """What a fact says after its subject, or `None` if the subject goes on: "Dana's car is ..."."""
    if copula := _COPULA.match(rest):
        return rest[copula.end() :]
    return rest if re.match(r" [a-z]+(?:s|ed)\b", rest) else None


def _without_subject(fact: str) -> str:
    """ "A forklift is a vehicle" as "a vehicle", to follow "a forklift"."""
    tokens = _tokens(fact)
    ends = (end for word, end in zip(tokens.words, tokens.ends, strict=True) if _is_content(word))
    return _predicate(fact[next(ends, 0) :]) or fact


def _short(text: str) -> str:
    text = " ".join(text.split()).rstrip(".")
    return text if len(text) <= _LONGEST_GLOSS else text[:_LONGEST_GLOSS].rpartition(" ")[0]


def _is_content(lemma_: str) -> bool:
    return lemma_[:1].isalnum() and not is_stop(lemma_)


@lru_cache(maxsize=1 << 11)
def _terms(text: str) -> frozenset[str]:
    return frozenset(search_terms(text)) - set(search_terms(_PHRASING))


_tokens = lru_cache(maxsize=1 << 11)(tokenize)
