"""What counts as a usable text, and how long one may be."""

from factwise.errors import FactwiseError, excerpt
from factwise.text.tokens import has_token

MAX_DOCUMENT_CHARACTERS = 20_000_000
MAX_QUERY_CHARACTERS = 10_000
MAX_FACT_CHARACTERS = 2_000


def checked_text(value: object, name: str, limit: int) -> str:
    """Return `value` if it is a text that a model can read; else say what is wrong with `name`."""
    if value is None:
        raise FactwiseError(f"the {name} is missing")
    if not isinstance(value, str):
        raise FactwiseError(f"the {name} must be text, not {excerpt(value)}")
    if len(value) > limit:
        raise FactwiseError(
            f"the {name} has {len(value):,} characters and the limit is {limit:,}; split it"
        )
    if not has_token(value):
        raise FactwiseError(f"the {name} is empty")
    return value


def checked_query(value: object, name: str) -> str:
    """A hypothesis or a question. Padding does not count: one of SQuAD's has 25,000 spaces."""
    text = checked_text(value, name, MAX_DOCUMENT_CHARACTERS)
    checked_text(" ".join(text.split()), name, MAX_QUERY_CHARACTERS)
    return text


def checked_fact(value: object, name: str = "fact") -> str:
    """As `checked_text`, for text that is stored."""
    text = checked_text(value, name, MAX_FACT_CHARACTERS)
    if "\0" in text:
        raise FactwiseError(f"the {name} {excerpt(text)} holds a NUL character; take it out")
    try:
        text.encode()
    except UnicodeEncodeError:
        raise FactwiseError(f"the {name} {excerpt(text)} is not valid Unicode") from None
    return text
