"""Loading a backbone with transformers, from Hugging Face or from a folder."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import torch
import transformers
from huggingface_hub import try_to_load_from_cache
from transformers.utils import logging

from factwise.artifacts.checkpoint import (
    LONGEST_INPUT,
    download_error,
    folder_revision,
    label_order,
)
from factwise.errors import FactwiseError
from factwise.nn.backbones import LowerHalf, Whole
from factwise.nn.deberta import fix_positions
from factwise.nn.pretrained.backbone import Backbone
from factwise.runtime.subwords import Subwords
from factwise.types import Task


def load_backbone(name: str, revision: str | None, task: Task, device: torch.device) -> Backbone:
    """Without a `revision`, the newest. A folder's revision is the hash of its weights."""
    tokenizer, model = _fetch(name, revision, task)
    if not hasattr(tokenizer, "backend_tokenizer"):
        raise FactwiseError(f"{name}: its tokenizer gives no offsets; choose another backbone")
    found = _revision_of(name, revision)
    if revision not in (None, found):
        raise FactwiseError(f"{name}: the backbone has changed since training; restore it")
    fix_positions(model.eval().requires_grad_(False))
    model.to(device)
    whole = Whole(
        model,
        label_order(name, model.config.id2label) if task == "nli" else [],
        takes_types=getattr(model.config, "type_vocab_size", 0) > 1,
    )
    limit = min(LONGEST_INPUT, tokenizer.model_max_length, _positions(model))
    return Backbone(
        found,
        Subwords(tokenizer.backend_tokenizer, limit, tokenizer.unk_token_id or 0),
        model.get_input_embeddings().weight.detach(),
        model.config.hidden_size,
        whole.eval(),
        LowerHalf(model).eval(),
    )


def _fetch(name: str, revision: str | None, task: Task) -> tuple[Any, Any]:
    is_folder = Path(name).is_dir()
    revision = None if is_folder else revision
    # What is cached needs no network and no progress bar.
    if revision and isinstance(try_to_load_from_cache(name, "config.json", revision=revision), str):
        with suppress(OSError, ValueError), _quiet(bars=False):
            return _read(name, task, revision=revision, local_files_only=True)
    try:
        with _quiet(bars=not is_folder):
            return _read(name, task, revision=revision)
    except FactwiseError:
        raise
    except Exception as error:  # The hub, its HTTP client and each model raise their own.
        if is_folder:
            cause = str(error).strip().partition("\n")[0][:160]
            raise FactwiseError(f"{name}: cannot be loaded as a backbone: {cause}") from error
        raise download_error(name, error, f"{task}-lite") from error


def _read(name: str, task: Task, **source: Any) -> tuple[Any, Any]:
    kind = "SequenceClassification" if task == "nli" else "QuestionAnswering"
    source["trust_remote_code"] = False
    config = transformers.AutoConfig.from_pretrained(name, **source)
    # The weights come last, so that a cache that has them has the rest.
    tokenizer = transformers.AutoTokenizer.from_pretrained(name, config=config, **source)
    model, report = getattr(transformers, f"AutoModelFor{kind}").from_pretrained(
        name,
        config=config,
        use_safetensors=True,
        dtype=torch.float32,
        output_loading_info=True,
        **source,
    )
    if report["missing_keys"]:
        raise FactwiseError(f"{name}: has no trained head for {kind}; choose a fine-tuned model")
    return tokenizer, model


def _revision_of(name: str, revision: str | None) -> str:
    if Path(name).is_dir():
        return folder_revision(Path(name))
    return Path(str(try_to_load_from_cache(name, "config.json", revision=revision))).parent.name


def _positions(model: Any) -> int:
    """RoBERTa numbers its positions from after the padding's."""
    table = getattr(getattr(model.base_model, "embeddings", None), "position_embeddings", None)
    padding = getattr(table, "padding_idx", None)
    count = getattr(model.config, "max_position_embeddings", LONGEST_INPUT)
    return int(count if padding is None else count - padding - 1)


@contextmanager
def _quiet(*, bars: bool) -> Iterator[None]:
    settings: Any = logging
    verbosity, had_bars = settings.get_verbosity(), settings.is_progress_bar_enabled()
    settings.set_verbosity_error()
    if had_bars and not bars:
        settings.disable_progress_bar()
    try:
        yield
    finally:
        settings.set_verbosity(verbosity)
        if had_bars and not bars:
            settings.enable_progress_bar()
