"""Putting a model that reads facts as evidence together from its folder."""

from pathlib import Path

from factwise.artifacts.config import EvidenceConfig
from factwise.artifacts.folder import WEIGHTS_FILE, checked_config, find_model, intact
from factwise.errors import file_error
from factwise.runtime.evidence_model import EvidenceModel
from factwise.runtime.graphs import open_transformer
from factwise.runtime.transformer import Transformer


def load_evidence_model(folder: Path, config: EvidenceConfig, device: str | None) -> EvidenceModel:
    """In int8 without torch, or, given a device, in float."""

    def transformer() -> Transformer:
        if device is not None:
            from factwise.pipelines.backend import load_adapted

            return load_adapted(folder, device)
        adapter = folder / WEIGHTS_FILE if config.rank else None
        with intact(folder / WEIGHTS_FILE):
            return open_transformer(config.backbone, config.revision, "nli", adapter=adapter)

    def first_stage(name: str) -> EvidenceModel:
        own = checked_config(name, "nli")
        if not isinstance(own, EvidenceConfig) or own.first:
            raise file_error(name, "cannot be a first stage; use a model with an adapter alone")
        return load_evidence_model(find_model(name), own, device)

    first = config.first
    return EvidenceModel(config, transformer, (lambda: first_stage(first)) if first else None)
