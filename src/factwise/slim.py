"""`python -m factwise.slim` lists what the slim install needs, as a requirements file.

It runs straight after `pip install --no-deps`, so it imports no other package.
"""

import re
from importlib.metadata import requires

from factwise.errors import NOT_IN_SLIM


def slim_requirements() -> list[str]:
    """The declared dependencies and those of the extra `all`, less the large ones."""
    wanted = []
    for requirement in requires("factwise") or ():
        name, extra = (
            re.split(r"[^\w.-]", requirement)[0],
            re.search(r"extra == .(\w+)", requirement),
        )
        if name not in NOT_IN_SLIM and (not extra or extra[1] == "all"):
            wanted.append(requirement.partition(";")[0] if extra else requirement)
    return wanted


if __name__ == "__main__":
    print(*slim_requirements(), sep="\n")
