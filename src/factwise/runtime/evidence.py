"""A transformer's input when it reads facts as evidence: premise, facts, comparisons; claim."""

from collections import Counter
from collections.abc import Sequence

from factwise.runtime.model import ModelInput
from factwise.runtime.subwords import Joined, Subwords
from factwise.text.comparisons import comparisons
from factwise.text.terms import STOP_WORDS, content_lemmas
from factwise.text.tokens import Tokens, tokenize, words_of

MOST_FACTS_READ = 16
# A premise is cut so that this share of the input is left for facts.
_FACTS_SHARE = 0.25


def evidence_input(subwords: Subwords, model_input: ModelInput) -> Joined:
    premise, claim = model_input.first.covered(), model_input.second.covered()
    facts = [*model_input.user, *model_input.background]
    second = subwords.of(model_input.second).ids
    if not facts:
        return subwords.join(subwords.of(model_input.first).ids, second)
    first = _ids(subwords, " ".join(map(_closed, [premise, *facts])))
    for sentence in comparisons(premise, claim, facts):
        if len(first) + len(own := _ids(subwords, sentence)) + len(second) <= subwords.room:
            first = first + own
    return subwords.join(first[: subwords.room - len(second)], second)


def leaves_room(subwords: Subwords, first: Tokens, second: Tokens) -> bool:
    return subwords.count(first) + subwords.count(second) <= subwords.room * (1 - _FACTS_SHARE)


def facts_that_fit(
    subwords: Subwords, first: Tokens, second: Tokens, facts: Sequence[str]
) -> list[str]:
    """In their order. If not all fit, those that share the rarest words with the texts."""
    room = subwords.room - subwords.count(first) - subwords.count(second) - 1
    # No text has more subwords than bytes, but for a mark at its start.
    if len(facts) <= MOST_FACTS_READ and sum(len(f.encode()) + 2 for f in facts) <= room:
        return list(facts)
    kept: set[str] = set()
    for fact in _by_relevance(facts, [*first.words, *second.words]):
        if len(kept) == MOST_FACTS_READ:
            break
        if (size := len(_ids(subwords, _closed(fact)))) <= room:
            kept.add(fact)
            room -= size
    return [fact for fact in facts if fact in kept]


def _by_relevance(facts: Sequence[str], words: Sequence[str]) -> list[str]:
    """A fact that shares a rare word with a relevant fact is half as relevant, for chains."""
    lemmas = {fact: set(content_lemmas(words_of(fact))) - STOP_WORDS for fact in facts}
    holders = Counter(lemma for own in lemmas.values() for lemma in own)
    weights = dict.fromkeys(content_lemmas(words), 1.0)
    for share in (0.5, 0.25):
        reached = [
            own for own in lemmas.values() if any(holders[w] < 4 for w in own & weights.keys())
        ]
        weights = {lemma: share for own in reached for lemma in own} | weights
    return sorted(
        facts, key=lambda f: -sum(weights.get(w, 0) / holders[w] for w in sorted(lemmas[f]))
    )


def _closed(text: str) -> str:
    """With a full stop, so that a note does not run into the next."""
    text = " ".join(text.split())
    return text if text.rstrip("\"'”’)").endswith((".", "!", "?")) else f"{text}."


def _ids(subwords: Subwords, text: str) -> list[int]:
    return subwords.of(tokenize(text), spaced=True).ids
