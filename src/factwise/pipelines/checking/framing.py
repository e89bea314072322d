"""What a response says around its claims: greetings, offers, refusals and talk of its sources.

A pattern must match a whole clause, so that no claim hides behind a courtesy.
"""

import re


def _any(*patterns: str) -> str:
    return f"(?:{'|'.join(patterns)})"


def _words(most: int) -> str:
    """A few more words, with no number, name or punctuation among them."""
    return rf"(?: (?!(?:but|and|is|are|was|will)\b)(?-i:[a-z']+|I)){{0,{most}}}"


_GIVEN = "(?:given|provided|above|available|supplied|retrieved|attached|structured|news|json|three)"
_SOURCE_NOUN = _any(
    "passages?|context|documents?|documentation|docs|texts?|articles?|data|information",
    "sources?|policy|handbook|excerpts?|knowledge base",
)
_SOURCES = _any(
    rf"(?:the|these|this|those|your|our|any of the) (?:{_GIVEN} ){{0,3}}{_SOURCE_NOUN}"
    rf"(?: (?:you )?{_GIVEN})?(?: in (?:the )?(?:{_GIVEN} )?(?:passages?|json format))?",
    r"(?:passage|source|document)s? \d\d?(?:(?:,|,? and) (?:passage )?\d\d?){0,5}",
)
_CITING = rf"(?:based (?:solely |only )?on|according to|from|in|per|as \w+ in) {_SOURCES}"
_I_AM = "(?:i'm |i am |we're |we are |i'd be |i would be )"
_COURTESY = _any(
    "(?:hi|hello|hey|dear|greetings|good (?:morning|afternoon|evening))"
    r"(?: there|(?-i: [A-Z]\w+){1,2}| \w+(?=[,!]))?",
    "sure(?: thing)?|certainly|of course|absolutely|okay|ok|alright|no problem|got it",
    "(?:that's an? |what an? )?(?:great|good|excellent) question",
    f"(?:many )?thank(?:s| you)(?: (?:so|very) much| again)?(?: for{_words(7)})?",
    r"thank(?:s| you) for (?:contacting|choosing|calling|using)(?: [a-z']+){1,3}",
    f"{_I_AM}?(?:so |very |really )?sorry(?: (?:for|about|to hear){_words(7)})?",
    f"{_I_AM}(?:so |very |really )?sorry to hear (?:that )?your?(?: (?!but)[a-z']+){{1,7}}",
    f"(?:i|we) apologi[sz]e(?: for{_words(6)})?",
    f"{_I_AM}?(?:happy|glad|here) to (?:help|assist|explain|clarify){_words(4)}",
    f"i can (?:certainly )?help{_words(4)}",
    r"i (?:completely )?understand(?: your \w+)?",
    f"(?:i |we )?hope (?:this|that|it|you){_words(6)}",
    "(?:you're |you are )?welcome|good luck|enjoy|cheers|goodbye|take care",
    r"have a (?:great|good|nice|wonderful|lovely|safe) \w+",
    "(?:best|kind|warm) (?:regards|wishes)|regards|sincerely",
)
_LINK = _any(
    "however|therefore|thus|hence|additionally|in addition|also|furthermore|moreover|overall",
    "in (?:summary|short|conclusion|brief)|to sum(?:marize|marise| up)|finally|lastly|so|well",
    "unfortunately|fortunately|alternatively|for (?:example|instance)|meanwhile|similarly",
    "on the other hand|that said|actually|good news|as an ai(?: language model)?",
)
_OPENING = re.compile(
    _any(
        rf"(?:{_COURTESY}|{_LINK}|{_CITING}) ?[,!:—–](?!\d)",
        r"(?:summary|answer|note|overview|tl;dr|step \d\d?|passage \d\d?) ?:",
        "(?:but|and|i'm afraid(?: that)?) ",
        f"{_SOURCES} (?:also )?(?:say|state|mention|note|explain|indicate|suggest)s? that ",
        "it(?:'s| is) (?:also )?(?:important to (?:note|remember)|worth (?:not|mention)ing) that ",
        "(?:please )?(?:note|remember|keep in mind|be aware) that ",
    )
    + " *",
    re.IGNORECASE,
)
_CLOSING = re.compile(rf",? (?:according to|as \w+ in) {_SOURCES}(?=\W*$)", re.IGNORECASE)

# The rest of a clause: it stops at any word or mark that could begin another.
_REST = r"(?:(?!\b(?:but|however|although|though|because|since|yet|so)\b|, (?:and|which)\b)[^;:—])*"
_NOT = "(?:n't| ?not)"
_TELL = r"(?:\w+ly )?(?:answer|say|tell|find|determine|confirm|know|verify|locate|specify)\b"
_SAY = r"(?:\w+ly )?(?:mention|state|contain|address|discuss|explain|list)\b"
_GIVE = (
    r"(?:\w+ly )?(?:provide|give|have|include|offer|see|cover) (?:\w+ ){0,3}"
    r"(?:information|details?|access to|answer|instructions|steps|guidance|advice|that|this)\b"
)
_REFUSING = _any(
    f"(?:{_I_AM}|i was )?(?:unable|not able) to (?:{_TELL}|{_GIVE}|help)",
    f"i (?:ca|can|could|do|did){_NOT} (?:{_TELL}|{_GIVE}|help|see)",
    f"{_I_AM}not (?:sure|certain)|i (?:have|found) no (?:information|details)",
    f"{_SOURCES} (?:do|does|did){_NOT} (?:{_TELL}|{_SAY}|{_GIVE})",
    f"(?:none|neither) of {_SOURCES} ",
    r"there(?:'s| is) (?:no|not enough|insufficient) (?:\w+ )?(?:information|mention)\b",
    "it(?:'s| is) (?:not possible|impossible|difficult) to (?:answer|say|determine)",
    rf"[^;:,]{{1,120}} (?:is|are){_NOT} (?:\w+ly )?"
    f"(?:mentioned|specified|provided|stated|given) in {_SOURCES}",
)
_REFUSAL = _REFUSING + _REST
_IF_NEEDED = f"(?:if|should) (?:you (?:have|need|would like|want)|there's|there is){_words(10)}"
_REACH_OUT = "(?:ask|reach out|get in touch|contact (?:us|me)|let (?:me|us) know)"
_OFFER = f"(?:{_IF_NEEDED},? )?(?:please |just )?" + _any(
    f"(?:feel free|do{_NOT} hesitate) to {_REACH_OUT}(?: {_IF_NEEDED}|{_words(8)})",
    f"let (?:me|us) know(?: {_IF_NEEDED}|{_words(12)})|ask|i'm here to help",
    f"let me (?:check|explain|look|help|see){_words(5)}",
)
_INTRODUCTION = _any(
    f"(?:here|below)(?:'s| is| are) {_REST}:",
    rf"(?:here|below)(?:'s| is| are) (?:\w+ ){{1,4}}(?:summary|overview|answer|steps|found){_REST}",
    "(?:sources?|references?|citations?|summary|answer|overview):?",
)
_NO_CLAIM = re.compile(rf"{_any(_COURTESY, _REFUSAL, _OFFER, _INTRODUCTION)}?\W*", re.IGNORECASE)
_REFUSAL_AND_MORE = re.compile(
    rf"{_REFUSAL}(?:[;:—]|\b(?:but|however|although|though|yet|so|because|since)\b),? *",
    re.IGNORECASE,
)
_QUESTION_MARK = re.compile(r"""\?[!"'”)\s]*$""")
# A statement with a question tacked on is still a statement.
_TAG = re.compile(
    r"(?:,| ?[;—–-]) (?:right|ok|okay|correct|(?:is|does|would|do|can|shall)(?:n't)? "
    r"(?:it|that|you|i)\b[^?]*)\?$",
    re.IGNORECASE,
)
_CONDITION = re.compile(r"(?:if|when|before|after|to|for|also|just)\b", re.IGNORECASE)
_LONGEST_FRAMING = 400
_MOST_OPENINGS = 10


def claim_in(sentence: str) -> str:
    """What the sentence asserts, without its framing. Empty if that is nothing."""
    text = sentence
    for _ in range(_MOST_OPENINGS):
        start = text[:_LONGEST_FRAMING].replace("’", "'")
        if not (opening := _OPENING.match(start) or _REFUSAL_AND_MORE.match(start)):
            break
        text = text[opening.end() :]
    if is_question(text):
        tag = _TAG.search(text[-_LONGEST_FRAMING:])
        statement = text.removesuffix(tag[0]) if tag and not _CONDITION.match(text) else ""
        return claim_in(f"{statement}.") if statement.count(" ") > 1 else ""
    if len(text) <= _LONGEST_FRAMING and _NO_CLAIM.fullmatch(text.replace("’", "'")):
        return ""
    text = _CLOSING.sub("", text)
    return text if sentence.startswith(text[:10]) else capitalised(text)


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def is_question(text: str) -> bool:
    """One that ends a quotation is only reported."""
    return bool(_QUESTION_MARK.search(text[-20:])) and not re.search(r"\w\W? [\"“]", text)
