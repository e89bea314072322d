"""`kb suggest` on the handbook, and `kb review` on contradictions planted among real facts."""

import argparse
import csv
import re
import sys
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from random import Random

from benchmarks.common import data, records, save, write_records
from factwise import Entailer, KnowledgeBase, read_documents
from factwise.curation.judge import Judge, Shares
from factwise.curation.review import review
from factwise.curation.reviewing.verdicts import Verdicts
from factwise.curation.suggestions import suggest
from factwise.files.lines import read_lines
from factwise.knowledge.listing import visible_facts
from factwise.knowledge.records import Entry
from factwise.knowledge.wording import triple_entry
from factwise.text.keywords import keywords

HERE = Path(__file__).parent
SERVICE_NOTES = (
    "{name} is owned by the {team} team.",
    "{name} listens on port {number}.",
    "{name} keeps its logs for {days} days.",
    "{name} is hosted in {city}.",
    "{name} depends on {first}.",
    "{name} depends on {second}.",
)
TEAMS = ("billing", "search", "identity", "mobile", "growth", "data", "platform", "support")
CITIES = ("Dublin", "Frankfurt", "Oregon", "Sydney", "Mumbai", "Tokyo")


def table(name: str) -> list[dict[str, str]]:
    with (HERE / name).open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def service_notes(random: Random) -> Iterator[Entry]:
    """An inventory, in which all that is said of one service is true at once."""
    syllables = [first + second for first in "bdfgklmnprstvz" for second in "aeiou"]
    names = ["".join(random.choices(syllables, k=4)).title() for _ in range(2)]
    while True:
        name = "".join(random.choices(syllables, k=4)).title()
        first, second = random.sample(names, 2)
        values = {"team": random.choice(TEAMS), "city": random.choice(CITIES)}
        values |= {"number": str(random.randrange(1024, 9999)), "days": str(random.randint(7, 90))}
        if name not in names:
            names.append(name)
            for note in SERVICE_NOTES:
                yield Entry(note.format(name=name, first=first, second=second, **values))


def imported(path: Path, folder: Path) -> list[Entry]:
    with KnowledgeBase(folder / f"{path.stem}.db") as kb:
        if not len(kb):
            kb.import_file(path)
        return [Entry(fact.text, triple) for fact, triple in visible_facts(kb).items()]


def concepts() -> Iterator[Entry]:
    """All the edges of one subject together, as that is where false alarms arise."""
    edges = defaultdict(list)
    for line in islice(read_lines(data("kb/conceptnet-en.tsv.gz")), 1, None):
        edges[line.partition("\t")[0]].append(line)
    for lines in Random(0).sample(list(edges.values()), len(edges)):
        yield from (triple_entry(*line.split("\t")[:3]) for line in lines)


def mixed_base(count: int, planted: list[dict[str, str]], folder: Path, seed: int) -> KnowledgeBase:
    science = records(data("nli/qasc/dev.jsonl.gz"))
    sources = [
        (imported(data("kb/domain/symp.obo"), folder), count // 5),
        (imported(data("kb/domain/physh_skos_compat.ttl"), folder), count // 5),
        ([Entry(row[name]) for row in science for name in ("fact1", "fact2")], count // 10),
        (service_notes(Random(seed)), count // 5),
        (concepts(), count),
    ]
    entries = {row[side]: Entry(row[side]) for row in planted for side in ("one", "other")}
    for source, most in sources:
        # Each set takes its own end of a list.
        ordered = source[::-1] if seed and isinstance(source, list) else source
        new = (entry for entry in ordered if entry.text not in entries)
        for entry in islice(new, min(most, count - len(entries))):
            entries[entry.text] = entry
    rows = [
        {"text": entry.text, **(entry.triple._asdict() if entry.triple else {})}
        for entry in Random(seed).sample(list(entries.values()), len(entries))
    ]
    kb = KnowledgeBase(folder / f"mixed-{seed}-{count}.db")
    kb.import_file(write_records(folder / "mixed.jsonl", rows))
    return kb


def by_rule(pairs: Sequence[tuple[str, str]]) -> list[Shares]:
    """The simplest judge: a denial on one side, or other numbers."""

    def marks(text: str) -> tuple[bool, list[str]]:
        return bool(re.search(r"(?i)\b(?:not?|never|cannot)\b|n't", text)), re.findall(r"\d+", text)

    def clash(one: str, other: str) -> bool:
        (denies, numbers), (other_denies, others) = marks(one), marks(other)
        return denies != other_denies or bool(numbers and others and numbers != others)

    return [Shares(0, 0, 1) if clash(*pair) else Shares(0, 1, 0) for pair in pairs]


def reviewed(
    kb: KnowledgeBase, judge: Verdicts, planted: list[dict[str, str]]
) -> dict[str, object]:
    """Every contradiction that was not planted is a false alarm, even a real one."""
    kinds = {frozenset([row["one"], row["other"]]): row["kind"] for row in planted}
    start = time.process_time()
    result = review(kb, judge)
    flagged = [
        frozenset(fact.text for fact in finding.facts)
        for finding in result.findings
        if finding.kind == "contradiction"
    ]
    alarms = [sorted(pair) for pair in flagged if kinds.get(pair, "compatible") == "compatible"]
    print(*alarms, sep="\n", file=sys.stderr)
    return {
        "found": len(flagged) - len(alarms),
        "false alarms": len(alarms),
        "flagged by kind": dict(Counter(kinds.get(pair, "not planted") for pair in flagged)),
        "findings": dict(Counter(finding.kind for finding in result.findings)),
        "pairs judged": result.judged,
        "pairs left": result.unjudged,
        "cpu seconds": time.process_time() - start,
    }


def contradictions(arguments: argparse.Namespace, folder: Path) -> dict[str, object]:
    planted = [row for row in table("planted.tsv") if row["set"] == arguments.set]
    judge = Judge(lambda: Entailer.load(arguments.model, background=None))
    with mixed_base(10_000, planted, folder, seed=int(arguments.set == "test")) as kb:
        return {"model": reviewed(kb, judge, planted), "rule": reviewed(kb, by_rule, planted)}


def growth(_: argparse.Namespace, folder: Path) -> dict[str, object]:
    """All but the model's time, which is in proportion to the pairs."""
    results = {}
    for count in (1_000, 10_000, 100_000):  # The first also loads the dictionary and the vectors.
        with mixed_base(count, [], folder, seed=0) as kb:
            start = time.process_time()
            judged = review(kb, lambda pairs: [Shares(0, 1, 0)] * len(pairs)).judged
            results[str(count)] = {"cpu seconds": time.process_time() - start, "pairs": judged}
    return dict(results)


def acronyms(*_: object) -> dict[str, object]:
    """An acronym is right if it is on the list. The other proposals have each been labelled."""
    documents = read_documents(data("documents/handbook/docs"))
    labels = table("handbook_terms.tsv")
    spelled = {(own["term"], plain(own["meaning"])) for own in labels if own["label"] == "spelled"}
    right = {own["term"] for own in labels if own["label"] == "defined"}
    proposals = suggest(None, documents).facts
    found = {
        (own.term, plain(own.text.partition(" stands for ")[2]))
        for own in proposals
        if own.kind == "acronym"
    }
    others = [own.term for own in proposals if own.kind != "acronym"]
    # The simplest peer: as many words before the brackets as the acronym has letters.
    simple = {
        (match[2], plain(" ".join(match[1].split()[-len(match[2]) :])))
        for document in documents.values()
        for match in re.finditer(r"((?:\S+\s){1,8})\(([A-Z]{2,8})\)", document.text)
    }
    return {
        "spelled out": len(spelled),
        "suggest": {
            "found": len(found & spelled),
            "proposals": len(found) + len(others),
            "right": len(found & spelled) + sum(term in right for term in others),
        },
        "regular expression": {"found": len(simple & spelled), "proposals": len(simple)},
    }


def plain(text: str) -> tuple[str, ...]:
    return tuple(word.key for word in keywords(text))


def main() -> None:
    parts = {part.__name__: part for part in (acronyms, contradictions, growth)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", nargs="?", choices=parts, help="left out, all of them")
    parser.add_argument("--model", default="nli")
    parser.add_argument("--set", default="test", choices=("dev", "test"), help="tune on dev alone")
    arguments = parser.parse_args()
    for name in [arguments.part] if arguments.part else parts:
        with tempfile.TemporaryDirectory() as folder:
            suffix = "-dev" * (arguments.set == "dev")
            save(f"curating-{name}{suffix}", parts[name](arguments, Path(folder)))


if __name__ == "__main__":
    main()
