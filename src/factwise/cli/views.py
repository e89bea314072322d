"""Results as a few lines for a person."""

from collections.abc import Callable, Iterator

from rich.text import Text

from factwise.cli.output import printable
from factwise.text.tokens import tokenize
from factwise.text.windows import sentences
from factwise.types import Answer, Fact, Verdict

_SENTENCE_REACH = 240
_COLOURS = {"entailment": "green", "neutral": "yellow", "contradiction": "red"}

UpdatedWords = Callable[[Fact], set[str]]


def verdict_lines(verdict: Verdict, premise: str) -> Iterator[Text]:
    shares = ", ".join(f"{label} {share:.1%}" for label, share in verdict.probabilities.items())
    yield Text.assemble((verdict.label, f"bold {_COLOURS[verdict.label]}"), f"  ({shares})")
    start, end = verdict.evidence.start, verdict.evidence.end
    if end - start < len(premise):
        yield Text(f"  evidence, {start}-{end}: {printable(premise[start:end])}")


def answer_lines(answer: Answer, context: str) -> Iterator[Text]:
    place = f"{answer.document}, " if answer.document else ""
    details = f"  (score {answer.score:.2f}; {place}{answer.start}-{answer.end})"
    yield Text.assemble((printable(answer.answer), "bold"), printable(details))
    offset = max(0, answer.start - _SENTENCE_REACH)
    near = tokenize(context[offset : answer.end + _SENTENCE_REACH])
    start, end = answer.start - offset, answer.end - offset
    borders = [(near.starts[part[0]], near.ends[part[-1]]) for part in sentences(near)]
    left = max((first for first, _ in borders if first <= start), default=start)
    right = min((last for _, last in borders if last >= end), default=end)
    text = printable(near.text)
    yield Text.assemble(
        "  ", text[left:start], (f"[{text[start:end]}]", "reverse"), text[end:right]
    )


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
