"""Lets a killed run go on without `--unlock`, where it is certain that the run has ended.

Snakemake's own lock keeps two runs apart, and outlives one that is killed. A run therefore also holds an
`flock`, which the system drops when it dies. On some file systems only the same host sees that one, so a lock
taken on another host is never removed.
"""

import fcntl
import os
import shutil
import socket
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from varinet.errors import InputError

PATIENCE_SECONDS = 5  # the jobs of a killed run need a moment to notice
HOST = Path(".snakemake", "locks", "host")  # it goes when Snakemake's lock goes


@contextmanager
def holding(lock: Path) -> Iterator[bool]:
    """Take the flock, or refuse if another run has it. Yields False if the file system has none."""
    deadline, is_held = time.monotonic() + PATIENCE_SECONDS, None
    with lock.open("a") as file:
        while is_held is None:
            try:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                is_held = True
            except BlockingIOError:
                if time.monotonic() > deadline:
                    advice = "Wait for it to end, or choose another outdir."
                    raise InputError(f"Another run is using {lock.parents[1]}. {advice}") from None
                time.sleep(0.1)
            except OSError:
                is_held = False
        yield is_held


def name_this_host(folder: Path) -> None:
    if (folder / HOST).parent.is_dir():
        (folder / HOST).write_text(socket.gethostname())


def clear_if_stale(folder: Path, lock: Path) -> str | None:
    """Returns the host of a lock that has to stay."""
    with holding(lock) as is_held:
        host = (folder / HOST).read_text() if (folder / HOST).exists() else None
        if is_held and host == socket.gethostname():
            shutil.rmtree((folder / HOST).parent)
            return None
        return host


@cache
def end_with_the_run(lock: Path) -> None:
    """Stop this process if its run is killed, before it can write into the folder of the next run."""

    def watch() -> None:
        fcntl.flock(os.open(lock, os.O_RDONLY), fcntl.LOCK_SH)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
