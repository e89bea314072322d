"""A checked response as lines for a person."""

from collections.abc import Iterator

from rich.text import Text

from factwise.cli.output import printable
from factwise.types import NO_CLAIM, NOT_CHECKED, CheckedSentence, Evidence, Report

_MARKS = {
    "entailment": ("supported", "green"),
    "contradiction": ("CONTRADICTED", "bold red"),
    "neutral": ("NOT STATED", "bold yellow"),
    NO_CLAIM: ("no claim", "dim"),
    NOT_CHECKED: ("NOT CHECKED", "bold magenta"),
}
_MARGIN = 2 + max(len(words) for words, _ in _MARKS.values())
_LONGEST_QUOTATION, _LONGEST_LEAD = 300, 120
_MOST_QUOTED = 2


def report_lines(report: Report) -> Iterator[Text]:
    for sentence in report.sentences:
        words, style = _MARKS[sentence.label]
        text = (_one_line(sentence.text), "" if sentence.supported else "bold")
        yield Text.assemble((words.ljust(_MARGIN), style), text)
        yield from (Text(" " * _MARGIN + line, "dim") for line in _reasons(sentence))
    claims = sum(sentence.label != NO_CLAIM for sentence in report.sentences)
    failed = sum(not sentence.supported for sentence in report.sentences)
    if not claims:
        yield Text("The response claims nothing.")
    elif failed:
        yield Text(f"Not supported: {failed} of {claims} (score {report.score:.2f})", "bold red")
    else:
        yield Text(f"Supported: {claims} of {claims} (score {report.score:.2f})", "bold green")


def place_of(evidence: Evidence) -> str:
    """As "policy.md:14", which terminals and editors can open, or "policy.pdf, page 2"."""
    name = printable(evidence.document or "")
    if evidence.line is not None:
        return f"{name}:{evidence.line}"
    return name if evidence.page is None else f"{name}, page {evidence.page}"


def _reasons(sentence: CheckedSentence) -> Iterator[str]:
    if sentence.label == NOT_CHECKED:
        yield "only English sentences of ordinary length are checked"
    elif sentence.label == "contradiction":
        yield from (f"{place_of(e)}: {_quoted(e)}" for e in sentence.evidence[:_MOST_QUOTED])
    elif sentence.label == "neutral":
        yield from (f"nearest, {place_of(e)}: {_quoted(e)}" for e in sentence.evidence[:1])
    elif sentence.evidence:
        yield "; ".join(dict.fromkeys(map(place_of, sentence.evidence[:_MOST_QUOTED])))
    for fact in sorted(sentence.facts, key=lambda fact: -abs(fact.effect or 0)):
        effect = "" if fact.effect is None else f" ({fact.effect:+.2f})"
        yield f"fact{effect}: {_one_line(fact.text)}"


def _quoted(evidence: Evidence) -> str:
    lead, text = _one_line(evidence.lead), _one_line(evidence.text)
    lead = lead if len(lead) <= _LONGEST_LEAD else f"...{lead[-_LONGEST_LEAD:]}"
    text = text if len(text) <= _LONGEST_QUOTATION else f"{text[:_LONGEST_QUOTATION]}..."
    return f"{lead} {text}".lstrip()


def _one_line(text: str) -> str:
    return " ".join(printable(text).split())
