"""One cost model, behind `varinet check`, the rules' resources and the default shard sizes.

The constants were fitted on GDSC expression, to the CPU time and peak memory that end each job's log.
A sparser network costs less, a scan with very many findings more, and so does a slower core.
"""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

from varinet.config.model import ModelSettings
from varinet.config.xprediction import XpredictionSettings

SHARD_SECONDS = 60
MOST_TARGETS = 2000  # in a shard, which bounds its memory where targets are quick
SHARDED = ("tune_targets", "fit_samples")
ALL_AT_ONCE = ("edges", "consensus")  # these hold every modulator in memory
FROM_THE_COHORT = ("dataset", "layout", "scan")  # these start before a modulator's own size is known
FIT = ("scan", "tune_dataset", *SHARDED, "gather")


@dataclass(frozen=True)
class Size:
    samples: int
    regulators: int
    targets: int
    points: int
    """Distinct places along the modulator at which networks are fitted."""
    share: float = 1.0
    """For a shard, its share of the data set's targets."""

    @property
    def selected(self) -> float:
        """Regulators per target: real networks are dense, as far as the samples can show it."""
        return 1 / (1 / (0.62 * self.regulators) + 1 / (0.26 * self.samples))

    @property
    def edges(self) -> float:
        return self.targets * self.selected

    @property
    def cells(self) -> int:
        return self.samples * (self.regulators + self.targets)


class Rate(NamedTuple):
    """A cost: so much to start, and so much for each million of the other things."""

    start: float
    edges: float = 0
    cells: float = 0
    """Expression values."""
    pairs: float = 0
    """Pairs of regulators."""
    design: float = 0
    """Regulators x samples."""
    tests: float = 0
    """Regulators x targets."""

    def of(self, size: Size) -> float:
        counts = (
            size.edges,
            size.cells,
            size.regulators**2,
            size.regulators * size.samples,
            size.regulators * size.targets,
        )
        return self.start + sum(rate * count for rate, count in zip(self[1:], counts, strict=True)) / 1e6


# CPU seconds, beside the imports and the model's own work below, and peak megabytes.
RATES = {
    "dataset": (Rate(0.1, cells=0.1), Rate(190, cells=40)),
    "layout": (Rate(0.1, cells=0.05), Rate(260, cells=24)),
    "scan": (Rate(0.35, cells=0.1, tests=0.35), Rate(450, cells=32, tests=45)),
    "tune_dataset": (Rate(0.2, cells=0.05), Rate(290, cells=24, pairs=16, design=80)),
    "tune_targets": (Rate(0.1, edges=1), Rate(290, edges=60, cells=32, pairs=14, design=80)),
    "fit_samples": (Rate(0.05, edges=1), Rate(290, edges=100, cells=32)),
    "gather": (Rate(0.1, edges=2, cells=0.1), Rate(250, edges=280, cells=24, tests=4)),
    "edges": (Rate(0.02, edges=1.8), Rate(300, edges=360)),
    "effects": (Rate(0.1, edges=0.2, design=0.3), Rate(180, edges=250, cells=16)),
    "samples": (Rate(0.1, edges=2, cells=0.1), Rate(550, edges=220, cells=24)),
    "summarise": (Rate(0.1, edges=0.2), Rate(180, edges=180, design=100)),
    "consensus": (Rate(0.1, edges=3), Rate(170, edges=300)),
    "netscca": (Rate(0.4, edges=1.2, pairs=0.6), Rate(350, edges=150, cells=8, pairs=120)),
    "enrich": (Rate(0.15, edges=0.3, design=0.6), Rate(480)),
    "figures": (Rate(1.2, edges=0.6), Rate(400, edges=160, cells=24)),
    "report": (Rate(0.3, edges=0.6, design=0.6), Rate(450, edges=170, cells=24, pairs=14)),
    "xprediction_features": (Rate(0.5), Rate(370, cells=24, pairs=16, design=30)),
    "xprediction_removals": (Rate(1), Rate(300)),
    "xprediction_permutations": (Rate(2), Rate(300)),
    "xprediction": (Rate(1, edges=5), Rate(340, edges=300)),
}
OTHER = (Rate(0.1), Rate(170))
SNAKEMAKE_SECONDS = 1.5
IMPORT_SECONDS = 2.5  # for each local worker, and at most that for each job on a cluster
DISK = Rate(11, edges=260, tests=8)


def _gram(size: Size) -> float:
    return 1.2e-3 + (6e-9 + 3e-11 * size.samples) * size.regulators**2


def _tune(size: Size, model: ModelSettings, targets: float) -> float:
    """CPU seconds to test and tune this many targets."""
    n, p = size.samples, size.regulators
    if model.estimator == "shared":
        return _gram(size) + targets * (5e-4 + 2e-9 * n * p + 2.4e-10 * n * size.selected**2)
    windows = 60 if model.bandwidth_by == "loo" else 1
    return windows * (_gram(size) + targets * _paths(size, model))


def _paths(size: Size, model: ModelSettings) -> float:
    """One target in one window of the `local` estimator."""
    if model.criterion == "gic_lqa":
        return len(model.alphas) * (8e-4 + 1e-5 * size.regulators)
    folds = 11 if model.criterion == "cv" else 1
    return len(model.alphas) * folds * (1e-4 + 1.2e-9 * size.samples * size.regulators)


def _fit(size: Size, model: ModelSettings, targets: float, points: int) -> float:
    if model.estimator == "shared":
        return targets * points * 5e-7
    if model.kernel == "pooled":
        return _gram(size) + targets * _paths(size, model)
    # By leave-one-out error, about half of the targets turn out pooled and need one fit.
    windows = len(model.bandwidths or range(3))
    return points * (
        windows * _gram(size)
        + targets * _paths(size, model) * (0.5 if model.bandwidth_by == "loo" else windows)
    )


def _model_seconds(stage: str, size: Size, model: ModelSettings) -> float:
    is_local = model.estimator == "local"
    if stage == "tune_dataset":  # five folds of 32 targets, fitted in several ways
        fold, targets = replace(size, samples=math.ceil(0.8 * size.samples)), min(size.targets, 32)
        if not is_local:
            return 5 * 2 * _tune(fold, model, 1.8 * targets)
        return 5 * model.validate_fit * (_tune(fold, model, targets) + _fit(fold, model, targets, 16))
    if stage == "tune_targets":  # and each half-sample again, for about 300 targets of the data set
        half, leading = (
            replace(size, samples=math.ceil(size.samples / 2)),
            min(size.targets, 300 * size.share),
        )
        again = _tune(half, model, leading) + is_local * _fit(half, model, leading, 5)
        return _tune(size, model, size.targets) + model.subsamples * again
    if stage == "fit_samples":
        return _fit(size, model, size.targets, size.points)
    if stage == "xprediction_features":  # the networks again, without one fold
        return _tune(size, model, size.targets) + _fit(size, model, size.targets, size.points)
    return 0


def seconds(stage: str, size: Size, model: ModelSettings) -> float:
    """CPU seconds of one job."""
    return RATES.get(stage, OTHER)[0].of(size) + _model_seconds(stage, size, model)


def megabytes(stage: str, size: Size, model: ModelSettings) -> float:
    """Peak memory of one job."""
    if stage == "netscca":  # it keeps to the leading regulators
        size = replace(size, regulators=min(size.regulators, 3000))
    memory = RATES.get(stage, OTHER)[1].of(size)
    if stage == "fit_samples" and model.estimator == "local":  # a Gram per bandwidth, and every edge's curve
        memory += 1e-6 * (40 * size.regulators**2 + 24 * size.edges * size.points)
    if stage == "effects":  # the table itself, up to the default cap
        memory += 12e-6 * min(size.edges * size.samples, 25e6)
    return memory


def megabytes_in_one_process(size: Size, model: ModelSettings, threads: int, per_shard: int) -> float:
    """Peak memory of `NetworkProfiler.fit`, whose threads each work on a shard and share the libraries."""
    shard = replace(size, targets=per_shard)
    each = max(megabytes(stage, shard, model) - RATES[stage][1].start for stage in SHARDED)
    return max(megabytes("tune_dataset", size, model), megabytes("gather", size, model) + threads * each)


def disk(size: Size, model: ModelSettings, effect_values: int) -> float:
    """Megabytes that one modulator adds to the run's folder. Curves are kept in shards and store."""
    changing = 1 if model.estimator == "local" else 0.05
    values = min(size.edges * size.samples, effect_values) + 2 * changing * size.edges * size.points
    return DISK.of(size) + 4e-6 * values


def xprediction_disk(size: Size, settings: XpredictionSettings) -> float:
    """Megabytes of the screened features, which are kept for each fold and each permutation."""
    tables = settings.folds * (settings.permutations + 1) if settings.preset == "default" else 1
    return 8e-6 * tables * size.samples * min(settings.keep, size.edges)


def megabytes_to_request(estimate: float) -> int:
    """With a margin, and room for the two Snakemake processes that run beside a job on a cluster."""
    return math.ceil(1.5 * estimate + 250)


def minutes_to_request(estimate_seconds: float) -> int:
    """With a margin, and time for a first job to compile the kernels."""
    return math.ceil(4 * estimate_seconds / 60 + 5)


def targets_per_shard(size: Size, model: ModelSettings) -> int:
    """Shards of about `SHARD_SECONDS`, in an even number so that two cores finish together."""
    work = sum(_model_seconds(stage, size, model) for stage in SHARDED)
    # What each shard repeats, such as its Gram matrices, should stay a small part of it.
    repeated = IMPORT_SECONDS + sum(seconds(stage, replace(size, targets=0), model) for stage in SHARDED)
    if work < repeated:
        return size.targets
    shards = 2 * math.ceil(work / max(SHARD_SECONDS, 8 * repeated) / 2)
    return min(math.ceil(size.targets / shards), MOST_TARGETS)
