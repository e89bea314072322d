"""What a model folder's `config.json` says, for each kind of model."""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt, PositiveInt

from factwise.types import Task

Step = Literal["first", "second", "background", "user"]
"""What a step reads: the premise or passage, the hypothesis or question, or a kind of fact."""

TaskModel = Literal["esim", "bilstm", "spans"]


@dataclass(frozen=True, kw_only=True)
class NetworkConfig:
    task_model: TaskModel
    width: int
    vector_size: int
    steps: tuple[Step, ...]
    update_unread: bool = True
    layers: int = 1
    lemma_feature: bool = False
    case_feature: bool = False
    dropout: float = 0.2
    inner_dropout: float = 0.0


class ModelConfig(BaseModel):
    """`background` is the default background, and `abstains` says "no answer" was trained."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    task: Task
    background: str
    background_facts: NonNegativeInt
    abstains: bool = False

    def stored(self) -> dict[str, object]:
        """What `config.json` holds, in the oldest format that can say it."""
        return {"format_version": 1, **self.model_dump(mode="json")}


class LiteConfig(ModelConfig):
    kind: Literal["lite"] = "lite"
    network: NetworkConfig


class PretrainedConfig(ModelConfig):
    """`no_answer` is the span logit at which an answer is as likely as none.

    With `first_token_abstains`, the backbone points at its first token to give no answer, as those
    trained on SQuAD 2.0 do, and span logits count from that token's.
    """

    kind: Literal["pretrained"] = "pretrained"
    backbone: str
    revision: Annotated[str, Field(pattern=r"^[0-9a-f]{40}$")]
    width: Annotated[PositiveInt, Field(multiple_of=2)]
    dropout: Annotated[float, Field(ge=0, lt=1)] = 0
    no_answer: Annotated[float, Field(allow_inf_nan=False)] = 0
    first_token_abstains: bool = False

    def stored(self) -> dict[str, object]:
        fields = super().stored()
        if self.first_token_abstains:
            return {**fields, "format_version": 2}
        del fields["first_token_abstains"]
        return fields


class EvidenceConfig(ModelConfig):
    """A backbone that reads facts after the premise, with an adapter unless `rank` is 0.

    `refiner` names a shipped model whose reader tells which terms are other names, and `first`
    one that judges pairs without facts, and is believed where it is `first_sure` or more sure.
    """

    kind: Literal["evidence"] = "evidence"
    task: Literal["nli"] = "nli"
    backbone: str
    revision: Annotated[str, Field(pattern=r"^[0-9a-f]{40}$")]
    rank: Annotated[int, Field(ge=0, le=1024)]
    temperature: Annotated[float, Field(gt=0, allow_inf_nan=False)] = 1
    refiner: str | None = None
    first: str | None = None
    first_sure: Annotated[float, Field(ge=0, le=1)] = 1

    def stored(self) -> dict[str, object]:
        return {**super().stored(), "format_version": 2}


AnyConfig = LiteConfig | PretrainedConfig | EvidenceConfig
