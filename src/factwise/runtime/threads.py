"""How many threads prediction may use."""

import math
import os
from contextlib import suppress
from pathlib import Path

_CGROUPS = Path("/sys/fs/cgroup")
_MEMBERSHIP = Path("/proc/self/cgroup")


def use_threads(count: int) -> None:
    """For the models that are loaded from now on, in ONNX Runtime or in torch."""
    os.environ["OMP_NUM_THREADS"] = str(count)


def thread_count() -> int:
    """`OMP_NUM_THREADS`, or else the cores that this process may use, within its CPU quota."""
    asked = os.environ.get("OMP_NUM_THREADS", "").partition(",")[0].strip()
    if asked.isdecimal() and int(asked) > 0:
        return int(asked)
    return max(1, math.floor(min([_cores(), *_quotas()])))


def _cores() -> int:
    if not hasattr(os, "sched_getaffinity"):
        return os.cpu_count() or 1
    allowed = os.sched_getaffinity(0)
    # Two threads of one core share its arithmetic units.
    siblings = "/sys/devices/system/cpu/cpu{}/topology/thread_siblings_list"
    try:
        return len({Path(siblings.format(cpu)).read_text() for cpu in allowed})
    except OSError:
        return len(allowed)


def _quotas() -> list[float]:
    """In cores, of each control group that this process is in, and of the groups above."""
    groups = {Path()}
    with suppress(OSError):
        for line in _MEMBERSHIP.read_text().splitlines():
            _, controllers, group = line.split(":", 2)
            if not controllers or "cpu" in controllers.split(","):
                own = Path(group.lstrip("/"))
                groups |= {own, *own.parents}
    quotas = []
    for own in groups:
        version_2 = [_CGROUPS / own / "cpu.max"]
        version_1 = [_CGROUPS / "cpu" / own / f"cpu.cfs_{part}_us" for part in ("quota", "period")]
        for files in (version_2, version_1):
            with suppress(OSError, ValueError):  # With no quota it is "max", or -1.
                quota, period = map(int, " ".join(path.read_text() for path in files).split())
                if quota > 0:
                    quotas.append(quota / period)
    return quotas
