"""How many threads this process should run at once."""

import os
from pathlib import Path

CGROUP = Path("/sys/fs/cgroup")


def usable_cores() -> int:
    """The cores that we may run on, within any container quota and any thread limit set for us."""
    affinity = getattr(os, "sched_getaffinity", None)
    cores = len(affinity(0)) if affinity else os.cpu_count() or 1
    asked = [os.environ.get(name, "") for name in ("NUMBA_NUM_THREADS", "OMP_NUM_THREADS")]
    limits = [int(n) for n in asked if n.isdecimal() and int(n)]
    return min([cores, *_quota(), *limits])


def _quota() -> list[int]:
    """The container's CPU quota in cores, if it has one, under either version of cgroups."""
    for files in (["cpu.max"], ["cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"]):
        try:
            quota, period = map(int, " ".join((CGROUP / f).read_text() for f in files).split())
        except (OSError, ValueError):  # no such file, or a quota of "max"
            continue
        if quota > 0:
            return [max(1, quota // period)]
    return []
