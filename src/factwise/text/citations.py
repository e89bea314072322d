"""Citations, which say where a statement comes from and are no part of it."""

import re

_NUMBERS = r"\#?\d{1,3}(?:[ ]?(?:[,;&–-]|,?[ ]and)[ ]?\d{1,3}){0,20}"
_KIND = r"(?i:passages?|sources?|doc(?:ument)?s?|ref(?:erence)?s?|cit(?:e|ation)|context|chunks?)"
_PLACE = r"(?i:pp?\.|pages?|sections?|§|para(?:graph|\.)?)[ ]?\d[\d.–-]{0,12}"
_AUTHOR = r"[A-Z][\w'’-]{1,30}"
_NOT_A_MONTH = r"(?!(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec|Spring|Summer|Autumn|Fall)"
_WORK = rf"""{_NOT_A_MONTH}(?:ch|il|e|y|ust|r?uary|t?ember|ober)?\b){_AUTHOR}
    (?:(?:,[ ]|,?[ ](?:and|&)[ ]){_AUTHOR}){{0,5}}(?:[ ]et[ ]al\.?)?,?[ ](?:19|20)\d\d[a-z]?"""
_FILE = r"[\w./-]{1,200}\.(?:md|pdf|docx?|html?|txt|jsonl?)(?:[:\#][\w-]{1,60})?"
_LINK = r"<?(?:https?://|www\.)[^\s()<>]{1,2000}>?"
_SOURCE = rf"(?:{_KIND}[ _:-]{{0,2}}{_NUMBERS}|{_WORK}|{_FILE}|{_LINK}|{_PLACE})"
_INSIDE = rf"""(?:
      (?i:see[ ](?:also[ ])?|from[ ]|per[ ]|as[ ]\w{{1,12}}[ ]in[ ])?
      {_SOURCE}(?:(?:[,;]|,?[ ]and)[ ]{_SOURCE}){{0,20}}
    | {_KIND}:[^()\[\]]{{1,300}}
)"""
_CITATION = re.compile(
    rf"""[ ]?(?:
      ^\[\^?\w{{1,30}}\]:[ ](?:{_LINK}|{_FILE}|{_WORK}).*
    | \[\^?(?!0){_NUMBERS}\^?\](?:\([^\s()]{{1,2000}}\))?(?:,(?=[ ]?\[\d))?
    | \[(?:{_KIND}|link|\^\w{{1,30}})\](?:\([^\s()]{{1,2000}}\))?
    | \(\[[^\[\]]{{1,200}}\]\([^\s()]{{1,2000}}\)\)
    | \[{_INSIDE}\](?:\([^\s()]{{1,2000}}\))?
    | \({_INSIDE}\)
    | 【[^【】]{{1,100}}】
    | (?<=[.!?])[⁰¹²³⁴-⁹]{{1,3}}
    | (?<=[.!?][ ])(?:{_KIND}:[ ])?{_LINK}(?=\s*$)
    | (?<=[.!?][ ])\[[^\[\]]{{1,200}}\]\([^\s()]{{1,2000}}\)(?=\.?\s*$)
    )""",
    re.VERBOSE | re.MULTILINE,
)


def without_citations(text: str) -> str:
    return _CITATION.sub("", text)


def citations_blanked(text: str) -> str:
    """With a no-break space for each character of a citation, so that offsets stay true."""
    return _CITATION.sub(lambda match: "\xa0" * len(match[0]), text)
