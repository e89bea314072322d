"""Sentences that define a term, or give another name for it."""

from collections.abc import Callable, Iterator

import regex

from factwise.curation.spelling import is_acronym
from factwise.curation.suggesting.proposals import Proposal, is_term
from factwise.retrieval.commonness import is_everyday, rank
from factwise.text.terms import STOP_WORDS

_DEFINES = r"""(?:shall[ ]|will[ ])?(?:means?|refers?[ ]to|denotes?
    |stands[ ]for|(?:is|are|be)[ ]defined[ ]as
    |is[ ](?:short|shorthand|slang|jargon)[ ]for
    |is[ ](?:our|the|an?|another)[ ](?:\w+[ ])?(?:name|term|word)[ ]for|is[ ]what[ ]we[ ]call)"""
_QUOTED = r"""(?<!\w)["“‘'](?P<term>[^"“”‘’]{2,60}?)[,.]?["”’'](?!\w)"""
_QUOTED_DEFINITION = regex.compile(
    rf"""{_QUOTED}(?:[ ](?:or|and)[ ]["“][^"“”]{{1,40}}["”]|[ ]\([^()]{{1,40}}\))?
    (?:,?[ ](?:as[ ]used|in[ ]this|for[ ]the|with[ ]respect[ ]to)[^,"“]{{1,60}}?,?)?
    [ ](?P<verb>{_DEFINES})(?P<meaning>[ ,:].*)""",
    regex.VERBOSE,
)
_OPENING_DEFINITION = regex.compile(
    rf"""(?:\(?\w{{1,3}}(?:\.\d+)*[.)][ ]|\d+(?:\.\d+)+[ ])?
    (?:(?:In|At|For|Here|Within|Under|Throughout)\b[^,]{{0,50}},[ ])?
    (?P<said>[Tt]he[ ](?:term|word|phrase)[ ])?
    (?P<subject>(?P<article>(?:[Tt]he|[Aa]n?)[ ])?["“]?(?P<term>[^,()"“”]{{2,60}}?)["”]?
        (?:[ ]\([^()]{{1,60}}\))?)
    [ ](?:(?P<verb>{_DEFINES})(?P<meaning>[ :].*)
        |(?P<copula>is|are)(?P<meaning>[ ](?:an?|our|the|\w+['’]s)[ ].*))""",
    regex.VERBOSE,
)
# What follows is a consequence or a pointer, and says nothing of the term.
_NO_MEANING = regex.compile(
    r"""\W*(?:(?:that|you|we|it|they|there|i|he|she|this|these|if|when|by|to[ ]be|not)\b
    |(?:the[ ])?same\b|(?:\w+[ ]){0,3}(?:following|above|below)\b(?!.*:))""",
    regex.VERBOSE,
)
# These rate a thing or place it, and do not say what it is.
_NO_KIND = regex.compile(
    r"""[ ]\S+[ ](?:(?:good|great|bad|nice|bit|little|lot|must|only|very|important|key|big|easy|same
    |most|first|second|third|last|next|\d\w+|\w{2,}est)\b|(?:member|part|result|example)[ ]of)""",
    regex.VERBOSE,
)

_NAME = r"\p{Lu}[\w&'’-]*(?:\.\w+)*(?:[ ](?:(?:of|for|&)[ ])?[\p{Lu}\d][\w&'’-]*){0,6}"
_COMPANY = r"(?:,?[ ](?:Inc|Ltd|LLC|LLP|L\.P|N\.A|S\.A|GmbH|plc|Co|Corp)\b)?\.?"
_PARTY = regex.compile(
    rf"""(?<![\w-])(?P<name>{_NAME}(?:(?<=\d),[ ]\d{{4}})?{_COMPANY})
    (?:,[ ]an?[ ][^()"“]{{1,160}}?)?,?[ ]\((?:(?:hereinafter|hereafter),?[ ])?
    (?:(?:referred[ ]to[ ]as|called)[ ])?(?:the[ ])?{_QUOTED}(?:\)|[ ]or[ ])""",
    regex.VERBOSE,
)
_PLAIN = r"[\w-]+(?:[ ][\w-]+){0,3}?"
_ALIAS = regex.compile(
    rf"""(?:(?<=\b(?:[Tt]he|[Aa]n?|[Oo]ur|[Yy]our)[ ])(?P<name>{_PLAIN})
        |^(?!(?:The|An?|Our|Your)[ ])(?P<name>{_PLAIN})|(?<![\w-])(?P<name>{_NAME}))
    (?:,?[ ](?:which[ ])?(?:is|are|was)[ ](?=\w+[ ](?:known|called|referred))
        |,[ ]|[ ]\(|[ ][–—][ ]|[ ](?=a\.?k))
    (?:(?:(?:also|sometimes|often|commonly|otherwise|better|informally
        |(?P<former>formerly|previously))[ ]){{1,2}}
        (?:known[ ]as|called|referred[ ]to[ ]as)|known[ ](?:internally[ ])?as|a\.k\.a\.?|aka|AKA)
    [ ](?:(?:the|an?)[ ])?(?:{_QUOTED}|(?P<term>{_NAME})(?![ ]?[\w-])
        |(?P<term>{_PLAIN})(?=[,;)]|\.?$|[ ](?:[–—]|or[ ]|is[ ]))|(?P<term>{_NAME}))""",
    regex.VERBOSE,
)
_INSIDE_A_PHRASE = regex.compile(r"\b(?:in|near|under|of) $")
_LONGEST_SENTENCE, _COMMON_NOUN_RANKS = 2_000, 3_000


def definitions_in(
    sentence: str, heading: str | None, is_set_off: Callable[[str], bool]
) -> Iterator[Proposal]:
    """`heading` stands right above the sentence's block. `is_set_off` tells of emphasis."""
    if len(sentence) > _LONGEST_SENTENCE or sentence.endswith("?"):
        return
    quoted = [m for m in _QUOTED_DEFINITION.finditer(sentence, overlapped=True) if _defines(m)]
    ends = [match.start() for match in quoted[1:]]
    for match, end in zip(quoted, [*ends, len(sentence)], strict=False):
        meaning = sentence[match.start("meaning") : end]
        meaning = regex.sub(r"(?:[;,]|[;,]? (?:and|or))(?: the(?: term)?)? ?$", "", meaning)
        if meaning.strip():
            text = f"{match['term']} {match['verb']}{meaning}"
            yield Proposal("definition", match["term"], meaning, text)
    opening = None if quoted else _OPENING_DEFINITION.match(sentence)
    if opening and _defines(opening):
        term = opening["term"]
        is_titled = term.lower() == (heading or "").lower()
        if _is_about_its_term(opening, is_set_off=is_titled or is_set_off(term)):
            text = sentence[opening.start("subject") :]
            yield Proposal("definition", term, opening["meaning"], text)
    if "(" in sentence and not {'"', "“"}.isdisjoint(sentence):
        yield from _parties(sentence)
    if regex.search(r"known|called|referred|(?i:\ba\.?k\.?a\b)", sentence):
        yield from _aliases(sentence)


def _defines(match: regex.Match[str]) -> bool:
    return is_term(match["term"]) and not _NO_MEANING.match(match["meaning"])


def _is_about_its_term(match: regex.Match[str], *, is_set_off: bool) -> bool:
    """Not so "Working late means a taxi home", nor "Friday is a holiday"."""
    words = match["term"].split()
    if words[0].lower() in STOP_WORDS and not words[0].isupper():
        return False
    is_name = all(not word.islower() or word in ("of", "and", "for") for word in words)
    is_coined = is_name and any(is_acronym(w) or not is_everyday(w.lower()) for w in words)
    is_marked = bool(match["said"]) or is_set_off or match["subject"].endswith(('"', "”"))
    if match["copula"]:
        is_ours = is_name and match["meaning"].startswith(" our ")
        return (is_marked or is_coined or is_ours) and not _NO_KIND.match(match["meaning"])
    is_ambiguous = match["verb"].endswith(("mean", "means", "refer to", "refers to"))
    is_capitalised = is_name and (len(words) > 1 or bool(match["article"]))
    if match["verb"].endswith("refers to") and not match["article"] and len(words) < 4:
        return True
    return is_marked or is_coined or is_capitalised or not is_ambiguous


def _parties(sentence: str) -> Iterator[Proposal]:
    """A contract's 'Acme Ltd, a company in Leeds (the "Supplier")'."""
    for match in _PARTY.finditer(sentence):
        name, term = regex.sub(r"^(?:The|This) ", "", match["name"]), match["term"]
        # A name that ends a longer phrase is not what the brackets name: "made in Leeds".
        is_whole = not regex.search(
            r"\b(?:in|under|from|to|at) (?:the )?$", sentence[: match.start()]
        )
        if is_whole and is_term(term) and term != name and (" " in name or "," in match[0]):
            yield Proposal("definition", term, name, f"{term} means {name}")


def _aliases(sentence: str) -> Iterator[Proposal]:
    ends = set()
    # Of the names that end at one place, the longest without a clause in it comes first.
    for match in _ALIAS.finditer(sentence, overlapped=True):
        name, term = match["name"], match["term"]
        is_phrase = STOP_WORDS.isdisjoint(set(name.lower().split()) - {"of"})
        if match.end() in ends or not (is_phrase and is_term(name) and is_term(term)):
            continue
        ends.add(match.end())
        # "The metal" points back, and "a museum in Paris" is what has the other name.
        is_pointer = name.isalpha() and name.islower() and rank(name) < _COMMON_NOUN_RANKS
        if not is_pointer and not _INSIDE_A_PHRASE.search(sentence, endpos=match.start()):
            verb = "was formerly known as" if match["former"] else "is also known as"
            yield Proposal("alias", term, name, f"{name} {verb} {term}")
