"""Runs a rule's script: `python -m varinet.workflow.job FILE LOG`, or with neither as a worker.

The file holds the job's arguments. While the job runs it holds its progress instead, and if the job fails
one plain message. A job that succeeds removes it.
"""

import ast
import errno
import gc
import json
import os
import runpy
import signal
import sys
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from inspect import signature
from pathlib import Path
from typing import Any

from pydantic import validate_call

from varinet import memory
from varinet.errors import InputError
from varinet.text import write_json
from varinet.workflow.folder import RunFolder
from varinet.workflow.lock import end_with_the_run

THREAD_VARIABLES = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "NUMBA_NUM_THREADS")
WORKER_MEGABYTES = 700  # a worker that still holds more after a job ends, so that idle ones hold little


def call(main: Callable[..., None], offered: dict[str, Any]) -> None:
    """Call `main` with the offered values that it names, converted to its annotations."""
    validate_call(main)(**{name: offered[name] for name in offered.keys() & signature(main).parameters})


def explain(error: Exception, log: Path) -> str:
    if isinstance(error, InputError):
        return str(error)
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return f"The disk that holds {Path.cwd()} is full. Free some space and run the same command again."
    if isinstance(error, MemoryError):
        return f"A job ran out of memory. Give it more and run the same command again; see {log}."
    return f"{type(error).__name__}: {error}\nThe details are in {log}."


def run(file: Path, log: Path, terminal: int) -> int:
    job, started, reported = json.loads(file.read_text()), time.process_time(), -1.0
    arguments, log = job["arguments"], log.absolute()
    status = {"label": job["label"], "output": job["outputs"][0]}
    os.environ.update(dict.fromkeys(THREAD_VARIABLES, str(arguments["threads"])), MPLBACKEND="agg")
    if job["is_locked"]:
        end_with_the_run(RunFolder(Path(arguments["outdir"])).lock)

    def progress(done: int, total: int) -> None:
        nonlocal reported
        if time.monotonic() - reported > 1:
            reported = time.monotonic()
            write_json(status | {"fraction": done / max(total, 1)}, file)

    try:
        with log.open("w") as output:
            os.dup2(output.fileno(), 1)
            os.dup2(output.fileno(), 2)
        print(f"{time.strftime('%F %T')} {job['label']}", flush=True)
        progress(0, 1)
        for needed, granted in job["memory"]:
            memory.require(needed, granted)
        call(runpy.run_path(job["script"])["main"], arguments | {"progress": progress})
        RunFolder(Path(arguments["outdir"]).resolve()).sign(file.name, map(Path, job["outputs"]))
        used = f"{time.process_time() - started:.1f} CPU s, {memory.peak_megabytes():.0f} MB"
        print(f"{time.strftime('%F %T')} done: {used}", flush=True)
    except Exception as error:
        message, is_shown_later = explain(error, log), False
        with suppress(OSError):  # the disk may be full
            write_json(status | {"error": message}, file)
            is_shown_later = not job["is_module"]
            traceback.print_exc()
        if not is_shown_later:
            file.unlink()
            os.write(terminal, f"Error: {message}\n".encode())
        return 1
    file.unlink()
    return 0


def work(terminal: int) -> int:
    """Run the job on each line of the input. Answer with its exit code, and whether more may follow."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    answers = os.dup(1)
    for line in sys.stdin:
        file, log = map(Path, ast.literal_eval(line))
        code = run(file, log, terminal)
        if memory.peak_megabytes() > WORKER_MEGABYTES:
            memory.release()
        memory.forget_peak()
        stays = code == 0 and memory.peak_megabytes() < WORKER_MEGABYTES
        os.write(answers, f"{code} {stays:d}\n".encode())
    return 0


if __name__ == "__main__":
    # Libraries make millions of objects that never die. Collecting less often, and not at exit, shortens a
    # small job by a quarter.
    gc.set_threshold(200_000)
    code = run(Path(sys.argv[1]), Path(sys.argv[2]), os.dup(2)) if sys.argv[1:] else work(os.dup(2))
    gc.freeze()
    sys.exit(code)
