"""A screen's batches: how they are cut, and what they cost."""

import json
import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from varinet import cost
from varinet.config.model import ModelSettings
from varinet.cost import Size
from varinet.text import write_json

if TYPE_CHECKING:
    from varinet.inputs.cohort import Cohort

LARGEST_BATCH = 64  # which bounds the memory of a batch's tables
SHARED_OUT = 8  # batches of a small screen: one modulator with many findings can outlast all the others
SECONDS = cost.Rate(0.08, cells=0.1, tests=0.035)
"""CPU seconds for each modulator."""
SETS_SECONDS = 3  # to choose the gene sets, once in each process


@dataclass(frozen=True)
class Batches:
    size: Size
    names: list[list[str]]

    @classmethod
    def of(cls, cohort: "Cohort", each: int | None) -> "Batches":
        size = Size(len(cohort.samples), len(cohort.regulators), len(cohort.targets), len(cohort.samples))
        return cls.cut(size, list(cohort.modulators), each)

    @classmethod
    def cut(cls, size: Size, names: Sequence[str], each: int | None) -> "Batches":
        """By default an even number of equal batches, so that two cores finish together."""
        if each:
            return cls(size, [list(names[start : start + each]) for start in range(0, len(names), each)])
        work = len(names) * SECONDS.of(size)
        count = math.ceil(max(work / cost.SHARD_SECONDS, len(names) / LARGEST_BATCH, min(work, SHARED_OUT)))
        count = min(count + count % 2 * (count > 1), len(names))
        # Dealt out in turn: neighbours in a file are alike, and findings cost time.
        return cls(size, [list(names[first::count]) for first in range(count)])

    @classmethod
    def read(cls, path: Path) -> "Batches":
        content = json.loads(path.read_text(encoding="utf-8"))
        return cls(Size(**content["size"]), content["names"])

    def write(self, path: Path) -> None:
        write_json(asdict(self), path)

    @property
    def scores(self) -> int:
        """About how many rows of genes and sets the whole screen has."""
        genes = max(self.size.regulators, self.size.targets)
        return sum(map(len, self.names)) * (genes + min(2 * genes, 5000))

    def needs(self, stage: str) -> tuple[float, float]:
        """CPU seconds and peak megabytes of one job of the rule `screen_<stage>`."""
        if stage == "batch":
            # Twice one scan's, for the batch's tables and its modulator with the most findings.
            memory = 2 * cost.megabytes("scan", self.size, ModelSettings())
            return SETS_SECONDS + len(self.names[0]) * SECONDS.of(self.size), memory
        return 1 + 2e-6 * self.scores, 600 + 24e-6 * self.scores
