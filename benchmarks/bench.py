"""What every benchmark uses: its folders, the peers, clocks and tables."""

import json
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from tabulate import tabulate

PEERS = Path(__file__).with_name("peers")
T = TypeVar("T")

# A child inherits its parent's peak memory, so commands start from this small process and not from ours.
LAUNCHER = """
import json, resource, subprocess, sys, time
start = time.perf_counter()
code = subprocess.call(sys.argv[2:])
wall, used = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
megabytes = used.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
json.dump([wall, used.ru_utime + used.ru_stime, megabytes], open(sys.argv[1], "w"))
sys.exit(code)
"""


@dataclass(frozen=True)
class Usage:
    wall: float
    cpu: float
    megabytes: float
    """The peak of the largest single process. A workflow's workers reset theirs: see `largest_job`."""
    output: str


@dataclass(frozen=True)
class Bench:
    data: Path
    peers: Path
    work: Path

    def command(self, *command: Any, **options: Any) -> Usage:
        """Run a command in the work folder; if it fails, stop with its output."""
        record = self.work / "usage.json"
        launch = [sys.executable, "-S", "-c", LAUNCHER, record, *command]
        done = subprocess.run(
            list(map(str, launch)), cwd=self.work, capture_output=True, text=True, **options
        )
        if done.returncode:
            raise SystemExit(f"{command} failed:\n{done.stdout[-3000:]}\n{done.stderr[-3000:]}")
        return Usage(*json.loads(record.read_text()), done.stdout)

    def varinet(self, *arguments: Any, **options: Any) -> Usage:
        return self.command(Path(sys.executable).with_name("varinet"), *arguments, **options)

    def python_peer(self, script: str, **arrays: Any) -> dict[str, np.ndarray]:
        """Run a script of peers/ in the peers' own environment, with arrays in and out."""
        np.savez(self.work / "in.npz", **arrays)
        self.command(self._peer_python(), PEERS / script, "in.npz", "out.npz")
        return dict(np.load(self.work / "out.npz"))

    def r_peer(self, script: str, **matrices: np.ndarray) -> dict[str, np.ndarray]:
        """The same for R. Matrices go in; flat arrays, in R's column order, come out."""
        if not shutil.which("Rscript"):
            raise SystemExit("This benchmark needs R with glmnet; on Debian: apt-get install r-cran-glmnet")
        for name, matrix in matrices.items():
            np.r_[matrix.shape, matrix.ravel(order="F")].tofile(self.work / f"{name}.in")
        self.command(
            "Rscript", "-e", "for (file in commandArgs(TRUE)) source(file)", PEERS / "io.R", PEERS / script
        )
        return {path.stem: np.fromfile(path) for path in self.work.glob("*.out")}

    def _peer_python(self) -> Path:
        python, installed = self.peers / "bin/python", self.peers / "requirements.txt"
        wanted = PEERS / "requirements.txt"
        if not installed.exists() or installed.read_text() != wanted.read_text():
            print(f"Installing the peers into {self.peers}", file=sys.stderr)
            self.command(sys.executable, "-m", "venv", self.peers)
            # Without dependencies, contextualized-ml leaves out torchvision, which breaks beside a CPU torch.
            self.command(python, "-m", "pip", "install", "--requirement", wanted)
            self.command(python, "-m", "pip", "install", "--no-deps", "contextualized-ml==0.2.9")
            shutil.copy(wanted, installed)
        return python


def largest_job(run: Path) -> float:
    """The peak megabytes that a run's logs give."""
    logs = "".join(log.read_text() for log in (run / "logs").rglob("*.log"))
    return max(map(float, re.findall(r"done: .* (\d+) MB", logs)))


def python_of(other: str) -> Path:
    """The Python of another version of varinet, from its checkout or as it is named."""
    path = Path(other).absolute()
    return path / ".venv/bin/python" if path.is_dir() else path


def cpu(function: Callable[[], T]) -> tuple[float, T]:
    """The CPU seconds of a call in this process, and its result."""
    start = time.process_time()
    result = function()
    return time.process_time() - start, result


def wall(function: Callable[[], T]) -> tuple[float, T]:
    """The same by the clock, for a call that uses several cores."""
    start = time.perf_counter()
    result = function()
    return time.perf_counter() - start, result


def show(rows: list[dict[str, Any]]) -> None:
    def text(value: Any) -> str:
        if isinstance(value, float):
            return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.3g}"
        return str(value)

    cells = [{key: text(value) for key, value in row.items()} for row in rows]
    print(tabulate(cells, headers="keys", tablefmt="github", disable_numparse=True), end="\n\n", flush=True)
