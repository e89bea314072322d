"""The models that users would pick instead, used as their own documentation shows."""

from collections.abc import Sequence
from typing import Any

import torch

_BATCH, _LONGEST_ANSWER = 32, 30


class PairPeer:
    """Given its rows sorted by length, which only makes it faster."""

    def __init__(self, name: str, revision: str) -> None:
        from sentence_transformers import CrossEncoder

        self._model = CrossEncoder(name, revision=revision).float()

    def __call__(self, rows: Sequence[dict[str, Any]]) -> list[str]:
        order = sorted(
            range(len(rows)), key=lambda i: len(rows[i]["premise"] + rows[i]["hypothesis"])
        )
        pairs = [(rows[i]["premise"], rows[i]["hypothesis"]) for i in order]
        best = self._model.predict(pairs, batch_size=_BATCH).argmax(axis=1).tolist()
        return [
            self._model.config.id2label[label] for _, label in sorted(zip(order, best, strict=True))
        ]


class QuestionPeer:
    """Also sorted by length."""

    def __init__(self, name: str, revision: str) -> None:
        from transformers import AutoModelForQuestionAnswering, AutoTokenizer

        self._tokenizer = AutoTokenizer.from_pretrained(name, revision=revision)
        self._model = AutoModelForQuestionAnswering.from_pretrained(name, revision=revision)

    def __call__(self, rows: Sequence[dict[str, Any]]) -> list[str]:
        order = sorted(
            range(len(rows)), key=lambda i: len(rows[i]["context"] + rows[i]["question"])
        )
        answers = {}
        for start in range(0, len(order), _BATCH // 4):
            batch = order[start : start + _BATCH // 4]
            answers.update(zip(batch, self._answers([rows[i] for i in batch]), strict=True))
        return [answers[i] for i in range(len(rows))]

    @torch.inference_mode()
    def _answers(self, rows: list[dict[str, Any]]) -> list[str]:
        texts = [[row[name] for row in rows] for name in ("question", "context")]
        inputs = self._tokenizer(
            *texts, padding=True, truncation="only_second", return_tensors="pt"
        )
        output = self._model(inputs["input_ids"], inputs["attention_mask"])
        answers = []
        for row, encoding, starts, ends in zip(
            rows, inputs.encodings, output.start_logits, output.end_logits, strict=True
        ):
            inside = torch.tensor([text == 1 for text in encoding.sequence_ids])
            allowed = (inside[:, None] & inside).triu().tril(_LONGEST_ANSWER - 1)
            spans = (starts[:, None] + ends).masked_fill(~allowed, -torch.inf)
            first, last = divmod(int(spans.argmax()), len(inside))
            answers.append(row["context"][encoding.offsets[first][0] : encoding.offsets[last][1]])
        return answers
