"""Transformers as ONNX graphs with int8 weights, built without torch and kept in the cache."""

from pathlib import Path

from factwise.artifacts.checkpoint import Checkpoint
from factwise.runtime.graphs.backbone import Backbone, BuiltBackbone, UnknownFamilyError
from factwise.runtime.transformer import Head

__all__ = ["Backbone", "UnknownFamilyError", "open_transformer"]


def open_transformer(
    name: str, revision: str, head: Head, *, adapter: Path | None = None
) -> Backbone:
    """`name` is a repository of Hugging Face or a folder.

    `adapter` is a safetensors file. Each `MODULE.up @ MODULE.down` in it is added to that module's
    weight, except where DeBERTa projects its relative positions.
    """
    instead = "" if head == "score" else f"{head}-lite"
    return BuiltBackbone(Checkpoint(name, revision, instead), head, adapter)
