"""Training settings, from a TOML file and from flags."""

import os
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from factwise.errors import FactwiseError, file_error, first_problem
from factwise.files.lines import read_text

Paths = Annotated[list[Path], BeforeValidator(lambda v: [v] if isinstance(v, str | Path) else v)]
Share = Annotated[float, Field(ge=0, le=1)]
Rate = Annotated[float, Field(ge=0, lt=1)]
Count = Annotated[int, Field(ge=1)]


class TrainingConfig(BaseModel):
    """Every field is also a flag of `factwise train`. Defaults are the paper's, but for width."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    train: Paths = Field(min_length=1, description="Labelled files to train on.")
    output: Path = Field(description="The model folder to write.")
    dev: Paths = Field([], description="Labelled files that pick the best checkpoint.")
    hold_out: Count = Field(
        1_000, description="Without dev files, hold out a tenth of the rows, up to this many."
    )
    limit: Count | None = Field(None, description="Train on a random sample of this many rows.")
    dev_limit: Count | None = Field(
        None, description="Check on a random sample of this many dev rows."
    )
    init: str | None = Field(
        None, description="Go on from this model, whose architecture then holds."
    )

    backbone: str | None = Field(
        None, description="Fit a refiner to this frozen model, from Hugging Face or a folder."
    )
    adapter: Annotated[int, Field(ge=1, le=1024)] | None = Field(
        None, description="Fit an adapter of this rank instead, which reads facts as evidence."
    )
    backbone_share: Share = Field(
        0.2, description="The share of teaching examples that also go through the backbone."
    )
    backbone_abstains: bool = Field(
        False, description="The backbone learned to give no answer, as on SQuAD 2.0."
    )
    teaching: Share = Field(
        0, description="Without a backbone, the share of examples that teach the use of facts."
    )

    task_model: Literal["esim", "bilstm"] = Field(
        "esim", description="The task model for entailment."
    )
    setup: Literal["plain", "reading", "knowledge"] = Field(
        "knowledge", description="What is read before the task model."
    )
    order: Literal["first-second", "second-first"] = Field(
        "first-second", description="The order of reading; first is the premise or passage."
    )
    width: Annotated[int, Field(ge=1, le=4096)] = Field(96, description="The paper's n.")
    layers: Annotated[int, Field(ge=1, le=8)] = Field(
        1, description="BiLSTM layers of the model for questions."
    )
    update_unread: bool = Field(True, description="Also gate the words that a step does not read.")
    case_feature: bool = Field(
        False, description="Tell the task model which words are capitalised."
    )
    vectors: str | None = Field(
        None, description="A GloVe text file, or 'shipped'. Without it, characters alone."
    )
    pca: Count | None = Field(None, description="Reduce the vectors to this many dimensions.")

    background: str = Field("wordnet", description="A knowledge base, 'wordnet' or 'none'.")
    background_facts: Annotated[int, Field(ge=0, le=1000)] = Field(20, description="The paper's k.")
    other_background: str | None = Field(
        None, description="A second background, read part of the time."
    )
    other_share: Share = Field(
        0.25, description="The share of examples that read the second background."
    )
    bare_share: Share = Field(0, description="The share of examples that read no background.")
    wrong_paragraphs: Rate = Field(
        0.1, description="The share of questions that get a wrong paragraph, to calibrate scores."
    )

    epochs: Annotated[float, Field(gt=0)] = Field(10, description="Passes over the data.")
    batch_size: Count | None = Field(
        None, description="Over all processes. Left out, 64 pairs or 16 questions."
    )
    optimizer: Literal["adam", "muon"] = Field(
        "adam", description="Muon leaves vectors and narrow matrices to Adam."
    )
    learning_rate: Annotated[float, Field(gt=0)] = Field(
        1e-3, description="The first, or the peak, rate."
    )
    weight_decay: Annotated[float, Field(ge=0)] = Field(0, description="Decoupled weight decay.")
    schedule: Literal["halve", "linear"] = Field(
        "halve", description="Halve when the dev score drops, or fall to zero."
    )
    check_every: Count | None = Field(
        None,
        description="Steps between dev checks. Left out, the paper's, or an epoch if that is less.",
    )
    dropout: Rate = Field(0.2, description="On word embeddings, with one mask for a batch.")
    inner_dropout: Rate = Field(0, description="On vectors and inside the task model.")
    precision: Literal["auto", "float32", "mixed"] = Field(
        "auto",
        description="Auto is mixed on a GPU. On a CPU, mixed uses bfloat16 or else some int8.",
    )
    seed: Annotated[int, Field(ge=0, lt=2**32)] = Field(
        0, description="Fixes the weights, the order and the sample."
    )
    device: str | None = Field(None, description="A torch device. Left out, a GPU if there is one.")


def read_training_config(path: Path | None, flags: Mapping[str, Any]) -> TrainingConfig:
    """Flags override the file. `$NAME` in the file's texts is that environment variable."""
    fields: dict[str, Any] = {}
    if path is not None:
        try:
            document = tomllib.loads(read_text(path))
        except tomllib.TOMLDecodeError as error:
            raise file_error(path, f"not valid TOML: {error}") from None
        named = {name.lower().replace("-", "_"): value for name, value in document.items()}
        fields = {
            name: _expanded(path, value) for name, value in named.items() if name not in flags
        }
    try:
        return TrainingConfig.model_validate({**fields, **flags})
    except ValidationError as error:
        place = f"{path}: " if path else ""
        raise FactwiseError(f"{place}{first_problem(error)}; see `factwise train --help`") from None


def _expanded(path: Path, value: object) -> object:
    if isinstance(value, list):
        return [_expanded(path, item) for item in value]
    if isinstance(value, str) and (value := os.path.expandvars(value)).startswith("$"):
        raise file_error(path, f"set the environment variable {value.partition('/')[0]}")
    return value
