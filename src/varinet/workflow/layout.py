"""How one modulator's fit is cut into shards, and where each shard's file is.

Shards live under a key made from the data, the model settings and the version, so that one computed from
anything else can never be gathered.
"""

import hashlib
import json
import shutil
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import varinet
from varinet import cost
from varinet.config.model import ModelSettings
from varinet.config.run import ShardSettings
from varinet.cost import Size

FILE = "layout.json"
KEY_LENGTH = 16


def key(digest: str, model: ModelSettings) -> str:
    source = f"{digest} {model.model_dump_json()} {varinet.__version__}"
    return hashlib.sha256(source.encode()).hexdigest()[:KEY_LENGTH]


def span(text: str) -> slice:
    """The slice that a shard's name, such as `0-100`, stands for."""
    start, stop = text.split("-")
    return slice(int(start), int(stop))


def length(text: str) -> int:
    return span(text).stop - span(text).start


def _spans(total: int, step: int) -> list[str]:
    return [f"{start}-{min(start + step, total)}" for start in range(0, total, step)]


@dataclass(frozen=True)
class Layout:
    size: Size
    model: ModelSettings
    shards: ShardSettings
    folder: Path = Path()

    @classmethod
    def read(cls, work: Path, model: ModelSettings, shards: ShardSettings) -> Self:
        """From what the rule `layout` left in a modulator's work folder."""
        found = json.loads((work / FILE).read_text())
        return cls(Size(**found["size"]), model, shards, work / found["key"])

    @property
    def targets(self) -> list[str]:
        step = self.shards.targets or cost.targets_per_shard(self.size, self.model)
        return _spans(self.size.targets, step)

    @property
    def points(self) -> list[str]:
        return _spans(self.size.points, self.shards.samples or self.size.points)

    @property
    def plan(self) -> Path:
        return self.folder / "plan.shard"

    def tuned(self, targets: str) -> Path:
        return self.folder / "tuned" / f"{targets}.shard"

    def fitted(self, targets: str, points: str) -> Path:
        return self.folder / "fitted" / f"{targets}.{points}.shard"

    def files(self) -> list[Path]:
        """Every shard that `gather` reads."""
        targets, points = self.targets, self.points
        return [
            *map(self.tuned, targets),
            *(self.fitted(some, where) for some in targets for where in points),
        ]

    def part(self, targets: str | None = None, points: str | None = None) -> Size:
        """The size of one job."""
        count = length(targets) if targets else self.size.targets
        return replace(
            self.size,
            targets=count,
            share=count / self.size.targets,
            points=length(points) if points else self.size.points,
        )

    def jobs(self) -> list[tuple[str, Path, Size]]:
        """The rule, output and size of each job of the fit."""
        jobs = [("tune_dataset", self.plan, self.size)]
        points = self.points
        for some in self.targets:
            jobs.append(("tune_targets", self.tuned(some), self.part(some)))
            jobs += [("fit_samples", self.fitted(some, where), self.part(some, where)) for where in points]
        return jobs

    def remove_other_shards(self) -> None:
        """Those of earlier data, settings or versions, and what killed jobs left half written."""
        for folder in self.folder.parent.glob("[0-9a-f]" * KEY_LENGTH):
            if folder != self.folder:
                shutil.rmtree(folder)
        for partial in self.folder.rglob(".partial-*"):
            partial.unlink()
