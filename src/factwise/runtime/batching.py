"""Batches of like length, as padding costs as much as text."""

from collections.abc import Callable, Sequence
from typing import Protocol, TypeVar

from factwise.pauses import pause
from factwise.runtime.model import ModelInput

# On a CPU, larger batches fall out of its cache, and one more call costs about this much padding.
_CPU_SUBWORDS, _CPU_PADDING = 480, 32
_GPU_SUBWORDS = 16_384


class _Text(Protocol):
    @property
    def ids(self) -> Sequence[int]: ...


Text = TypeVar("Text", bound=_Text)
Output = TypeVar("Output")


def in_batches(
    run: Callable[[list[Text]], Sequence[Output]], texts: Sequence[Text], *, on_cpu: bool = True
) -> list[Output]:
    """What `run` gives for each text, in their order."""
    found: dict[int, Output] = {}
    for batch in like_lengths([len(text.ids) for text in texts], on_cpu=on_cpu):
        pause()
        found.update(zip(batch, run([texts[index] for index in batch]), strict=True))
    return [found[index] for index in range(len(texts))]


def like_lengths(lengths: Sequence[int], *, on_cpu: bool) -> list[list[int]]:
    """The indices of `lengths`, in batches for a transformer."""
    most, most_padding = (_CPU_SUBWORDS, _CPU_PADDING) if on_cpu else (_GPU_SUBWORDS, _GPU_SUBWORDS)
    batches: list[list[int]] = []
    longest = padding = 0
    for index in sorted(range(len(lengths)), key=lambda index: -lengths[index]):
        padding += longest - lengths[index]
        if not batches or padding > most_padding or (len(batches[-1]) + 1) * longest > most:
            batches.append([])
            longest, padding = lengths[index], 0
        batches[-1].append(index)
    return batches


def like_sizes(inputs: Sequence[ModelInput], most: int) -> list[list[int]]:
    """The indices of `inputs`, in batches of at most about so many tokens, facts included."""
    lengths = [len(own.first) + len(own.second) for own in inputs]
    batches: list[list[int]] = []
    tokens = 0
    for index in sorted(range(len(inputs)), key=lengths.__getitem__):
        size = inputs[index].size()
        if not batches or tokens + size > most:
            batches.append([])
            tokens = 0
        batches[-1].append(index)
        tokens += size
    return batches
