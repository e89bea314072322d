"""Finding a term in a text, and putting another in its place."""

import re
from collections.abc import Sequence
from random import Random

from factwise.text.lemmas import lemma
from factwise.text.terms import term_key
from factwise.text.tokens import Tokens, tokenize
from factwise.training.synthetic.statements import capitalised
from factwise.training.synthetic.wordings import article_for, plural


def occurrences(tokens: Tokens, term: str) -> list[range]:
    """The characters of each place where the term stands, in any inflection."""
    wanted = [lemma(word) for word in tokenize(term).words]
    lemmas = [lemma(word) for word in tokens.words]
    places: list[range] = []
    for first in range(len(lemmas) - len(wanted) + 1):
        free = not places or places[-1].stop <= tokens.starts[first]
        if free and lemmas[first : first + len(wanted)] == wanted:
            places.append(range(tokens.starts[first], tokens.ends[first + len(wanted) - 1]))
    return places


def surface(tokens: Tokens, part: range) -> str:
    """A term as a fact would give it: without the capital that only starts a sentence."""
    text = tokens.text[tokens.starts[part.start] : tokens.ends[part.stop - 1]]
    return (
        text[0].lower() + text[1:]
        if part.start == 0 and text[1:].islower() and text.isascii()
        else text
    )


def dictionary_form(term: str, random: Random) -> str:
    """Mostly the singular, where the term is a regular plural."""
    head, _, last = term.rpartition(" ")
    single = f"{head} {lemma(last)}".strip()
    is_plural = last.islower() and single != term and plural(single) == term
    return (
        single
        if is_plural and term_key(single) == term_key(term) and random.random() < 0.7
        else term
    )


def replaced(text: str, places: Sequence[range], old: str, new: str) -> tuple[str, list[range]]:
    """The text with `new` at each place, in the number and with the article that suit it there."""
    result, done, landed = "", 0, []
    for place in places:
        was = text[place.start : place.stop]
        form = plural(new) if was.lower() != old.lower() and was.endswith("s") else new
        result += text[done : place.start]
        if article := re.search(r"\b(an?) $", result, re.IGNORECASE):
            fitting = article_for(form)
            result = (
                result[: article.start()]
                + (capitalised(fitting) if article[1][0] == "A" else fitting)
                + " "
            )
        form = capitalised(form) if not result and was[0].isupper() else form
        landed.append(range(len(result), len(result) + len(form)))
        result, done = result + form, place.stop
    return result + text[done:], landed
