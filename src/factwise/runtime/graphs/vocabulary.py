"""A backbone's tokenizer and embedding table, as the cache holds them."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer, models, pre_tokenizers, processors

from factwise.artifacts.checkpoint import Checkpoint
from factwise.files.json_files import read_json
from factwise.runtime.graphs import unigram
from factwise.runtime.subwords import Subwords

_TOKENIZER, _TABLE, _ABOUT = "tokenizer.json", "table.npy", "subwords.json"


def save_published_subwords(checkpoint: Checkpoint, longest: int, folder: Path) -> bool:
    """False if only transformers can put the tokenizer together."""
    path = checkpoint.file("tokenizer_config.json")
    settings = read_json(path) if path else {}
    # With the older files at hand, the network is not asked whether there is a newer one.
    older = checkpoint.file("merges.txt", download=False)
    if path := checkpoint.file(_TOKENIZER, download=not older):
        text = path.read_text(encoding="utf-8")
    elif checkpoint.config["model_type"] == "roberta":
        words, merges = checkpoint.file("vocab.json"), checkpoint.file("merges.txt")
        if not words or not merges:
            return False
        tokenizer = Tokenizer(models.BPE.from_file(str(words), str(merges)))
        spaced = settings.get("add_prefix_space", False)
        tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=spaced)
        end, start = ((marker, tokenizer.token_to_id(marker) or 0) for marker in ("</s>", "<s>"))
        tokenizer.post_processor = processors.RobertaProcessing(end, start, add_prefix_space=spaced)
        text = tokenizer.to_str()
    else:
        return False
    save_subwords(text, int(min(longest, settings.get("model_max_length", longest))), folder)
    return True


def save_subwords(tokenizer: str, limit: int, folder: Path) -> None:
    """`tokenizer` is its JSON."""
    about = json.loads(tokenizer)
    if unigram.is_plain_unigram(about):
        unigram.save_pieces(about, folder)
    else:
        (folder / _TOKENIZER).write_text(tokenizer, encoding="utf-8")
    model = about["model"]
    named = model["vocab"] if isinstance(model["vocab"], dict) else {}
    unknown = model.get("unk_id") or named.get("[UNK]") or named.get("<unk>") or 0
    (folder / _ABOUT).write_text(json.dumps({"limit": limit, "unknown": unknown}))


def load_subwords(folder: Path) -> Subwords:
    about = json.loads((folder / _ABOUT).read_text())
    if not unigram.has_pieces(folder):
        return Subwords(Tokenizer.from_file(str(folder / _TOKENIZER)), **about)
    quick = unigram.QuickUnigram(folder)
    return Subwords(quick.frame, **about, split=quick)


def save_table(parts: Iterable[NDArray[Any]], shape: tuple[int, ...], folder: Path) -> None:
    """`parts` are the table's rows, some at a time."""
    with (folder / _TABLE).open("wb") as file:
        header = {"descr": "<f2", "fortran_order": False, "shape": shape}
        np.lib.format.write_array_header_1_0(file, header)
        for rows in parts:
            file.write(rows.astype("<f2", copy=False).data)


def load_table(folder: Path) -> NDArray[np.float16]:
    """[vocabulary, size]. Only the rows that are used are read."""
    return np.asarray(np.load(folder / _TABLE, mmap_mode="r"))
