"""The methods that the study compares. Each gives evaluated samples x regulators coefficients."""

from collections.abc import Sequence
from typing import get_args

import numpy as np
import pandas as pd

from varinet.config.model import Criterion, ModelSettings
from varinet.model.local import local_fits
from varinet.model.problem import Problem
from varinet.model.space import Space
from varinet.studies.simulation.generate import Simulation

CRITERIA: tuple[str, ...] = get_args(Criterion)


def kernel_weights(modulator: pd.DataFrame, anchors: np.ndarray, bandwidth: float) -> np.ndarray:
    """Anchors x samples: the paper's kernel for one value, its product for two, and 1 within a class."""
    if isinstance(modulator.dtypes.iloc[0], pd.CategoricalDtype):
        classes = modulator.iloc[:, 0].cat.codes.to_numpy()
        return (classes[anchors, None] == classes).astype(float)
    values = modulator.to_numpy()
    if values.shape[1] == 2:
        # On (−1, 1) a window holds a share sqrt(πb/2) of the samples per column; keep the overall share.
        bandwidth = np.sqrt(2 * bandwidth / np.pi)
    return np.exp(-((values[anchors, None] - values) ** 2).sum(axis=2) / bandwidth)


def kernel_lasso(
    simulations: Sequence[Simulation], weights: np.ndarray, criteria: Sequence[str] = CRITERIA
) -> list[dict[str, np.ndarray]]:
    """For each data set and criterion, a lasso for every row of `weights`.

    The data sets have the same regulators, so they share each row's Gram and fold matrices.
    """
    x = np.ascontiguousarray(simulations[0].x.T)
    y, settings = np.array([simulation.y for simulation in simulations]), ModelSettings(restandardize=True)
    problem = Problem(x, y, np.full(len(y), -1), Space(np.zeros((x.shape[1], 1))), x[:0])
    fits = [{name: np.empty((len(weights), len(x))) for name in criteria} for _ in simulations]
    distinct, which = np.unique(weights, axis=0, return_inverse=True)
    for number, row in enumerate(distinct):
        for choices, fit in zip(local_fits(problem, row[None], settings, criteria), fits, strict=True):
            for name, choice in choices.items():
                fit[name][which == number] = choice.coef
    return fits


def pooled_lasso(simulations: Sequence[Simulation]) -> list[np.ndarray]:
    """One cross-validated lasso for all samples."""
    weights = np.ones((len(simulations[0].evaluated), len(simulations[0].y)))
    return [fit["cv"] for fit in kernel_lasso(simulations, weights, ["cv"])]


def default_estimator(simulation: Simulation) -> np.ndarray:
    """`NetworkProfiler` as users get it, less the stability, the verdict and the scan."""
    from varinet.profiler import NetworkProfiler

    expression = simulation.expression
    regulators = expression.columns[:-1]
    model = NetworkProfiler(cores=1, progress=False, subsamples=0, validate_fit=False, test_variation=False)
    model.fit(expression, simulation.modulator, regulators=regulators, targets=["y"])
    pairs = pd.DataFrame({"regulator": regulators, "target": "y"})
    return model.curves(pairs, expression.index[simulation.evaluated], units="weight").T
