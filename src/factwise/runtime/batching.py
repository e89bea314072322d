"""Batches for a transformer, in which padding costs as much as text."""

from collections.abc import Sequence

# On a CPU, larger batches fall out of its cache, and one more call costs about this much padding.
_CPU_SUBWORDS, _CPU_PADDING = 480, 32
_GPU_SUBWORDS = 16_384


def like_lengths(lengths: Sequence[int], *, on_cpu: bool) -> list[list[int]]:
    """The indices of `lengths`, in batches."""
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
