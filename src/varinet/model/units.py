"""Samples that share a donor, patient or line: they are left out together, and count for less."""

import numpy as np
from scipy import sparse
from scipy.special import ndtri, stdtrit

DIRECTIONS = 2  # of a curve, along which the units are compared


def deal(
    n: int,
    folds: int,
    seed: int | list[int],
    units: np.ndarray | None = None,
    order: np.ndarray | None = None,
) -> np.ndarray:
    """A fold number for each sample, the same within a unit.

    Units may be few, so neighbours in `order` go to different folds: each then spans the modulator.
    """
    rng = np.random.default_rng(seed)
    if units is None:
        return rng.permutation(n) % folds
    sizes = np.bincount(units)
    place = np.zeros(len(sizes)) if order is None else (np.bincount(units, order) / sizes).round(2)
    turns = rng.permuted(np.tile(np.arange(folds), (-(-len(sizes) // folds), 1)), axis=1).ravel()
    return turns[np.lexsort((rng.random(len(sizes)), place)).argsort()][units]


def standard_error(values: np.ndarray, units: np.ndarray | None) -> float:
    """Of the mean. With few units it is widened as t is, so that two of them still make a 95% interval."""
    if units is None:
        return float(values.std() / np.sqrt(len(values)))
    sums = np.bincount(units, values - values.mean())
    freedom = max(len(units) ** 2 / np.sum(np.bincount(units) ** 2.0) - 1, 1)
    widening = np.sqrt(1 + 1 / freedom) * stdtrit(freedom, 0.975) / ndtri(0.975)
    return float(np.linalg.norm(sums) / len(values) * widening)


class Grouping:
    """Measures design effects: how many samples are worth one independent sample."""

    def __init__(self, units: np.ndarray) -> None:
        self._members = sparse.csr_array((np.ones(len(units)), (units, np.arange(len(units)))))

    def sums(self, rows: np.ndarray) -> np.ndarray:
        """Units x rows."""
        return self._members @ rows.T

    def effects(self, rows: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """For each row's sum: its variance with the units independent, over that with the samples so.

        The samples' `weights` sum to 1.
        """
        rows, shares = rows - np.outer(rows.sum(axis=1), weights), self.sums(weights)
        by_unit = (self.sums(rows) ** 2).sum(axis=0) / max(1 - shares @ shares, 1e-9)
        return by_unit / ((rows**2).sum(axis=1) + 1e-300)

    def slope_effect(self, x: np.ndarray, y: np.ndarray, main: np.ndarray) -> float:
        """For the change of y's slope on x along the `main` directions, against a sandwich with no change.

        Few units give a rough variance, so the effect also grows until a normal likelihood falls as t's does.
        """
        design = x * np.vstack([np.ones(len(x)), main[:DIRECTIONS]])
        reading = np.linalg.pinv(design @ design.T, hermitian=True) @ design
        estimate, change = reading @ y, reading[1:]
        weight = self.sums(x * x)
        count = weight.sum() ** 2 / (weight @ weight + 1e-300)
        freedom = max(count - 2, 1)
        variance = np.sum(self.sums(change * (y - estimate @ design)) ** 2) * count / freedom + 1e-100
        squared_t = len(change) * (estimate[1:] @ estimate[1:]) / variance + 1e-9
        variance *= squared_t / ((freedom + 1) * np.log1p(squared_t / freedom))
        by_sample = np.sum((change * (y - x * (x @ y) / (x @ x + 1e-300))) ** 2) + 1e-100
        return max(float(variance / by_sample), 1.0)
