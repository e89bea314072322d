"""Name a model's other parts in its config: python -m scripts.join_parts FOLDER [FIRST_SURE]."""

import json
import sys
from pathlib import Path

from factwise.artifacts.folder import CONFIG_FILE, FIRST_STAGE, read_config
from factwise.files.atomic import atomic_text


def main() -> None:
    folder, parts = Path(sys.argv[1]), {"refiner": "nli-xsmall"}
    if sure := sys.argv[2:]:
        parts |= {"first": FIRST_STAGE, "first_sure": float(sure[0])}
    config = read_config(folder).model_copy(update=parts)
    with atomic_text(folder / CONFIG_FILE) as file:
        print(json.dumps(config.stored(), indent=2), file=file)


if __name__ == "__main__":
    main()
