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
from factwise.runtime.subwords import Subwords

_TOKENIZER, _TABLE, _ABOUT = "tokenizer.json", "table.npy", "subwords.json"


def published_subwords(checkpoint: Checkpoint, longest: int) -> Subwords | None:
    """None if only transformers can put the tokenizer together."""
    path = checkpoint.file("tokenizer_config.json")
    settings = read_json(path) if path else {}
    # With the older files at hand, the network is not asked whether there is a newer one.
    older = checkpoint.file("merges.txt", download=False)
    if path := checkpoint.file(_TOKENIZER, download=not older):
        tokenizer = Tokenizer.from_file(str(path))
    elif checkpoint.config["model_type"] == "roberta":
        words, merges = checkpoint.file("vocab.json"), checkpoint.file("merges.txt")
        if not words or not merges:
            return None
        tokenizer = Tokenizer(models.BPE.from_file(str(words), str(merges)))
        spaced = settings.get("add_prefix_space", False)
        tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=spaced)
        markers = [(marker, tokenizer.token_to_id(marker)) for marker in ("</s>", "<s>")]
        tokenizer.post_processor = processors.RobertaProcessing(*markers, add_prefix_space=spaced)
    else:
        return None
    unknown = tokenizer.token_to_id("[UNK]") or tokenizer.token_to_id("<unk>") or 0
    return Subwords(
        tokenizer, int(min(longest, settings.get("model_max_length", longest))), unknown
    )


def save_subwords(subwords: Subwords, folder: Path) -> None:
    subwords.tokenizer.save(str(folder / _TOKENIZER), pretty=False)
    (folder / _ABOUT).write_text(json.dumps({"limit": subwords.limit, "unknown": subwords.unknown}))


def load_subwords(folder: Path) -> Subwords:
    about = json.loads((folder / _ABOUT).read_text())
    return Subwords(Tokenizer.from_buffer((folder / _TOKENIZER).read_bytes()), **about)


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
