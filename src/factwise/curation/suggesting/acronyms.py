"""Acronyms that a text spells out, before or after them."""

from collections.abc import Iterable, Iterator
from html import unescape
from itertools import permutations

import regex

from factwise.curation.spelling import SMALL_WORDS, WORD, is_acronym, singular, spelling_cost
from factwise.curation.suggesting.proposals import Proposal
from factwise.text.lemmas import lemma

_REACH = 160
_SHORT = r"""(?P<short>(?:\p{Lu}\.){2,8}|\w{1,12}(?:[&/.-][\p{Lu}\d]\w{0,6}){0,2}(?:[ ]\d+(?=\)))?)
    (?:['’]s)?"""
_QUOTE = r"""["'“”‘’]?"""
_CALLED = r"""(?:(?:also|commonly|often|usually|better|hereinafter|hereafter|collectively),?[ ])*
    (?:(?:known|referred[ ]to|abbreviated|shortened|called|aka|a\.k\.a\.)(?:[ ]as|[ ]to)?:?[ ])"""
_ARTICLE = r"(?:(?:[Tt]he|[Aa]n?|[Oo]ur|[Yy]our)[ ])?"
# Where the long form comes first, each pattern begins at its end. `weak` marks the joints that
# mostly join other things.
_AFTER_LONG_FORM = regex.compile(
    rf"""(?<=[\w.]){_QUOTE}(?:
        [ ]?[(\[](?:or[ ]|i\.e\.,?[ ])?(?:{_CALLED}|herein(?:after)?,?[ ])?{_ARTICLE}{_QUOTE}
            {_SHORT}[,.]?{_QUOTE}(?=[)\],;]|[ ](?:for[ ]short|or[ ]|[-–—]))
      | (?:,?[ ](?:(?:which[ ])?(?:is|are)[ ])?{_CALLED}|(?P<weak>,?[ ]or[ ]|[,:][ ]|[ ]?[–—][ ]?
            |[ ]--?[ ]|[ ]\()){_ARTICLE}{_QUOTE}{_SHORT}(?!\w)
    )""",
    regex.VERBOSE,
)
_BEFORE_LONG_FORM = regex.compile(
    rf"""(?<![\w&/.-]){_SHORT}{_QUOTE}(?:
        (?:,[ ]which[ ]|[ ]\((?:which[ ])?|,?[ ])(?:stands?[ ]for|standing[ ]for|means|meaning
            |(?:is[ ])?(?:short|an?[ ](?:acronym|abbreviation|initialism))[ ](?:for|of)):?[ ]
      | (?P<bracket>[ ]?[(\[])(?:or[ ]|i\.e\.,?[ ]|{_CALLED})?
      | (?P<weak>,?[ ]or[ ]|,[ ]|\]?:[ ]|[ ]?[–—=][ ]?|[ ]--?[ ]|[ ](?:is|are|refers[ ]to)[ ])
    ){_ARTICLE}{_QUOTE}""",
    regex.VERBOSE,
)
_IDLE_OPENINGS = ("The", "A", "An", "also", "sometimes", "formerly", "now", "see", "is", "are")
_BREAK = regex.compile(r"""[()\[\];:!?"“”|–—=]|(?<!\b\p{Lu})\.(?!\w)|\s--?\s""")
_TOOLTIP = regex.compile(
    r"""<abbr\s[^<>]{0,200}?title=(["'])(?P<long>[^<>]{1,200}?)\1[^<>]{0,200}>(?P<short>[^<>]+)</""",
    regex.IGNORECASE,
)


def acronyms_in(sentence: str) -> Iterator[Proposal]:
    for match in _AFTER_LONG_FORM.finditer(sentence, overlapped=True):
        if _may_be_short(match):
            before = _BREAK.split(sentence[max(0, match.start() - _REACH) : match.start()])[-1]
            tails = (before[word.start() :] for word in WORD.finditer(before))
            yield from _best(match["short"], tails, strict=bool(match["weak"]))
    for match in _BEFORE_LONG_FORM.finditer(sentence, overlapped=True):
        if _may_be_short(match) and (is_acronym(match["short"]) or match["bracket"]):
            after = _BREAK.split(sentence[match.end() : match.end() + _REACH])[0]
            heads = (after[: word.end()] for word in WORD.finditer(after))
            if match["bracket"]:  # It must fill the brackets, or their first clause.
                heads = (head for head in heads if after[len(head) :].lstrip("'’ ")[:1] in ",")
            yield from _best(match["short"], heads, strict=bool(match["weak"]))


def acronyms_among(cells: Iterable[str]) -> Iterator[Proposal]:
    """Where one cell of a row, or a heading and its text, spells another out."""
    brief = [cell.rstrip(".") for cell in cells if len(cell) <= _REACH][:8]
    for short, long_form in permutations(brief, 2):
        if is_acronym(short) and not _BREAK.search(long_form):
            yield from _best(short, [long_form], strict=True)


def tooltips_in(source: str) -> Iterator[tuple[Proposal, int, int]]:
    """HTML's <abbr>, as Markdown may hold it, with its place."""
    for match in _TOOLTIP.finditer(source):
        for proposal in _best(match["short"], [unescape(match["long"])], strict=False):
            yield proposal, match.start(), match.end() + len("abbr>")


def _may_be_short(match: regex.Match[str]) -> bool:
    short = match["short"]
    return is_acronym(short) or (not match["weak"] and short.islower() and 2 < len(short) < 6)


def _best(short: str, long_forms: Iterable[str], *, strict: bool) -> Iterator[Proposal]:
    costed = [
        (cost, len(long_form), long_form)
        for long_form in long_forms
        if not _opens_idly(long_form)
        and (cost := spelling_cost(short, long_form, strict=strict)) is not None
    ]
    if costed:
        term, long_form = singular(short), regex.sub(r"['’]s?$", "", min(costed)[2].strip())
        if term != short:
            long_form = _in_the_singular(long_form)
        yield Proposal("acronym", term, long_form, f"{term} stands for {long_form}")


def _opens_idly(long_form: str) -> bool:
    """In "a plain interface (API)", the article gives no letter."""
    first = long_form.partition(" ")[0]
    return first in SMALL_WORDS or first in _IDLE_OPENINGS


def _in_the_singular(long_form: str) -> str:
    """The plural may come first, as in "letters of intent"."""
    head, *rest = regex.split(r"( (?:of|for|in|on) )", long_form, maxsplit=1)
    if not head.endswith("s"):
        head, rest = long_form, []
    word = WORD.findall(head)[-1]
    if not word.endswith("s") or len(base := lemma(word.lower())) >= len(word):
        return long_form
    return "".join([head.removesuffix(word), word[0], base[1:], *rest])
