"""Results as a few lines for a person."""

import re
from collections.abc import Callable, Iterator, Sequence

from rich.text import Text

from factwise.cli.output import printable
from factwise.cli.report_view import place_of
from factwise.types import Answer, Evidence, Fact, Verdict

_SENTENCE_REACH = 240
_LINK_TARGET = re.compile(r"\]\([^()\s]*\)")
_COLOURS = {"entailment": "green", "neutral": "yellow", "contradiction": "red"}

UpdatedWords = Callable[[Fact], set[str]]


def verdict_lines(verdict: Verdict, premise: str) -> Iterator[Text]:
    shares = ", ".join(f"{label} {share:.1%}" for label, share in verdict.probabilities.items())
    yield Text.assemble((verdict.label, f"bold {_COLOURS[verdict.label]}"), f"  ({shares})")
    start, end = verdict.evidence.start, verdict.evidence.end
    if source := verdict.source:
        text = _one_line(f"{source.lead} {source.text}").strip()
        yield Text(f"  evidence, {place_of(source)}: {text}")
    elif end - start < len(premise):
        yield Text(f"  evidence, {start}-{end}: {printable(premise[start:end])}")


def answer_lines(answer: Answer) -> Iterator[Text]:
    doubt = "" if answer.found else "a guess; "
    details = f"  ({doubt}score {answer.score:.2f}; {_place(answer)})"
    before, own, after = _parts(answer)
    yield Text.assemble((own, "bold" if answer.found else ""), details)
    yield Text.assemble("  ", before, (f"[{own}]", "reverse"), after)


def unanswered_lines(guesses: Sequence[Answer]) -> Iterator[Text]:
    yield Text("The text does not answer this.", "bold yellow")
    sentences = {(own.document, own.sentence_start): own for own in reversed(guesses)}
    for guess in sorted(sentences.values(), key=guesses.index):
        yield Text(f"  nearest, {_place(guess)}: {''.join(_parts(guess))}")


def fact_lines(result: Verdict | Answer, updated: UpdatedWords | None) -> Iterator[Text]:
    """With `updated`, the facts are ranked by effect, each with the words that it updated."""
    facts = sorted(result.facts, key=lambda fact: -abs(fact.effect or 0))
    if facts:
        yield Text("  facts read, by effect:" if updated else "  facts read:")
    for fact in facts:
        source = fact.source if fact.id is None else f"{fact.source} #{fact.id}"
        effect = "" if fact.effect is None else f"{fact.effect:+.2f}  "
        line = Text.assemble(
            "    ", effect, printable(fact.text), (f"  [{printable(source)}]", "dim")
        )
        if updated and (words := updated(fact)):
            line.append(f"  updated: {printable(', '.join(sorted(words)))}", "cyan")
        yield line
    if result.facts_left_out:
        yield Text(f"  {result.facts_left_out:,} more facts matched and were left out")


def _place(answer: Answer) -> str:
    if answer.document is None:
        return f"{answer.start}-{answer.end}"
    return place_of(
        Evidence(answer.document, answer.start, answer.end, "", answer.page, answer.line)
    )


def _parts(answer: Answer) -> tuple[str, str, str]:
    """Its sentence before it, the answer, and its sentence after it."""
    start, end = (offset - answer.sentence_start for offset in (answer.start, answer.end))
    before, after = _one_line(answer.sentence[:start]), _one_line(answer.sentence[end:])
    if before.endswith("[") and after.startswith("]"):
        before, after = before[:-1], after[1:]
    if len(before) > _SENTENCE_REACH:
        before = f"...{before[-_SENTENCE_REACH:]}"
    if len(after) > _SENTENCE_REACH:
        after = f"{after[:_SENTENCE_REACH]}..."
    return before, _one_line(answer.answer), after


def _one_line(text: str) -> str:
    """Without the addresses of Markdown's links, which would bury the words."""
    return re.sub(r"\s+", " ", printable(_LINK_TARGET.sub("]", text)))
