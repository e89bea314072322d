"""XML, checked against limits before a library builds anything from it."""

from xml.parsers import expat

from factwise.errors import file_error
from factwise.files.lines import InputFile

MAX_DEPTH = 100
MAX_TEXT_CHARACTERS = 200_000
MAX_ENTITY_EXPANSION = 20
_EXPANDS = (
    f"its entities expand past the limit of {MAX_ENTITY_EXPANSION} times its size; remove them"
)


def checked_xml(file: InputFile, kind: str) -> bytes | str:
    """Bytes, since XML declares its own encoding, unless the user has named another.

    Entities are allowed, as ontologies use them for their namespaces. None is ever fetched.
    """
    is_named = file.encoding not in (None, "utf-8")
    content = file.text().lstrip() if is_named else file.content().lstrip(b" \t\r\n")
    parser = expat.ParserCreate()
    parser.buffer_text = True
    depth = run = expanded = 0

    def grow(size: int) -> None:
        nonlocal expanded
        if (expanded := expanded + size) > MAX_TEXT_CHARACTERS + MAX_ENTITY_EXPANSION * len(
            content
        ):
            raise file_error(file.path, _EXPANDS)

    def start(name: str, attributes: dict[str, str]) -> None:
        nonlocal depth, run
        depth, run = depth + 1, 0
        if depth > MAX_DEPTH:
            cause = f"nested past the limit of {MAX_DEPTH} levels; flatten it"
            raise file_error(file.path, cause, row=parser.CurrentLineNumber)
        grow(len(name) + sum(map(len, attributes.values())))

    def end(name: str) -> None:
        nonlocal depth, run
        depth, run = depth - 1, 0

    def text(data: str) -> None:
        nonlocal run
        if (run := run + len(data)) > MAX_TEXT_CHARACTERS:
            cause = f"a text expands past the limit of {MAX_TEXT_CHARACTERS:,} characters"
            raise file_error(file.path, f"{cause}; shorten it", row=parser.CurrentLineNumber)
        grow(len(data))

    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler = text
    try:
        parser.Parse(content, True)
    except expat.ExpatError as error:
        problem = expat.ErrorString(error.code)
        is_cut = problem.startswith(("no element", "unclosed"))
        remedy = "is the file cut off?" if is_cut else "correct it, or check its encoding"
        cause = f"not valid {kind} ({problem}); {remedy}"
        if "amplification" in cause:
            cause = _EXPANDS
        raise file_error(file.path, cause, row=error.lineno) from None
    except (LookupError, ValueError):
        cause = "declares an encoding that the parser lacks; name it with --encoding"
        raise file_error(file.path, cause, row=1) from None
    return content
