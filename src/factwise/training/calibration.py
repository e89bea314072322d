"""Setting where a backbone's answers, which it never learned to withhold, stop being believed."""

from collections.abc import Sequence
from random import Random

import torch
from torch.nn import functional

from factwise.nn.pretrained.model import PretrainedModel
from factwise.runtime.model import ModelInput
from factwise.text.tokens import tokenize
from factwise.training.passages import supervise
from factwise.types import Question

_QUESTIONS = 150
_CANDIDATES = 500


def calibrate(model: PretrainedModel, questions: Sequence[Question]) -> None:
    """Choose the "no answer" logit that best tells a question's passage from another's."""
    sample = Random(0).sample(questions, min(len(questions), _QUESTIONS))
    cases = [own for question in sample if (own := supervise(question, tokenize)).spans]
    passages = [case.passages[case.spans[0][0]] for case in cases]
    inputs, is_own = [], []
    for number, case in enumerate(cases):
        for passage in {id(own): own for own in (passages[number], passages[number - 1])}.values():
            if model.fits(passage, case.question):
                inputs.append(ModelInput(passage, case.question))
                is_own.append(float(passage.text == passages[number].text))
    if len(set(is_own)) < 2:
        return
    totals = torch.stack([logits.logsumexp(dim=0).sum() for logits in model.infer(inputs)])
    levels = torch.linspace(float(totals.min()), float(totals.max()), _CANDIDATES)
    losses = functional.binary_cross_entropy_with_logits(
        totals - levels[:, None], torch.tensor(is_own).expand(_CANDIDATES, -1), reduction="none"
    )  # [levels, inputs]
    level = model.config.no_answer + float(levels[losses.sum(dim=1).argmin()])
    model.config = model.config.model_copy(update={"no_answer": round(level, 2), "abstains": True})
