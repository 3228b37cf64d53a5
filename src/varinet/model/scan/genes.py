"""The genes as the tests see them, and the tests of single genes: level and spread."""

from collections.abc import Callable, Iterator
from functools import cached_property

import numpy as np

from varinet.config.model import CALLED
from varinet.model.problem import Problem, Trend
from varinet.model.scan import loops
from varinet.model.scan.design import Design, Removal
from varinet.model.scan.scores import Scores, Terms
from varinet.model.scan.significance import q_values
from varinet.model.trend import trend_design

CENTRED_UNIT = 10  # samples; taking the mean out of smaller units would leave little of their co-expression
BLOCK_VALUES = 200_000  # in one block of rows, which then stays in the cache


def blocks(count: int, width: int) -> Iterator[slice]:
    step = max(BLOCK_VALUES // width, 1)
    return (slice(start, start + step) for start in range(0, count, step))


class Genes:
    """Rows are the regulators, the targets that are no regulators, and last a row of zeros for "none"."""

    def __init__(self, problem: Problem, trend: Trend) -> None:
        self.problem = problem
        self.design = design = Design(problem)
        self.units, self.contrasts, self.n = design.units, design.contrasts, problem.space.n
        others = problem.own < 0
        self.regulators = len(problem.x)
        self.targets = np.where(others, self.regulators + others.cumsum() - 1, problem.own)
        """Each target's row."""
        self.raw = np.vstack([problem.x, problem.y[others], np.zeros(self.n)], dtype=np.float32)
        self.count = len(self.raw) - 1
        self.weights = (self.units.weights / self.units.count).astype(np.float32)

        by_unit = bool(np.median(self.units.sizes) >= CENTRED_UNIT)
        self.detrend = Removal(self.units, trend_design(problem, trend), by_unit)
        self.left = self.detrend(self.raw)
        """Without the covariates and the trend."""
        self.usable = self.deviation(self.left)[:, 0] > 1e-3
        self.left[~self.usable] = 0
        self.spare = self.n - float(self.detrend.leverage.sum())

    def deviation(self, rows: np.ndarray) -> np.ndarray:
        return loops.deviations(np.ascontiguousarray(rows, np.float32), self.weights)

    @cached_property
    def r(self) -> np.ndarray:
        """Residuals with equal leverage, capped, centred and standardised."""
        r, scale = (
            np.empty_like(self.left),
            np.maximum(1 - self.detrend.leverage, 0.05).astype(np.float32) ** -0.5,
        )
        for block in blocks(len(r), self.n):
            rows = loops.capped(self.left[block] * scale, self.weights)
            rows -= (rows @ self.weights)[:, None]
            np.divide(rows, self.deviation(rows), out=r[block])
        return r

    @cached_property
    def levels(self) -> np.ndarray:
        """Standardised, with only the covariates taken out."""
        rows = self.design.for_phi(self.raw)
        deviation = self.deviation(rows)
        return np.multiply(rows, (deviation > 1e-3) / deviation, out=rows)

    def z(self, values: Callable[[slice], np.ndarray], count: int) -> np.ndarray:
        """Contrasts x rows: whether each row of centred `values` follows the modulator. NaN if it is flat."""
        z = np.empty((len(self.contrasts), count))
        for block in blocks(count, self.n):
            rows = values(block)
            for number, contrast in enumerate(self.contrasts):
                z[number, block] = Terms.of(contrast.phi, rows, contrast, self.units).z()
            z[:, block][:, self.deviation(rows)[:, 0] < 1e-6] = np.nan
        return z

    def of_rows(self, rows: np.ndarray) -> np.ndarray:
        return self.z(lambda block: self.design.for_phi(rows[block]), len(rows))

    @cached_property
    def level(self) -> np.ndarray:
        return self.z(lambda block: self.levels[:-1][block], self.count)

    @cached_property
    def spread(self) -> np.ndarray:
        """The fitted trend's own error moves most sizes of a skewed gene alike, so the terms count it."""
        terms = loops.spreads(self.r[:-1], self.left[:-1], self.weights)
        fitted = self.detrend.leverage > 0.95  # such a sample has no residual, which is not a small one
        terms[:, fitted] = (terms @ (~fitted / (~fitted).sum()).astype(np.float32))[:, None]
        return self.of_rows(terms)

    def _called(self, z: np.ndarray) -> np.ndarray:
        return np.r_[q_values(Scores.of(z, self.contrasts).p) < CALLED, False]

    @cached_property
    def spread_moves(self) -> np.ndarray:
        return self._called(self.spread)

    @cached_property
    def level_moves(self) -> np.ndarray:
        return self._called(self.level)

    def own_level(self, rows: np.ndarray, regulators: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Contrasts x rows: the score of a gene's level given its `regulators`, and their share of it."""
        z, explained = np.empty((2, len(self.contrasts), len(rows)))
        for block in blocks(len(rows), self.n * (regulators.shape[1] + 1)):
            model, levels = Regression(self.levels[regulators[block]], self), self.levels[rows[block]]
            for number, contrast in enumerate(self.contrasts):
                phi = model(np.broadcast_to(contrast.phi, levels.shape))
                own = Terms.of(phi, model(levels), contrast, self.units, model.fitted)
                whole = Terms.of(contrast.phi, levels, contrast, self.units).slope
                z[number, block], explained[number, block] = own.z(), 1 - own.slope / (whole + 1e-20)
        return z, np.clip(explained, 0, 1)


class Regression:
    """Least squares on each test's own `terms` (tests x terms x samples)."""

    def __init__(self, terms: np.ndarray, genes: Genes) -> None:
        self.terms, self.weights = np.ascontiguousarray(terms, np.float32), genes.weights
        self.inverses, present = loops.inverse_grams(self.terms, self.weights)
        self.fitted = present / genes.n

    def __call__(self, rows: np.ndarray) -> np.ndarray:
        return loops.residuals(
            np.require(rows, np.float32, ["C", "W"]), self.terms, self.inverses, self.weights
        )
