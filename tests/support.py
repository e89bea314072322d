"""Small data and tiny models, built in memory."""

import json
import sys
from itertools import product

import numpy as np
import torch

from factwise.artifacts.config import LiteConfig, NetworkConfig
from factwise.artifacts.vectors import VectorTable
from factwise.nn.lite.model import LiteModel
from factwise.runtime.model import ModelInput
from factwise.text.tokens import tokenize

FACTWISE = [sys.executable, "-m", "factwise"]
ALL_STEPS = ("first", "second", "background", "user")
ANIMALS = ["cat", "dog", "horse", "goat", "duck"]
PLACES = ["garden", "barn", "kitchen", "field"]
CLAIMS = {"entailment": "sleeps", "neutral": "dreams", "contradiction": "runs"}

PAIRS = [
    {"premise": f"The {a} sleeps in the {p}.", "hypothesis": f"The {a} {verb}.", "label": label}
    for a, p, (label, verb) in product(ANIMALS, PLACES, CLAIMS.items())
]
QUESTIONS = [
    {
        "id": f"{a}-{p}",
        "context": f"The {a} sleeps in the {p} at night.",
        "question": f"Where does the {a} sleep?",
        "answer": p,
    }
    for a, p in product(ANIMALS, PLACES)
]


def write_rows(path, rows):
    path.write_text("".join(f"{json.dumps(row)}\n" for row in rows))
    return path


def reading(first, second, background=(), user=()):
    return ModelInput(tokenize(first), tokenize(second), background, user)


def tiny_lite(task_model="esim", steps=ALL_STEPS, **settings):
    torch.manual_seed(0)
    words = ANIMALS + PLACES
    values = np.random.default_rng(0).normal(size=(len(words), 6)).astype(np.float32)
    network = NetworkConfig(task_model=task_model, width=8, vector_size=6, steps=steps, **settings)
    task = "qa" if task_model == "spans" else "nli"
    config = LiteConfig(task=task, background="none", background_facts=20, network=network)
    model = LiteModel(config, VectorTable.quantise(words, values))
    model.network.eval()
    return model


def write_backbone(folder, family, task, labels=("CONTRADICTION", "Entailment", "neutral")):
    """A random two-layer transformer that reads at most 64 subwords."""
    import transformers
    from tokenizers import Tokenizer, decoders, models, pre_tokenizers, processors, trainers

    specials = ["[CLS]", "[PAD]", "[SEP]", "[UNK]"]
    tokenizer = Tokenizer(models.BPE(unk_token="[UNK]"))
    if family == "Roberta":
        tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
        tokenizer.decoder = decoders.ByteLevel()
        tokenizer.post_processor = processors.RobertaProcessing(("[SEP]", 2), ("[CLS]", 0))
    else:
        tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
        tokenizer.post_processor = processors.BertProcessing(("[SEP]", 2), ("[CLS]", 0))
    trainer = trainers.BpeTrainer(
        special_tokens=specials,
        initial_alphabet=list(map(chr, range(33, 127))),
        show_progress=False,
    )
    tokenizer.train_from_iterator(
        [text for row in PAIRS + QUESTIONS for text in row.values()], trainer
    )
    transformers.PreTrainedTokenizerFast(
        tokenizer_object=tokenizer,
        **dict(zip(("cls_token", "pad_token", "sep_token", "unk_token"), specials, strict=True)),
    ).save_pretrained(folder)

    own = {
        "Bert": {"max_position_embeddings": 64},
        "Electra": {"max_position_embeddings": 64, "embedding_size": 16},
        "Roberta": {"max_position_embeddings": 66, "type_vocab_size": 1},
        "DebertaV2": {
            "max_position_embeddings": 64,
            "relative_attention": True,
            "position_buckets": 16,
            "pos_att_type": ["p2c", "c2p"],
            "share_att_key": True,
            "norm_rel_ebd": "layer_norm",
            "position_biased_input": False,
            "pooler_hidden_size": 32,
        },
    }[family]
    config = getattr(transformers, f"{family}Config")(
        vocab_size=tokenizer.get_vocab_size(),
        hidden_size=32,
        intermediate_size=64,
        num_hidden_layers=2,
        num_attention_heads=4,
        initializer_range=0.2,
        pad_token_id=1,
        **own,
        **({"id2label": dict(enumerate(labels))} if task == "nli" else {}),
    )
    torch.manual_seed(0)
    head = "SequenceClassification" if task == "nli" else "QuestionAnswering"
    getattr(transformers, f"{family}For{head}")(config).save_pretrained(folder)
    return folder


def tiny_pretrained(backbone_folder, task):
    """Its random refiner changes every word that a fact matches."""
    from factwise.artifacts.config import PretrainedConfig
    from factwise.nn.pretrained.hub import load_backbone
    from factwise.nn.pretrained.model import PretrainedModel

    backbone = load_backbone(str(backbone_folder), None, task, torch.device("cpu"))
    config = PretrainedConfig(
        task=task,
        background="none",
        background_facts=20,
        backbone=str(backbone_folder),
        revision=backbone.revision,
        width=8,
    )
    torch.manual_seed(0)
    model = PretrainedModel(config, backbone)
    torch.nn.init.constant_(model.network.reader.score.bias, 5)
    torch.nn.init.normal_(model.network.editor.change.weight, std=0.05)
    model.network.eval()
    return model
