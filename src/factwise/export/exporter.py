"""Exporting a backbone to ONNX with int8 weights. It is done once for each revision."""

import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import torch
from torch import Tensor

from factwise.errors import FactwiseError
from factwise.export.rewriting import quantise
from factwise.nn.pretrained.backbone import Backbone
from factwise.nn.pretrained.hub import load_backbone
from factwise.runtime.graphs import vocabulary
from factwise.runtime.graphs.backbone import announce
from factwise.runtime.graphs.exported import INPUTS
from factwise.runtime.session import Session
from factwise.types import Task

_OPSET = 20
_TOLERANCE = 1e-2


def export(name: str, revision: str, task: Task, folder: Path) -> None:
    backbone = load_backbone(name, revision, task, torch.device("cpu"))
    announce(name)
    vocabulary.save_subwords(backbone.subwords.tokenizer.to_str(), backbone.subwords.limit, folder)
    vocabulary.save_table([backbone.table.numpy()], tuple(backbone.table.shape), folder)
    with _quiet():
        for part, inputs in (("whole", 3), ("lower_half", 2)):
            path = folder / f"{part}.onnx"
            try:
                # The default attention exports with two more passes over its scores.
                getattr(backbone, part).model.set_attn_implementation("eager")
                _trace(backbone, getattr(backbone, part), inputs, path)
            except OSError:
                raise
            except Exception as error:  # Tracing fails in as many ways as there are models.
                raise FactwiseError(f"{name} cannot be exported to ONNX; use --exact") from error
            quantise(path)


def _trace(backbone: Backbone, module: torch.nn.Module, inputs: int, path: Path) -> None:
    names = list(INPUTS[:inputs])
    torch.onnx.export(
        module,
        _sample(backbone, [5, 2])[:inputs],
        path,
        input_names=names,
        output_names=["output"],
        dynamic_axes={name: {0: "texts", 1: "length"} for name in names},
        opset_version=_OPSET,
        dynamo=False,
    )
    # A trace can freeze a shape or a branch, so it must agree on an input unlike its own.
    other = _sample(backbone, [3, backbone.subwords.room // 2, 1])[:inputs]
    arrays = {name: own.numpy() for name, own in zip(names, other, strict=True)}
    found = torch.from_numpy(Session(path)(**arrays))
    torch.testing.assert_close(found[1], module(*other)[1], atol=_TOLERANCE, rtol=_TOLERANCE)


def _sample(backbone: Backbone, lengths: list[int]) -> tuple[Tensor, ...]:
    rows = len(backbone.table)
    texts = [[index * 37 % rows for index in range(1, length + 1)] for length in lengths]
    joined = [backbone.subwords.join(text, text) for text in texts]
    return *backbone.embedded([j.ids for j in joined]), backbone.padded([j.types for j in joined])


@contextmanager
def _quiet() -> Iterator[None]:
    """The tracer warns of things that a user can do nothing about."""
    disabled = logging.root.manager.disable
    logging.disable(logging.WARNING)
    try:
        with warnings.catch_warnings(action="ignore"), torch.no_grad():
            yield
    finally:
        logging.disable(disabled)
