"""The official ConceptNet dump: five tab-separated fields a line, and no header."""

import json
from collections.abc import Iterator
from pathlib import Path

from factwise.errors import file_error
from factwise.files.lines import read_lines
from factwise.knowledge.records import Record, Skip
from factwise.knowledge.wording import triple_entry
from factwise.text.checks import MAX_FACT_CHARACTERS

_ENGLISH = "/c/en/"
_VERBOSITY = "/s/resource/verbosity"
# What ConceptNet 4 gathered came from volunteers, and each of them is a contributor of this kind.
_VOLUNTEER = "/s/contributor/omcs/"


def read_conceptnet(path: Path) -> Iterator[Record]:
    for number, line in enumerate(read_lines(path), start=1):
        if not line.strip():
            continue
        try:
            yield _edge(*line.split("\t"))
        except (ValueError, TypeError, AttributeError, RecursionError):
            cause = "not a ConceptNet edge of five tab-separated fields; is the file cut off?"
            raise file_error(path, cause, row=number) from None


def _edge(_: str, relation: str, start: str, end: str, details: str) -> Record:
    if not details.rstrip().endswith("}"):
        raise ValueError
    if relation == "/r/ExternalURL":
        return Skip("external link")
    if not (start.startswith(_ENGLISH) and end.startswith(_ENGLISH)):
        return Skip("not English")
    if _is_noise(details):
        return Skip("one contributor to ConceptNet 4 or Verbosity")
    entry = triple_entry(_words(start), relation, _words(end))
    if not entry.triple or not all(entry.triple):
        return Skip("an empty term")
    return entry if len(entry.text) <= MAX_FACT_CHARACTERS else Skip("too long")


def _words(concept: str) -> str:
    """/c/en/ice_cream/n is "ice cream"."""
    return concept.split("/")[3].replace("_", " ")


def _is_noise(details: str) -> bool:
    """The paper's footnote 6."""
    if _VERBOSITY not in details and _VOLUNTEER not in details:
        return False
    sources = json.loads(details).get("sources", [])
    contributors = {source["contributor"] for source in sources if "contributor" in source}
    return len(contributors) == 1 and contributors.pop().startswith((_VERBOSITY, _VOLUNTEER))
