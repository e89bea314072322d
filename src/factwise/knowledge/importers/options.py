"""What the user has said about a file."""

from collections.abc import Mapping
from dataclasses import dataclass

from factwise.knowledge.records import Survey


@dataclass(frozen=True, slots=True)
class Options:
    """`is_named`: the user gave the format, so the file is not refused for how it looks."""

    columns: Mapping[str, str]
    survey: Survey
    suffix: str
    is_named: bool
    broader_is_kind: bool
