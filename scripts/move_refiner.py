"""Put a trained refiner for questions in front of another backbone, to train on from there.

    python scripts/move_refiner.py MODEL BACKBONE SQUAD_TRAIN OUTPUT

The reader meets a backbone through two linear maps: one of its embeddings, and one of its middle
states. Ridge regression finds the maps that give the reader, from the new backbone, what it got
from the old. That takes a minute and saves most of the training.
"""

import argparse
import json
from collections.abc import Sequence
from pathlib import Path
from random import Random

import numpy as np
import torch
from huggingface_hub import snapshot_download
from safetensors.torch import load_file, save_file
from torch import Tensor
from torch.nn import functional

from factwise.artifacts.config import PretrainedConfig
from factwise.artifacts.folder import CONFIG_FILE, WEIGHTS_FILE, find_model, read_config
from factwise.evaluation.readers.question_files import read_questions
from factwise.files.atomic import atomic_path
from factwise.runtime.graphs import Backbone, open_transformer
from factwise.text.tokens import Tokens, tokenize
from factwise.training.synthetic.questions import QuestionGenerator
from factwise.types import Question

EXAMPLES = 600
RIDGE = 0.03
_BATCH = 32


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("backbone", help="One that was trained on SQuAD 2.0.")
    parser.add_argument("questions", type=Path)
    parser.add_argument("output", type=Path)
    arguments = parser.parse_args()

    folder = find_model(arguments.model)
    old = read_config(folder)
    assert isinstance(old, PretrainedConfig)
    revision = Path(snapshot_download(arguments.backbone, allow_patterns="config.json")).name
    changes = {"backbone": arguments.backbone, "revision": revision, "no_answer": 0}
    new = old.model_copy(update={**changes, "abstains": True, "first_token_abstains": True})
    backbones = [open_transformer(own.backbone, own.revision, "qa") for own in (old, new)]

    questions = [q for q in read_questions(arguments.questions) if isinstance(q, Question)]
    generator, random = QuestionGenerator([q for q in questions if q.span]), Random(0)
    examples = [generator.example(random) for _ in range(EXAMPLES)]
    facts = [tokenize(fact) for example in examples for fact in example.facts]
    texts = facts + [tokenize(text) for example in examples for text in example.texts]

    weights = load_file(folder / WEIGHTS_FILE)
    for name, inputs in [
        ("reader.embeddings.weight", [_words(own, texts, states=False) for own in backbones]),
        ("reader.states.weight", [_words(own, facts, states=True) for own in backbones]),
    ]:
        weights[name] = _regressed(inputs[1], inputs[0] @ weights[name].T)
    with atomic_path(arguments.output) as draft:
        draft.mkdir()
        (draft / CONFIG_FILE).write_text(json.dumps(new.stored()))
        save_file(weights, draft / WEIGHTS_FILE)


def _words(backbone: Backbone, texts: Sequence[Tokens], *, states: bool) -> Tensor:
    """[words of all texts, size]: embeddings or middle states, normalised as the reader does."""
    means = []
    for start in range(0, len(texts), _BATCH):
        pieces = [backbone.subwords.of(text, spaced=True) for text in texts[start : start + _BATCH]]
        joined = [backbone.subwords.join(own.ids) for own in pieces]
        rows = [backbone.embedded(own.ids) for own in joined]
        for own, values in zip(pieces, backbone.lower_half(rows) if states else rows, strict=True):
            values = values[joined[0].starts[0] :]
            means += [values[a:b].mean(axis=0) for a, b in zip(own.firsts, own.stops, strict=True)]
    vectors = torch.from_numpy(np.stack(means))
    return functional.layer_norm(vectors, vectors.shape[1:])


def _regressed(inputs: Tensor, targets: Tensor) -> Tensor:
    """[words, size] and [words, width] -> [width, size]."""
    products = (inputs.T @ inputs).double() / len(inputs)
    # The median, as a few of RoBERTa's dimensions hold most of the variance.
    products += RIDGE * products.diagonal().median() * torch.eye(len(products))
    weight = torch.linalg.solve(products, (inputs.T @ targets).double() / len(inputs)).float()
    left = (inputs @ weight - targets).var(dim=0).sum() / targets.var(dim=0).sum()
    print(f"{len(inputs):,} words; {1 - left:.0%} of the variance explained")
    return weight.T.contiguous()


if __name__ == "__main__":
    main()
