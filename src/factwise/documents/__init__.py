"""Files and texts to blocks, each with its context and its place."""

from factwise.documents.blocks import Block, Documents, ParsedDocument
from factwise.documents.cache import read_document
from factwise.documents.folders import Progress, read_documents
from factwise.documents.formats import parse_text

__all__ = [
    "Block",
    "Documents",
    "ParsedDocument",
    "Progress",
    "parse_text",
    "read_document",
    "read_documents",
]
