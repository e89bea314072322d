"""From a model's name to the model: in ONNX Runtime on a CPU, and else in torch."""

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from factwise.artifacts.checkpoint import Checkpoint
from factwise.artifacts.config import EvidenceConfig, LiteConfig, PretrainedConfig
from factwise.artifacts.folder import WEIGHTS_FILE, checked_config, find_model, intact
from factwise.artifacts.vectors import VECTORS_FILE, load_vectors
from factwise.artifacts.weights import read_weights
from factwise.errors import file_error, needs_full_install
from factwise.files.places import PathArgument
from factwise.runtime.devices import may_have_gpu
from factwise.runtime.evidence_model import EvidenceModel
from factwise.runtime.model import Model
from factwise.runtime.transformer import Transformer
from factwise.types import Task

if TYPE_CHECKING:
    from factwise.runtime.graphs import Backbone
    from factwise.runtime.refinement.reading import ReadingModel


def load(
    name: PathArgument, task: Task | None = None, *, device: str | None = None, exact: bool = False
) -> Model:
    folder, config = find_model(name), checked_config(name, task)
    torch_device = _torch_device(device, exact)
    if isinstance(config, EvidenceConfig):
        return load_evidence_model(folder, config, torch_device)
    if torch_device or (isinstance(config, LiteConfig) and config.network.task_model == "bilstm"):
        with needs_full_install("a model of this kind"):
            from factwise.pipelines.backend import load_on

        return load_on(folder, torch_device or "cpu")
    return _lite(folder, config) if isinstance(config, LiteConfig) else _refined(folder, config)


def open_backbone(config: PretrainedConfig) -> "Backbone":
    """With int8 weights."""
    from factwise.runtime.graphs import UnknownFamilyError, open_transformer
    from factwise.runtime.graphs.exported import ExportedBackbone

    def export(folder: Path) -> None:
        with needs_full_install(f"preparing {config.backbone}"):
            from factwise.pipelines.backend import export_backbone

            export_backbone(config, folder)

    try:
        return open_transformer(config.backbone, config.revision, config.task)
    except UnknownFamilyError:
        return ExportedBackbone(Checkpoint(config.backbone, config.revision), config.task, export)


def _torch_device(device: str | None, exact: bool) -> str | None:
    """None where torch is not needed."""
    is_free = device in (None, "auto")
    if not exact and (device == "cpu" or (is_free and not may_have_gpu())):
        return None
    with needs_full_install("exact arithmetic" if exact else f"the device {device!r}"):
        from factwise.pipelines.backend import choose_device

    chosen = choose_device(device)
    return str(chosen) if exact or chosen.type != "cpu" else None


def _lite(folder: Path, config: LiteConfig) -> Model:
    from factwise.runtime.lite.model import LiteGraphModel

    with intact(folder / VECTORS_FILE):
        vectors = load_vectors(folder, config.network.vector_size)
    with intact(folder / WEIGHTS_FILE):
        return LiteGraphModel(config, vectors, read_weights(folder))


def _refined(folder: Path, config: PretrainedConfig) -> Model:
    from factwise.runtime.refinement.model import RefinedModel

    weights, backbone = read_weights(folder), open_backbone(config)
    with intact(folder / WEIGHTS_FILE):
        return RefinedModel(config, backbone, weights)


def load_evidence_model(folder: Path, config: EvidenceConfig, device: str | None) -> EvidenceModel:
    """Each part loads when it is first needed."""

    def first_stage(name: str) -> EvidenceModel:
        own = checked_config(name, "nli")
        if not isinstance(own, EvidenceConfig) or own.first:
            raise file_error(name, "cannot be a first stage; use a model with an adapter alone")
        return load_evidence_model(find_model(name), own, device)

    def refiner(name: str) -> "ReadingModel":
        from factwise.runtime.refinement.reading import ReadingModel

        model = load(name, "nli", device=device or "cpu", exact=device is not None)
        if not isinstance(model, ReadingModel):
            raise file_error(name, "has no refiner in front of a backbone; use nli-xsmall")
        return model

    first, second = config.first, config.refiner
    return EvidenceModel(
        config,
        lambda: _adapted(folder, config, device),
        (lambda: first_stage(first)) if first else None,
        (lambda: refiner(second)) if second else None,
    )


def _adapted(folder: Path, config: EvidenceConfig, device: str | None) -> Transformer:
    if device is None:
        from factwise.runtime.graphs import UnknownFamilyError, open_transformer

        adapter = folder / WEIGHTS_FILE if config.rank else None
        with suppress(UnknownFamilyError), intact(folder / WEIGHTS_FILE):
            return open_transformer(config.backbone, config.revision, "nli", adapter=adapter)
    with needs_full_install(config.backbone):
        from factwise.pipelines.backend import load_adapted

        return load_adapted(folder, device or "cpu")
