"""How well `check` judges, beside the stock base model on the same evidence and a word count."""

import argparse
import json
import re
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random
from statistics import fmean
from typing import Any

from benchmarks.ablation import stock
from benchmarks.common import RESULTS, data, records, save
from benchmarks.renderings import render
from factwise import Checker, KnowledgeBase, Report, read_documents
from factwise.evaluation.support import Outcome, auroc, support_report
from factwise.pipelines.checker import judge_of
from factwise.pipelines.checking.judge import Judge
from factwise.pipelines.checking.pending import Pending
from factwise.pipelines.inputs import checked_response
from factwise.retrieval.finder import FactFinder
from factwise.retrieval.search_terms import search_terms
from factwise.types import LABELS
from scripts.checking_data import TASKS, ragtruth
from scripts.remembered import remembering

HANDBOOK = "documents/handbook"
PRIVATE_CLAIMS = 40
_NOUN_PHRASE = re.compile(r"\b(?:the|an?|your|their|for|of) ([a-z]{4,}(?: [a-z]{4,})?)\b")
_GLOSSES = ["{}: {}", "{} is our name for {}.", "{} means {}."]

Figures = dict[str, Any]


@dataclass(frozen=True)
class Judges:
    own: Judge
    stock: Judge
    limit: int | None

    def reports(self, response: str, sources: Any, question: str | None = None) -> list[Report]:
        """The checker's, then the stock model's: its likeliest label on the same evidence."""
        steps = list(self.own.steps(checked_response(response, sources, None, question)))
        checked = self.own.finish(steps)
        waiting = [n for n, step in enumerate(steps) if isinstance(step, Pending)]
        plain = list(checked)
        windows = [step.window for step in steps if isinstance(step, Pending)]
        for n, shares in zip(waiting, self.stock.probabilities(windows), strict=True):
            plain[n] = replace(plain[n], label=LABELS[shares.index(max(shares))], score=shares[0])
        return [Report.of(checked), Report.of(plain)]

    def sample(self, rows: list[Any], size: int) -> list[Any]:
        """A larger sample begins with the smaller one."""
        return Random(0).sample(rows, len(rows))[: self.limit or size]


def label_of(report: Report) -> str:
    labels = {sentence.label for sentence in report.sentences}
    if labels <= {"entailment", "no_claim"}:
        return "entailment"
    return "contradiction" if "contradiction" in labels else "neutral"


def three_way(golds: Sequence[str], reports: Sequence[Report]) -> Figures:
    pairs = list(zip(golds, map(label_of, reports), strict=True))
    return {
        "accuracy": 100 * fmean(gold == label for gold, label in pairs),
        "true_passed": 100 * fmean(own == gold for gold, own in pairs if gold == "entailment"),
        "others_not_passed": 100
        * fmean(own != "entailment" for gold, own in pairs if gold != "entailment"),
    }


def claims_against(judges: Judges, rows: list[Any], sources: Callable[[Any], Any]) -> Figures:
    own, plain = zip(*(judges.reports(row["claim"], sources(row)) for row in rows), strict=True)
    golds = [row["label"] for row in rows]
    return {"rows": len(rows), "check": three_way(golds, own), "stock": three_way(golds, plain)}


def handbook(judges: Judges) -> Figures:
    documents = read_documents(data(HANDBOOK) / "docs")
    rows = judges.sample(records(data(HANDBOOK) / "claims.jsonl"), 1_000)
    return claims_against(judges, rows, lambda _: documents)


def formats(judges: Judges) -> Figures:
    rows, figures = judges.sample(records(data(HANDBOOK) / "claims.jsonl"), 1_000), {}
    checker = Checker(judges.own.model, judges.own.finder)
    for form in ("html", "docx", "pdf"):
        with tempfile.TemporaryDirectory() as folder:
            documents = read_documents(render(data(HANDBOOK) / "docs", form, Path(folder)))
        reports = checker.check_many((row["claim"], documents) for row in rows)
        figures[form] = three_way([row["label"] for row in rows], list(reports))
    return figures


def renamed(rows: list[Any], text: str) -> Iterator[tuple[Any, str, str]]:
    """Each claim with a coined name for its longest noun phrase that `text` has, and the fact."""
    random, names = Random(0), dict[str, tuple[str, str]]()
    for row in rows:
        phrases = [
            p for found in _NOUN_PHRASE.findall(row["claim"]) for p in (found, *found.split())
        ]
        if known := [p for p in phrases if f" {p} " in text and search_terms(p.split()[-1])]:
            term = max(known, key=len)
            name = "".join(
                random.choice(part) for part in ["BDKTVZ", "aeiou", "lmnr", "bdkv", "aeo"]
            )
            name += random.choice(["x", "n", "th"])
            name, fact = names.setdefault(term, (name, random.choice(_GLOSSES).format(name, term)))
            yield row, re.sub(rf"\b{term}\b", name, row["claim"]), fact


def private_names(judges: Judges) -> Figures:
    documents = read_documents(data(HANDBOOK) / "docs")
    text = " ".join(" ".join(map(str, documents.values())).lower().split())
    shuffled = judges.sample(records(data(HANDBOOK) / "claims.jsonl"), 1_000)
    rows, claims, facts = zip(*list(renamed(shuffled, text))[:PRIVATE_CLAIMS], strict=True)

    def accuracy(texts: Sequence[str], kb: KnowledgeBase | None) -> float:
        reports = Checker(judges.own.model, FactFinder(kb)).check_many(
            (t, documents) for t in texts
        )
        return float(three_way([row["label"] for row in rows], list(reports))["accuracy"])

    with tempfile.TemporaryDirectory() as folder, KnowledgeBase(Path(folder, "kb.db")) as kb:
        for fact in facts:
            kb.add(fact)
        return {
            "rows": len(rows),
            "original": accuracy([row["claim"] for row in rows], None),
            "with_glossary": accuracy(claims, kb),
            "without_glossary": accuracy(claims, None),
        }


def two_way(rows: Sequence[tuple[bool, str, str, str | None]], judges: Judges) -> Figures:
    """A row is whether it is supported, a response, its source and its question."""
    reports = [judges.reports(*row[1:]) for row in rows]
    figures: Figures = {"rows": len(rows), "supported": sum(row[0] for row in rows)}
    for name, own in zip(("check", "stock"), zip(*reports, strict=True), strict=True):
        outcomes = [Outcome(row[0], r.supported, r.score) for row, r in zip(rows, own, strict=True)]
        report = support_report(outcomes)
        figures[name] = {
            key: report[key] for key in ("auroc", "balanced_accuracy", "supported_passed")
        }
    counts: dict[bool, list[float]] = {True: [], False: []}
    for (is_supported, _, source, _), (checked, _) in zip(rows, reports, strict=True):
        known = set(search_terms(source))
        new = (set(search_terms(sentence.text)) - known for sentence in checked.sentences)
        counts[is_supported].append(-max(map(len, new)))
    return {**figures, "word_count": {"auroc": auroc(counts[True], counts[False])}}


def answers(judges: Judges) -> Figures:
    """RAGTruth, on sources that nothing was fitted on, with as many bad answers as good."""
    rows, figures = ragtruth("measuring"), {}
    for task in TASKS:
        chosen = [
            (not bad, row["response"], row["source"], row["question"])
            for bad in (False, True)
            for row in judges.sample(
                [row for row in rows if (row["task"], row["hallucinated"]) == (task, bad)], 50
            )
        ]
        figures[task] = two_way(chosen, judges)
    figures["mean"] = {
        name: {
            key: fmean(figures[task][name][key] for task in TASKS) for key in figures["QA"][name]
        }
        for name in ("check", "stock", "word_count")
    }
    return figures


def contracts(judges: Judges) -> Figures:
    rows = judges.sample(records(data("documents/contractnli/dev.jsonl.gz")), 150)
    commonest = max(Counter(row["label"] for row in rows).values())
    figures = claims_against(judges, rows, lambda row: row["document"])
    return {**figures, "commonest_label": 100 * commonest / len(rows)}


def wice(judges: Judges) -> Figures:
    """A claim that is supported in part counts as unsupported."""
    rows = judges.sample(records(data("documents/wice/dev.jsonl.gz")), 80)
    return two_way(
        [(r["label"] == "supported", r["claim"], r["document"], None) for r in rows], judges
    )


PARTS = {
    "handbook": handbook,
    "formats": formats,
    "private_names": private_names,
    "ragtruth": answers,
    "contractnli": contracts,
    "wice": wice,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "parts", nargs="*", help=f"of {', '.join(PARTS)}; others keep their figures"
    )
    parser.add_argument("--model", default="nli")
    parser.add_argument("--limit", type=int, help="the size of each sample")
    arguments = parser.parse_args()
    own = remembering(Checker.load(arguments.model), arguments.model)
    judges = Judges(judge_of(own), judge_of(remembering(stock("base"), None)), arguments.limit)
    name = f"checking-{Path(arguments.model).name}"
    for part in arguments.parts or PARTS:
        path = RESULTS / f"{name}.json"
        figures = PARTS[part](judges)
        save(name, {**(json.loads(path.read_text()) if path.exists() else {}), part: figures})


if __name__ == "__main__":
    main()
