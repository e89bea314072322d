"""Breaking NLI with and without a background, by what the background says of the swapped words."""

from collections import Counter, defaultdict
from statistics import fmean

from benchmarks.common import chosen_model, examples, save
from factwise.pipelines.runs import parts_of, predictor_for, results
from factwise.retrieval.finder import FactFinder
from factwise.text.terms import terms_in
from factwise.text.tokens import tokenize
from factwise.types import Pair


def link_of(pair: Pair, finder: FactFinder) -> str:
    texts = tokenize(pair.premise), tokenize(pair.hypothesis)
    first, second = (terms_in(text.words) for text in texts)
    facts = [
        link.fact.text
        for link in finder.find(*texts).links
        if {link.subject, link.object} <= first ^ second
    ]
    return (
        "opposite" if any(" opposite " in fact for fact in facts) else "other" if facts else "none"
    )


def main() -> None:
    name, _, predictor = chosen_model(__doc__)
    model, finder = parts_of(predictor)
    pairs = examples("nli/breaking_nli/test.jsonl.gz")
    groups = [f"{pair.label}, link: {link_of(pair, finder)}" for pair in pairs]
    result = {
        group: {"pairs": count} for group, count in Counter(["all"] * len(pairs) + groups).items()
    }
    for column, own in (("with", predictor), ("without", predictor_for(model, FactFinder()))):
        right = defaultdict(list)
        for group, (pair, verdict) in zip(groups, results(own, pairs), strict=True):
            for key in ("all", group):
                right[key].append(verdict.label == pair.label)
        for group, values in right.items():
            result[group][column] = 100 * fmean(values)
    save(f"breaking-{name}", result)


if __name__ == "__main__":
    main()
