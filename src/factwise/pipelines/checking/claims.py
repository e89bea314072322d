"""A response's sentences, each worded so that it can be judged alone."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from factwise.documents import Block, parse_text
from factwise.pipelines.checking.framing import capitalised, claim_in, is_question
from factwise.pipelines.checking.pronouns import AUXILIARIES, points_back, resolved
from factwise.text.citations import citations_blanked
from factwise.text.sentences import split_paragraph
from factwise.types import Span

_YES_OR_NO = re.compile(r"(?i)(?:yes|no|nope|yep|correct|not at all)(?:\W*$|\s?[,!:—–-]\s)")
_DENIAL = re.compile(r"(?i)\b(?:not|no|never|cannot|except|exclu\w+|prohibit\w+|avoid)\b|n't\b")
_STEPS = re.compile(r"(?i)\b(?:steps|as follows|instructions|tips|methods|ways)\b")
_LIST_WORDS = re.compile(r"(?i),? (?:as follows|the following|below)(?=:$)")
_HERE_ARE = re.compile(r"(?i)^.*\b(?:here|below)(?:'s| is| are) ")
_REFERENCES = re.compile(r"(?i)(?:sources?|references|citations)(?::|$)")
_NAMES_A_WORK = re.compile(
    r"\w\.[a-z]{2,4}\b|\b(?:19|20)\d\d\b|[A-Z]\w+ [A-Z]|(?i:page|section|passage|doc|policy|guide)"
)
_SHORT_WORDS, _PHRASE_WORDS = 6, 3
_CONTEXT_CHARACTERS = 500


@dataclass(frozen=True, slots=True)
class Claim:
    """`text` is what the sentence at `span` asserts, or empty. `context` helps to find evidence.

    One that is not `checkable` asserts something that no model here can judge.
    """

    span: Span
    text: str
    context: str = ""
    checkable: bool = True


def claims_of(response: str, question: str = "") -> list[Claim]:
    claims: list[Claim] = []
    asked, previous = question, ""
    blocks = parse_text(citations_blanked(response)).blocks
    for block, following in pairwise([*blocks, None]):
        assert block is not None
        for number, (span, sentence, is_last) in enumerate(_sentences(block)):
            text = claim_in(sentence) if block.kind != "code" else sentence
            is_frame = _is_title(block, text) or (is_last and _introduces(text, following))
            if is_frame or _is_reference(block, text):
                text = ""
            context = [question, *block.headings[-1:], previous if points_back(text) else ""]
            checkable = block.kind != "code"
            if text and block.kind == "item" and not number:
                text = _under_lead(text, block.lead)
                context.append(block.lead)
            elif text and asked and _is_short_answer(text):
                text = f"{asked.strip().rstrip('?')}? {text}"
            elif answer := _YES_OR_NO.match(text):
                text = capitalised(claim_in(text[answer.end() :]))
                checkable = bool(text) or len(blocks) > 1 or not is_last or number > 0
            text = resolved(text, previous)
            joined = " ".join(part[:_CONTEXT_CHARACTERS] for part in context if part)
            claims.append(Claim(span, text, joined, checkable))
            asked = sentence if is_question(sentence) else "" if text else asked
            previous = text or previous
    # A response of markup alone must not pass for one that claims nothing.
    return claims or [Claim(Span(0, len(response)), "", checkable=False)]


def _sentences(block: Block) -> Iterator[tuple[Span, str, bool]]:
    """Each with its place in the response, and whether it is the block's last."""
    if block.kind in ("row", "code"):
        yield Span(block.start, block.end), block.text, True
        return
    spans = split_paragraph(block.text)
    for span in spans:
        text = re.sub(r"\s+(?=[.,;:!?](?:\s|$))", "", block.text[span.start : span.end])
        yield block.locate(span.start, span.end), " ".join(text.split()), span is spans[-1]


def _is_title(block: Block, text: str) -> bool:
    """A heading claims nothing unless it has a verb or a number."""
    is_label = block.kind == "heading" or text.endswith(":")
    words = text.lower().split()
    is_plain = len(words) <= _SHORT_WORDS and AUXILIARIES.isdisjoint(words)
    return is_label and is_plain and not re.search(r"\d", text)


def _is_reference(block: Block, text: str) -> bool:
    """An entry in a list of sources: a title or a link, where a claim would have a verb."""
    is_listed = any(map(_REFERENCES.fullmatch, (block.lead, *block.headings[-1:])))
    is_work = _NAMES_A_WORK.search(text) is not None and AUXILIARIES.isdisjoint(text.split())
    return is_work and (is_listed or _REFERENCES.match(block.text) is not None)


def _introduces(text: str, following: Block | None) -> bool:
    """A lead-in is judged with each of its items, unless it has numbers of its own."""
    is_lead = text.endswith(":") and following is not None and following.kind in ("item", "row")
    return is_lead and not re.search(r"\d", text)


def _under_lead(item: str, lead: str) -> str:
    """Behind the lead-ins of its list and of the lists around that, less those that only frame."""
    *_, last = split_paragraph(lead) or [Span(0, 0)]
    parts = re.findall(r"[^ ].*?:(?= |$)", " ".join(lead[last.start :].split()))
    kept = (_LIST_WORDS.sub("", opening) for opening in map(_lead_claim, parts) if opening)
    return " ".join([*kept, item])


def _lead_claim(lead: str) -> str:
    if _DENIAL.search(lead):
        return claim_in(lead) or _HERE_ARE.sub("", lead)
    opening = claim_in(lead)
    asserts = not AUXILIARIES.isdisjoint(re.split(r"\b(?:you|follow|steps)\b", opening)[0].split())
    return opening if asserts or not _STEPS.search(opening) else ""


def _is_short_answer(text: str) -> bool:
    words = text.lower().rstrip(".!").split()
    if len(words) > _SHORT_WORDS:
        return False
    is_phrase = len(words) <= _PHRASE_WORDS and AUXILIARIES.isdisjoint(words)
    return is_phrase or _YES_OR_NO.match(text) is not None
