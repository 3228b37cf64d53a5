"""How much memory this process may use, and the refusal of work that needs more."""

import gc
import os
import sys
from contextlib import suppress
from pathlib import Path

from varinet.errors import InputError

_CGROUPS = Path("/sys/fs/cgroup")


def available_megabytes() -> int:
    """The least of the machine's memory and the limits set by `ulimit`, a container or a scheduler."""
    if sys.platform == "win32":  # where only the Python API runs, and none of these can be asked
        return sys.maxsize
    import resource

    limits = [os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES"), *cgroup_limits()]
    limits += [resource.getrlimit(kind)[0] for kind in (resource.RLIMIT_AS, resource.RLIMIT_DATA)]
    return min(limit for limit in limits if limit > 0) // 10**6


def cgroup_limits(membership: Path = Path("/proc/self/cgroup"), root: Path = _CGROUPS) -> list[int]:
    limits = []
    for line in membership.read_text().splitlines() if membership.exists() else []:
        _, controllers, group = line.split(":", 2)
        if controllers in ("", "memory"):  # cgroup versions 2 and 1
            name = "memory.limit_in_bytes" if controllers else "memory.max"
            own = Path(group.lstrip("/"))
            files = [root / controllers / folder / name for folder in (own, *own.parents)]
            texts = [file.read_text().strip() for file in files if os.access(file, os.R_OK)]
            limits += [int(text) for text in texts if text.isdigit()]
    return limits


def require(needed: float, granted: float | None = None) -> None:
    """Refuse work that is estimated to need more megabytes than there are, or than the job was granted."""
    has = min(available_megabytes(), granted or float("inf"))
    if needed > has:
        raise InputError(
            f"This needs about {needed:,.0f} MB of memory at once, and {has:,.0f} MB are available. "
            "Give it more memory, or use fewer regulators, such as the 2,000 most variable genes."
        )


def peak_megabytes() -> float:
    """The most that this process has held since it began, or since `forget_peak`."""
    if (status := Path("/proc/self/status")).exists():  # on Linux, ru_maxrss starts at the parent's peak
        return int(status.read_text().split("VmHWM:")[1].split()[0]) * 1024 / 1e6
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6


def release() -> None:
    """Give freed memory back to the system. The C library keeps hundreds of megabytes for reuse."""
    import ctypes

    gc.collect()
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim(0)


def forget_peak() -> None:
    """Lower the peak to what is held now, where the system allows it, as Linux does."""
    with suppress(OSError):
        Path("/proc/self/clear_refs").write_text("5")
