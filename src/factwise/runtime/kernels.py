"""A setting of torch's CPU kernels, which torch reads from the environment at their first use."""

import os


def limit_kernel_caches() -> None:
    """Batches seldom repeat a shape, and the 1,024 kernels kept by default hold gigabytes."""
    os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "64")
    os.environ.setdefault("LRU_CACHE_CAPACITY", "1")
