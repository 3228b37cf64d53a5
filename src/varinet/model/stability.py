"""How often each edge is selected again when the selection is redone on half of the samples, or units."""

import numpy as np

from varinet.model.fitting import fit, tune
from varinet.model.problem import Plan, Problem, Progress, silent
from varinet.model.shared import SharedEstimator
from varinet.model.units import deal

LOCAL_ANCHORS = 5  # the `local` estimator selects an edge if it does so at any of these


def stability(problem: Problem, plan: Plan, varying: np.ndarray, progress: Progress = silent) -> np.ndarray:
    """Targets x regulators, from 0 to 1. Every shard of targets draws the same subsamples.

    `varying` is the share of each target's edges that vary in all samples. The default estimator keeps
    to that form.
    """
    n, repeats = problem.space.n, plan.settings.subsamples
    counts = np.zeros((len(problem.y), len(problem.x)), np.float32)
    for repeat in range(repeats):
        # Each split is used both ways round, which gives steadier shares than independent halves do.
        side = deal(n, 2, [plan.settings.seed, 1, repeat // 2], problem.units, problem.space.order)
        half = problem.in_samples(side == repeat % 2)
        if plan.settings.estimator == "local":
            anchors = half.space.cells(LOCAL_ANCHORS)[1]
            selected = [curves.regulators for curves in fit(half, plan, tune(half, plan), anchors)]
        else:
            estimator = SharedEstimator(half, plan)
            selected = [estimator.selected(target, share) for target, share in enumerate(varying)]
        for target, regulators in enumerate(selected):
            counts[target, regulators] += 1
        progress(repeat + 1, repeats)
    return counts / repeats
