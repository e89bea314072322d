"""What the routes that take a file share."""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager

from factwise.errors import FactwiseError, file_error

_LONGEST_LABEL = 200
_LONGEST_NAME = 60


def label_of(name: str) -> str:
    """An upload's name is only a label."""
    return re.split(r"[/\\]", name)[-1][-_LONGEST_LABEL:] or "upload"


def file_name_of(name: str) -> str:
    """The label, fit to name a file in any file system."""
    return re.sub(r"[^\w .()-]", "_", label_of(name))[-_LONGEST_NAME:].strip(". ") or "upload"


@contextmanager
def blamed_on_file(label: str) -> Iterator[None]:
    """The libraries that parse files raise what they like at one that they did not expect."""
    try:
        yield
    except FactwiseError:
        raise
    except Exception as error:
        logging.getLogger(__name__).warning("reading %s raised %r", label, error)
        raise file_error(label, "cannot be read, and may be damaged; save it again") from error
