"""Where shipped and derived files live."""

import os
from pathlib import Path

from platformdirs import user_cache_path

SHIPPED = Path(__file__).parent.parent / "shipped"

PathArgument = str | os.PathLike[str]


def cache_folder() -> Path:
    return Path(os.environ.get("FACTWISE_CACHE") or user_cache_path("factwise"))
