"""What a relation between two terms makes of a pair's label."""

from factwise.training.synthetic.examples import Role, Shift

ENTAILMENT, NEUTRAL, CONTRADICTION = "entailment", "neutral", "contradiction"
ROLES: tuple[Role, ...] = ("same", "narrower", "broader", "opposite")
CONVERSE: dict[Role, Role] = {
    "same": "same",
    "narrower": "broader",
    "broader": "narrower",
    "opposite": "opposite",
}

# By whether the premise and the hypothesis deny their sentence; in the order of `ROLES`.
_LABELS = {
    (False, False): (ENTAILMENT, ENTAILMENT, NEUTRAL, CONTRADICTION),
    (True, True): (ENTAILMENT, NEUTRAL, ENTAILMENT, NEUTRAL),
    (False, True): (CONTRADICTION, CONTRADICTION, NEUTRAL, ENTAILMENT),
    (True, False): (CONTRADICTION, NEUTRAL, CONTRADICTION, NEUTRAL),
}


def label_of_swap(role: Role, downward: tuple[bool, bool]) -> str:
    """For two sentences that differ in one term, given what the premise's is to the other."""
    return _LABELS[downward][ROLES.index(role)]


def shift_of_swap(role: Role, downward: tuple[bool, bool]) -> Shift:
    label = label_of_swap(role, downward)
    if label == label_of_swap("same", downward):
        return "keeps"
    return "weakens" if label == NEUTRAL else "flips"


def label_with_rest(role: Role, rest: str) -> str | None:
    """The same, for a pair whose label is `rest` with equal terms. `None` is unclear."""
    if rest == ENTAILMENT:
        return label_of_swap(role, (False, False))
    if role == "opposite":
        return CONTRADICTION if rest == CONTRADICTION else None
    return None if (role, rest) == ("broader", CONTRADICTION) else rest


def steps_to(role: Role) -> list[tuple[Role, Role]]:
    """The chains of two relations, from x to y and from y to z, that make x this to z."""
    chains: list[tuple[Role, Role]] = [("same", role), (role, "same")]
    if role in ("narrower", "broader"):
        chains += [(role, role), (role, role)]
    return chains
