"""The families of transformers whose graphs are built here, and what each calls its weights."""

from dataclasses import dataclass, replace
from typing import Any

from factwise.artifacts.checkpoint import LONGEST_INPUT, Checkpoint


@dataclass(frozen=True)
class Family:
    """The names of modules. Those from `projections` to `output_norm` lie within a `layer`."""

    embeddings: str
    layer: str
    # The pair head's hidden layer, its activation, and its output.
    pooler: tuple[str, str, str]
    projections: tuple[str, ...] = tuple(f"attention.self.{n}" for n in ("query", "key", "value"))
    attended: str = "attention.output.dense"
    attended_norm: str = "attention.output.LayerNorm"
    inner: str = "intermediate.dense"
    output: str = "output.dense"
    output_norm: str = "output.LayerNorm"


_BERT = Family("bert.embeddings", "bert.encoder.layer", ("bert.pooler.dense", "Tanh", "classifier"))
_FAMILIES = {
    "bert": _BERT,
    "roberta": Family(
        "roberta.embeddings",
        "roberta.encoder.layer",
        ("classifier.dense", "Tanh", "classifier.out_proj"),
    ),
    "deberta-v2": replace(
        Family(
            "deberta.embeddings", "deberta.encoder.layer", ("pooler.dense", "Gelu", "classifier")
        ),
        projections=tuple(f"{name}_proj" for name in _BERT.projections),
    ),
    "distilbert": Family(
        "distilbert.embeddings",
        "distilbert.transformer.layer",
        ("pre_classifier", "Relu", "classifier"),
        projections=tuple(f"attention.{name}_lin" for name in "qkv"),
        attended="attention.out_lin",
        attended_norm="sa_layer_norm",
        inner="ffn.lin1",
        output="ffn.lin2",
        output_norm="output_layer_norm",
    ),
}
# Other values of these settings need operators that are not built here.
_USUAL = {
    "hidden_act": "gelu",
    "activation": "gelu",
    "pooler_hidden_act": "gelu",
    "position_embedding_type": "absolute",
    "is_decoder": False,
    "conv_kernel_size": 0,
    "attention_head_size": None,
    "embedding_size": None,
}


@dataclass(frozen=True)
class Architecture:
    """`buckets` and `farthest` describe relative positions, and are 0 if there are none."""

    family: Family
    layers: int
    heads: int
    size: int
    epsilon: float
    absolute_positions: bool
    first_position: int
    longest: int
    buckets: int
    farthest: int

    @property
    def lower_layers(self) -> int:
        return max(1, self.layers // 2)


def architecture_of(checkpoint: Checkpoint) -> Architecture | None:
    """None if its graph has to be exported with torch."""
    config = checkpoint.config
    kind = config.get("model_type", "")
    if kind not in _FAMILIES or any(config.get(key, own) != own for key, own in _USUAL.items()):
        return None
    relative = kind == "deberta-v2"
    if relative and not _is_usual_deberta(config):
        return None
    family, weights = _FAMILIES[kind], checkpoint.weights
    if not weights or "BF16" in weights.types:
        return None
    if f"{family.embeddings}.LayerNorm.weight" not in weights:
        return None
    first = config.get("pad_token_id", 1) + 1 if kind == "roberta" else 0
    positions = config.get("max_position_embeddings", LONGEST_INPUT)
    farthest = config.get("max_relative_positions", -1)
    return Architecture(
        family,
        layers=config.get("num_hidden_layers") or config["n_layers"],
        heads=config.get("num_attention_heads") or config["n_heads"],
        size=config.get("hidden_size") or config["dim"],
        epsilon=config.get("layer_norm_eps", 1e-7 if relative else 1e-12),
        absolute_positions=config.get("position_biased_input", True),
        first_position=first,
        longest=min(LONGEST_INPUT, positions - first),
        buckets=config["position_buckets"] if relative else 0,
        farthest=(farthest if farthest > 0 else positions) if relative else 0,
    )


def _is_usual_deberta(config: dict[str, Any]) -> bool:
    kinds = config.get("pos_att_type") or []
    return bool(
        config.get("relative_attention")
        and config.get("share_att_key")
        and config.get("position_buckets", 0) > 0
        and config.get("norm_rel_ebd") == "layer_norm"
        and set(kinds.split("|") if isinstance(kinds, str) else kinds) == {"c2p", "p2c"}
    )
