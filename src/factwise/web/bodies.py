"""The bodies of requests and replies, which also make the OpenAPI description."""

from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field

from factwise.pipelines.inputs import checked_pair, checked_question
from factwise.types import Pair, Question

MAX_BATCH_ROWS = 1_000

Id = str | int | Annotated[float, Field(allow_inf_nan=False)] | None


class _Body(BaseModel):
    model_config = ConfigDict(strict=True)


class _Row(_Body):
    facts: list[str] | None = Field(None, description="Facts for this row alone.")
    id: Id = Field(None, description="Passed through to the result.")


class PairRow(_Row):
    premise: str
    hypothesis: str

    def checked(self) -> Pair:
        return checked_pair(self.premise, self.hypothesis, self.facts)


class QuestionRow(_Row):
    question: str
    context: str

    def checked(self) -> Question:
        return checked_question(self.question, self.context, self.facts)


class _Explainable(_Body):
    explain: bool = Field(False, description="Give each fact's effect on the result.")


class PairRequest(PairRow, _Explainable):
    pass


class QuestionRequest(QuestionRow, _Explainable):
    pass


class BatchRequest(_Explainable):
    rows: list[Any] = Field(description=f"Up to {MAX_BATCH_ROWS:,} bodies of the route for one.")


class FactRequest(_Body):
    text: str


class HideRequest(FactRequest):
    hidden: bool = Field(True, description="False lets the fact be read again.")


class Refusal(BaseModel):
    error: str
