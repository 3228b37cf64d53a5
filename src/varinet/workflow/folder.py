"""Keeps a run's folder true: no outdated result stays in place, and no file of the user's is lost.

A ledger lists the outputs that are varinet's, and each job signs its files with their checksums. Outputs that
are about to change move to previous/. After a run that succeeds they are deleted there, except for files that
the user added or edited.
"""

import json
import os
import shutil
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime
from functools import cache
from pathlib import Path

import varinet
from varinet.errors import InputError
from varinet.paths import COHORT
from varinet.text import checksum, slug, write_json

STATE = ".varinet"
PREVIOUS = "previous"
REPORT = "report.html"


class RunFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.lock = path / STATE / "lock"
        self.jobs = path / STATE / "jobs"
        self._signed = path / STATE / "signed"
        self._ledger = path / STATE / "ledger.json"
        self._earlier_edits = _json(self._ledger).get("edits", {})
        self._edits = dict(self._earlier_edits)

    def sign(self, job: str, outputs: Iterable[Path]) -> None:
        files = (file for name in self._results(outputs) for file in _files(self.path / name))
        if signed := {str(file.relative_to(self.path)): checksum(file) for file in files}:
            write_json(signed, self._signed / job)

    def edits(self, job: str) -> int:
        """How often the job's tables were found changed by hand. Those must not pass for results."""
        is_edited = any(
            fingerprint(self.path / name) not in (digest, None)
            for name, digest in _json(self._signed / job).items()
            if name.endswith((".tsv", ".json")) and not name.startswith("figures/")
        )
        if is_edited:
            self._edits[job] = self._earlier_edits.get(job, 0) + 1
        return self._edits.get(job, 0)

    def begin(self, pending: Iterable[Path], current: Iterable[Path] | None, in_use: list[Path]) -> None:
        """Clear the way for the `pending` outputs.

        `current` are all outputs of the config, or None if the run was asked for only some of them.
        Files `in_use`, such as a saved config, are copied and not moved.
        """
        outputs, stamps = self._read()
        stamps |= {stamp for job in self._signed.glob("[!.]*") for stamp in _json(job).items()}
        replaced = self._results(pending)
        outdated = {name for name in replaced if (self.path / name).exists()}
        if foreign := sorted(name for name in outdated - outputs if _files(self.path / name)):
            raise InputError(
                f"{self.path / foreign[0]} exists and was not written by varinet, which would replace it. "
                "Move it, or choose another outdir."
            )
        if current is not None:  # such as the results of a modulator that has left the config
            outdated |= outputs - self._results(current)
        elif outdated:
            outdated |= outputs & {REPORT}
        self._write(outputs | replaced, stamps)
        aside = self.path / PREVIOUS / datetime.now().strftime("%Y-%m-%d_%H%M%S_%f")
        # The report goes first: if this is cut short, what is left does not look finished.
        for name in sorted(outdated, key=lambda name: (name != REPORT, name)):
            source = self.path / name
            if source.exists():
                (aside / name).parent.mkdir(parents=True, exist_ok=True)
                (shutil.copy2 if source in in_use else shutil.move)(source, aside / name)
                _prune(source.parent)
        self._write(outputs - outdated | replaced, stamps)
        for job in self.jobs.glob("*"):
            job.unlink()

    def earlier(self) -> list[Path]:
        return sorted((self.path / PREVIOUS).glob("????-??-??_??????_??????"))

    def end(self) -> list[Path]:
        """Tidy up after a run that succeeded. Returns what is left of the folders under previous/."""
        outputs, stamps = self._read()
        for folder in self.earlier():
            for file in _files(folder):
                name = str(file.relative_to(folder))
                if file.name == ".snakemake_timestamp" or (name, checksum(file)) in stamps:
                    file.unlink()
            for inner in sorted(folder.glob("**/"), reverse=True):
                _prune(inner)
        self._write(outputs, set())
        users = (f"{COHORT}/cohort.json", "store/*/dataset.json", f"{PREVIOUS}/*/store/*/dataset.json")
        named = b"".join(file.read_bytes() for pattern in users for file in self.path.glob(pattern))
        for matrix in self.path.glob(f"{COHORT}/expression-{'[0-9a-f]' * 16}.parquet"):
            if matrix.name.encode() not in named:
                matrix.unlink()
        return self.earlier()

    def link_package(self) -> Path:
        """A folder for PYTHONPATH that holds varinet and nothing else of this installation."""
        package = Path(varinet.__file__).parent
        folder = self.path / STATE / "python" / slug(str(package))
        folder.mkdir(parents=True, exist_ok=True)
        with suppress(FileExistsError):
            (folder / "varinet").symlink_to(package)
        return folder

    def _results(self, paths: Iterable[Path]) -> set[str]:
        inside = (path.relative_to(self.path) for path in paths if path.is_relative_to(self.path))
        return {str(path) for path in inside if path.parts[0] != "work"}

    def _read(self) -> tuple[set[str], set[tuple[str, str]]]:
        """varinet's outputs, and the name and checksum of each file that may be deleted from previous/."""
        ledger = _json(self._ledger)
        return set(ledger.get("outputs", [])), set(map(tuple, ledger.get("signed", [])))

    def _write(self, outputs: set[str], stamps: set[tuple[str, str]]) -> None:
        write_json({"outputs": sorted(outputs), "signed": sorted(stamps), "edits": self._edits}, self._ledger)


def fingerprint(path: Path) -> str | None:
    """The checksum of a file, if it can be read. It is read once in a process unless it changes."""
    return _remembered(path, path.stat().st_ctime_ns) if path.is_file() and os.access(path, os.R_OK) else None


@cache
def _remembered(path: Path, changed: int) -> str:
    return checksum(path)


def _json(path: Path) -> dict:
    return json.loads(path.read_text()) if path.exists() else {}


def _files(path: Path) -> list[Path]:
    return [file for file in (path, *path.rglob("*")) if file.is_file()]


def _prune(folder: Path) -> None:
    """Remove the folder and those above it for as long as they are empty. The run's own holds the ledger."""
    with suppress(OSError):
        os.removedirs(folder)
