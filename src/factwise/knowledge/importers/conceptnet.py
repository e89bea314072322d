"""The official ConceptNet dump: five tab-separated fields a line, and no header."""

import json
from collections.abc import Iterator

from factwise.errors import file_error
from factwise.files.lines import InputFile
from factwise.knowledge.importers import statements
from factwise.knowledge.importers.options import Options
from factwise.knowledge.records import Record, Skip
from factwise.knowledge.wording import triple_entry

_ENGLISH = "/c/en/"
_VERBOSITY = "/s/resource/verbosity"
# What ConceptNet 4 gathered came from volunteers, and each of them is a contributor of this kind.
_VOLUNTEER = "/s/contributor/omcs/"


def read_conceptnet(file: InputFile, options: Options) -> Iterator[Record]:
    for number, line in enumerate(file.lines(statements.MAX_STATEMENT_CHARACTERS), start=1):
        if not line.strip():
            continue
        try:
            yield _edge(*line.split("\t"))
        except (ValueError, TypeError, AttributeError, RecursionError):
            cause = "not a ConceptNet edge of five tab-separated fields; is the file cut off?"
            raise file_error(file.path, cause, row=number) from None


def _edge(_: str, relation: str, start: str, end: str, details: str) -> Record:
    if not details.rstrip().endswith("}"):
        raise ValueError
    if relation == "/r/ExternalURL":
        return Skip("external link")
    if not (start.startswith(_ENGLISH) and end.startswith(_ENGLISH)):
        return statements.NOT_ENGLISH
    if _is_noise(details):
        return Skip("from Verbosity, or from one contributor to ConceptNet 4")
    entry = triple_entry(_words(start), relation, _words(end))
    if not entry.triple or not all(entry.triple):
        return Skip("an empty term")
    return statements.storable(entry)


def _words(concept: str) -> str:
    """/c/en/ice_cream/n is "ice cream"."""
    return concept.split("/")[3].replace("_", " ")


def _is_noise(details: str) -> bool:
    """The paper's footnote 6. A merged edge names only one dataset, so its sources decide."""
    if _VERBOSITY not in details and _VOLUNTEER not in details:
        return False
    sources = json.loads(details).get("sources", [])
    contributors = {source["contributor"] for source in sources if "contributor" in source}
    if any(contributor.startswith(_VERBOSITY) for contributor in contributors):
        return True
    return len(contributors) == 1 and contributors.pop().startswith(_VOLUNTEER)
