"""The bodies of requests, which also make the OpenAPI description."""

from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field

MAX_BATCH_ROWS = 1_000
MAX_MARGIN = 2_000
MAX_UPLOADS = 1_000

Id = str | int | Annotated[float, Field(allow_inf_nan=False)] | None
Threshold = Annotated[float, Field(ge=0, le=1, allow_inf_nan=False)] | None

FILE_BODY = {
    "requestBody": {
        "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}
    }
}


class Body(BaseModel):
    model_config = ConfigDict(strict=True)


class SourceChoice(Body):
    sources: Any = Field(
        None,
        description="A text, a list of texts, or an object from name to text. Never a path.",
        json_schema_extra={
            "anyOf": [
                {"type": "string"},
                {"type": "array", "items": {"type": "string"}},
                {"type": "object", "additionalProperties": {"type": "string"}},
                {"type": "null"},
            ]
        },
    )
    uploads: list[str] | None = Field(
        None, max_length=MAX_UPLOADS, description="Ids from `POST /v1/uploads`."
    )
    served: bool | None = Field(
        None,
        description="Whether to read the server's `--source`. Left out, if nothing else is given.",
    )


class Row(SourceChoice):
    facts: list[str] | None = Field(None, description="Facts for this row alone.")
    id: Id = Field(None, description="Passed through to the result.")


class PairRow(Row):
    premise: str | None = Field(None, description="Left out, the sources are read.")
    hypothesis: str


class QuestionRow(Row):
    question: str
    context: str | None = Field(None, description="Left out, the sources are read.")


class ResponseRow(Row):
    response: str
    question: str | None = Field(None, description="What the response answers.")
    threshold: Threshold = Field(None, description="The least score of a supported sentence.")


class _Explainable(Body):
    explain: bool = Field(False, description="Give each fact's effect on the result.")


class _Quotable(_Explainable):
    margin: int = Field(
        0,
        ge=0,
        le=MAX_MARGIN,
        description="Give so many characters `before` and `after` each place in a source.",
    )


class PairRequest(PairRow, _Explainable):
    pass


class QuestionRequest(QuestionRow, _Quotable):
    pass


class ResponseRequest(ResponseRow, _Quotable):
    pass


class BatchRequest(SourceChoice, _Explainable):
    """Its sources are for the rows that name none."""

    rows: list[Any]
    facts: list[str] | None = Field(None, description="Facts for every row, beside its own.")


def _rows(kind: type[Row]) -> Any:
    """Described as rows of this kind, and checked later, so that a bad one fails alone."""
    items = kind.model_json_schema()
    return Field(json_schema_extra={"items": items, "maxItems": MAX_BATCH_ROWS})


class PairBatchRequest(BatchRequest):
    rows: list[Any] = _rows(PairRow)


class QuestionBatchRequest(BatchRequest):
    rows: list[Any] = _rows(QuestionRow)


class ResponseBatchRequest(BatchRequest):
    rows: list[Any] = _rows(ResponseRow)
    threshold: Threshold = Field(None, description="For the rows that give none.")


class FactRequest(Body):
    text: str


class HideRequest(FactRequest):
    hidden: bool = Field(True, description="False lets the fact be read again.")


class SourceRequest(Body):
    name: str


class DismissRequest(Body):
    key: str = Field(description="The `key` of a suggestion or a conflict.")
    dismissed: bool = Field(True, description="False lists it again.")
