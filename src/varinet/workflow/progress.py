"""What the user sees of a run: how far it has got, how long the fit still needs, and why it failed."""

import json
import os
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from varinet import cost
from varinet.workflow.layout import Layout

LINE_SECONDS = 30
SETTLING_SECONDS = 10
QUIET = "VARINET_QUIET"
"""Set in the environment while Snakemake's own output is hidden."""


def tell(message: str) -> None:
    """Print for the user, even while Snakemake's own output is hidden."""
    print(message, file=sys.__stderr__, flush=True)


class Refusal(SystemExit):
    """Ends the program with a message for the user and no traceback, even from inside a Snakefile."""

    def __init__(self, message: object) -> None:
        tell(f"Error: {message}")
        super().__init__(1)


def read_statuses(jobs: Path) -> list[dict[str, Any]]:
    """The files of the jobs that are running or have failed."""
    statuses = []
    for path in sorted(jobs.glob("[!.]*")):
        with suppress(FileNotFoundError, ValueError):  # just finished, or just being written
            statuses.append(json.loads(path.read_text()))
    return statuses


def failures(jobs: Path) -> list[str]:
    """Each message once: several modulators often fail for the same reason."""
    stopped = "was interrupted, or ran out of memory or time. Run the same command again to go on."
    messages = (job.get("error") or f"The job '{job['label']}' {stopped}" for job in read_statuses(jobs))
    return list(dict.fromkeys(messages))


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"


def work_done(layouts: list[Layout], running: dict[str, float]) -> tuple[float, float]:
    """Estimated CPU seconds of the fit that are done, and in all. `running` maps outputs to fractions."""
    done = total = 0.0
    for layout in layouts:
        for stage, output, size in layout.jobs():
            seconds = cost.seconds(stage, size, layout.model)
            total += seconds
            done += seconds * (1 if output.exists() else running.get(str(output), 0))
    return done, total


class Monitor(threading.Thread):
    """Rewrites one line on a terminal of its own; otherwise prints a line now and then."""

    def __init__(self, statuses: Path, layouts: Callable[[], list[Layout]]) -> None:
        super().__init__(daemon=True)
        self.statuses, self.layouts, self.alone = statuses, layouts, QUIET in os.environ
        self.live = self.alone and sys.__stderr__ is not None and sys.__stderr__.isatty()
        self.stopped = threading.Event()
        self.first: tuple[float, float] | None = None

    def line(self, labels: list[str], running: dict[str, float]) -> str:
        done, total = work_done(self.layouts(), running)
        now = time.monotonic()
        if not 0 < done < total:
            return "; ".join(labels)
        # The pace is measured from this run's start, so shards from an earlier run do not flatter it.
        self.first = self.first or (now, done)
        elapsed, gained = now - self.first[0], done - self.first[1]
        text = f"fit {done / total:.0%}"
        if elapsed >= SETTLING_SECONDS and gained > 0:
            text += f", about {duration((total - done) * elapsed / gained)} left"
        return "; ".join([text, *labels])

    def run(self) -> None:
        seen: set[str] = set()
        printed, pause = time.monotonic(), 0.5
        while not self.stopped.wait(pause):
            started = time.monotonic()
            statuses = [status for status in read_statuses(self.statuses) if "fraction" in status]
            labels = sorted({status["label"] for status in statuses})
            text = self.line(labels[:2], {status["output"]: status["fraction"] for status in statuses})
            if self.live:
                print(f"\r\033[K\033[?7l{text}\033[?7h", end="", file=sys.__stderr__, flush=True)
            elif self.alone and not seen.issuperset(labels):
                tell("\n".join(label for label in labels if label not in seen))
                seen.update(labels)
            elif text and started - printed > LINE_SECONDS:
                tell(text)
                printed = started
            pause = max(0.5, 100 * (time.monotonic() - started))  # a hundredth of a core at most

    def __enter__(self) -> None:
        self.start()

    def __exit__(self, *_: object) -> None:
        self.stopped.set()
        self.join()
        if self.live:
            print("\r\033[K", end="", file=sys.__stderr__, flush=True)
