"""The stages of a fit. The workflow runs each as jobs, and `NetworkProfiler` runs them in one process."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import scipy.linalg  # noqa: F401  The kernels' BLAS must be loaded before its threads can be limited.
from threadpoolctl import ThreadpoolController

from varinet import cost, memory
from varinet.config.model import ModelSettings
from varinet.inputs.dataset import Dataset
from varinet.model import fitting, planning
from varinet.model.problem import Fitted, Mapper, Plan, Progress, Tuned, silent
from varinet.model.stability import stability
from varinet.networks.encoding import problem_of, space_of
from varinet.networks.gathering import Gathering
from varinet.progress import Meter
from varinet.store.curves import CurvesInMemory, write_curves
from varinet.store.result import MANIFEST, Tables, write_tables
from varinet.store.scan import Scanned

TARGETS_PER_SHARD = 500
THREADS_PAY_FROM = 300  # regulators; with fewer, the time goes to Python, which runs one thread at a time

_controller = cache(ThreadpoolController)


def one_thread() -> Any:
    """The matrices are too small for BLAS threads to pay; the cores go to shards of targets."""
    return _controller().limit(limits=1, user_api="blas")


def count_points(data: Dataset, settings: ModelSettings) -> int:
    """How many positions are fitted: one per sample, or fewer with ties, classes or a grid."""
    space = space_of(data, settings)
    return len(space.points(planning.choose_grid(space, len(data.targets), settings)))


def tune_dataset(
    data: Dataset, settings: ModelSettings, progress: Progress | None = None, mapper: Mapper = map
) -> Plan:
    with one_thread():
        return planning.make_plan(problem_of(data, settings), settings, progress or silent, mapper)


def tune_targets(data: Dataset, plan: Plan, progress: Progress | None = None) -> Tuned:
    """Tune each of `data`'s targets, and find the stability of those that may be called or drawn."""
    report = progress or silent
    share = 0.5 if plan.settings.subsamples else 1.0
    with one_thread():
        problem = problem_of(data, plan.settings)
        recipes = fitting.tune(
            problem, plan, lambda done, total: report(int(1000 * share * done / total), 1000)
        )
        shares = [np.empty(0, np.float32)] * len(recipes)
        leading = planning.best_correlation(problem) >= plan.leading
        wanted = np.flatnonzero(leading | [bool(recipe.own_curves) for recipe in recipes])
        if plan.settings.subsamples and len(wanted):
            varying = np.array([recipes[target].varying_share for target in wanted])
            found = stability(
                problem.for_targets(wanted),
                plan,
                varying,
                lambda done, total: report(500 + 500 * done // total, 1000),
            )
            for target, row in zip(wanted, found, strict=True):
                shares[target] = row
    report(1000, 1000)
    return Tuned(list(data.targets), recipes, shares)


def fit_points(
    data: Dataset, plan: Plan, tuned: Tuned, points: slice, progress: Progress | None = None
) -> Fitted:
    with one_thread():
        if plan.settings.estimator == "shared":  # its recipes hold all that it needs of the genes
            data = replace(data, regulators=data.regulators[:0], targets=data.targets[:0])
        problem = problem_of(data, plan.settings)
        where = problem.space.points(plan.grid)[points]
        curves = fitting.fit(problem, plan, tuned.recipes, where, progress or silent)
    return Fitted(tuned.targets, points.start or 0, curves)


def gather(
    data: Dataset,
    plan: Plan,
    parts: Iterable[tuple[Tuned, list[Fitted]]],
    scanned: Scanned,
    folder: Path,
    source: Path | None = None,
) -> None:
    """Write the store, holding one part's curves at a time."""
    (folder / MANIFEST).unlink(missing_ok=True)
    with one_thread():
        gathering = Gathering(data, plan, scanned)
        write_curves(gathering.curves(parts), len(gathering.points), folder)
        write_tables(gathering.tables(), data, folder, source)


def fit_in_memory(
    data: Dataset,
    settings: ModelSettings,
    plan: Plan | None,
    scan: Callable[[], Scanned],
    cores: int | None,
    progress: Progress | bool | None,
) -> tuple[Tables, CurvesInMemory]:
    """All the stages, on threads. Given a `plan`, the data set is not tuned again."""
    available = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    threads = (cores or available or 1) if len(data.regulators) >= THREADS_PAY_FROM else 1
    count = min(threads * -(-len(data.targets) // (threads * TARGETS_PER_SHARD)), len(data.targets))
    shards = [data.targets[part] for part in np.array_split(np.arange(len(data.targets)), count)]
    fit_share = 0.8 if settings.estimator == "local" else 0.05
    points = count_points(data, settings)
    size = cost.Size(len(data.samples), len(data.regulators), len(data.targets), points)
    memory.require(cost.megabytes_in_one_process(size, settings, threads, len(shards[0])))

    with Meter(progress) as meter, one_thread(), ThreadPoolExecutor(threads) as pool:
        mapper: Mapper = pool.map if threads > 1 else map
        scanning = pool.submit(scan).result if threads > 1 else scan
        tuned_plan = plan or tune_dataset(data, settings, meter.part(0.1), mapper)

        def fit_shard(targets: pd.Index) -> tuple[Tuned, list[Fitted]]:
            part = replace(data, targets=targets)
            tuned = tune_targets(part, tuned_plan, meter.part((0.9 - fit_share) / count))
            return tuned, [fit_points(part, tuned_plan, tuned, slice(None), meter.part(fit_share / count))]

        parts = mapper(fit_shard, shards)
        try:
            gathering = Gathering(data, tuned_plan, scanning())
            values = np.vstack(list(gathering.curves(parts)))
        finally:
            meter.stop()  # or an interrupted fit would wait for its threads to finish
        return gathering.tables(), CurvesInMemory(values)
