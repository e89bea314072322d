"""Pairs in which a property passes down a kind-of fact, among rules that do not apply."""

from random import Random

from factwise.training.synthetic.vocabulary import Vocabulary
from factwise.types import Pair


def inheritance_scene(vocabulary: Vocabulary, random: Random) -> list[Pair]:
    """What holds of a kind, or fails to, does so of its members and of nothing else."""
    member, kind, other, quality, spare = (
        vocabulary.real(random) if random.random() < 0.8 else vocabulary.word(random)
        for _ in range(5)
    )
    has, lacks = random.choice(
        [
            ("has a", "does not have a"),
            ("is part of a", "is not part of a"),
            ("can be", "cannot be"),
            ("is used for", "is never used for"),
            ("is capable of", "is not capable of"),
            ("contains", "contains no"),
            ("needs a", "needs no"),
        ]
    )
    rules = [f"A {kind} {has} {quality}.", f"A {other} {lacks} {quality}."]
    rules += random.sample(
        [
            f"A {member} {random.choice([has, lacks])} {spare}.",
            f"A {member} is not a {spare}.",
            f"A {spare} is a {kind}.",
        ],
        random.randint(0, 2),
    )
    premise, claim = " ".join(random.sample(rules, len(rules))), f"A {member} {has} {quality}."
    idle = random.choice(["near", "not", "older than"])
    told = {
        "entailment": f"A {member} is a {kind}.",
        "contradiction": f"A {member} is a {other}.",
        "neutral": f"A {member} is {idle} a {random.choice([kind, other])}.",
    }
    labels = list(told)[: random.choice([2, 2, 3])]
    return [Pair(premise, claim, (told[label],), label) for label in labels]
