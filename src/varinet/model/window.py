"""One weighting of the samples, whose Gram matrix all targets share."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from varinet.model.centring import Centring
from varinet.model.cholesky import subtract_rows
from varinet.model.solver import LOO, RSS, TRACE, VIOLATION, solve_path
from varinet.model.units import Grouping

STEP = 0.85  # each penalty of a path, as a share of the one before
MANY_SAMPLES = 2000  # from this effective size on, leverages are small enough to be replaced by their mean
PROBES = 64  # regulators on which a target's design effect is measured
CONSTANT = 1e-8  # a regulator that keeps less of its variance than this in a window is left out there
TOO_QUIET = 1e-3  # the same where the window restandardises, which would magnify what is left


class Posed(NamedTuple):
    """One target in one window."""

    centred: np.ndarray
    cov: np.ndarray
    variance: float
    penalty: np.ndarray
    effect: float


@dataclass(frozen=True)
class Path:
    """The fits of one target at falling penalties."""

    lambdas: np.ndarray
    sizes: np.ndarray
    members: np.ndarray
    values: np.ndarray
    stats: np.ndarray
    scale: np.ndarray
    held_out: Callable[[int], np.ndarray]
    """The leave-one-out residuals at a step, scaled by the root of the weights."""
    design_effect: float
    """How many samples are worth one independent sample."""

    def coef(self, step: int) -> np.ndarray:
        beta = np.zeros(len(self.scale))
        beta[self.members[step, : self.sizes[step]]] = self.values[step, : self.sizes[step]]
        return beta / self.scale

    @property
    def coefs(self) -> np.ndarray:
        """Steps x regulators."""
        steps, places = np.nonzero(np.arange(self.members.shape[1]) < self.sizes[:, None])
        beta = np.zeros((len(self.sizes), len(self.scale)))
        beta[steps, self.members[steps, places]] = self.values[steps, places]
        return beta / self.scale

    @property
    def rss(self) -> np.ndarray:
        return self.stats[:, RSS]

    @property
    def loo(self) -> np.ndarray:
        return self.stats[:, LOO]

    @property
    def trace(self) -> np.ndarray:
        return self.stats[:, TRACE]

    @property
    def violation(self) -> np.ndarray:
        """The largest distance of a gradient from its optimality condition, at each step."""
        return self.stats[:, VIOLATION]


class Window(Centring):
    """Solves, for any target y, with weights w that sum to 1:

        minimise  ½ Σ_i w_i (y_i − b0 − z_i·γ − x_i·β)² + λ Σ_j v_j (α |β_j| + (1 − α) β_j² / 2)

    `x` is regulators x samples and `z` covariates x samples. b0 and γ are unpenalised, unless `shrink`
    adds ½ Σ_c shrink_c γ_c². `standardize` rescales the regulators inside the window, as glmnet does;
    coefficients still come back in the units of `x`. With `units`, leave-one-out errors stand for leaving
    a whole unit out.
    """

    def __init__(
        self,
        x: np.ndarray,
        weights: np.ndarray | None = None,
        z: np.ndarray | None = None,
        shrink: np.ndarray | None = None,
        standardize: bool = False,
        units: np.ndarray | None = None,
    ) -> None:
        super().__init__(np.ones(x.shape[1]) if weights is None else weights, z, shrink)
        self.x, self.standardize, self.units = x, standardize, units
        self.grouping = None if units is None else Grouping(units)
        self.rows, self._pseudo_rows = self._project(x)
        variance = sum(np.einsum("ij,ij->i", rows, rows) for rows in (self.rows, self._pseudo_rows))
        spread = np.einsum("ij,ij->i", x, x) / x.shape[1] - x.mean(axis=1) ** 2
        floor = (TOO_QUIET if standardize else CONSTANT) * spread
        self.usable = variance > np.maximum(floor, 1e-20 * x[:, 0] ** 2)
        self.scale = np.ones(len(x))
        if standardize:
            self.scale = np.sqrt(np.where(self.usable, variance, 1.0))
            self.rows /= self.scale[:, None]
            self._pseudo_rows /= self.scale[:, None]
        whole = self.rows if shrink is None else np.hstack([self.rows, self._pseudo_rows])
        self.gram = whole @ whole.T

    def penalty(self, without: int = -1) -> np.ndarray:
        """Equal penalty weights, leaving out one regulator: the target itself."""
        penalty = np.ones(len(self.x))
        if without >= 0:
            penalty[without] = np.inf
        return penalty

    def design_effect(self, centred: np.ndarray, penalty: np.ndarray) -> float:
        """The variance of the target's products with the regulators, by unit over that by sample."""
        if self.grouping is None:
            return 1.0
        allowed = np.flatnonzero(np.isfinite(penalty))
        probes = allowed[:: len(allowed) // PROBES + 1]
        effects = self.grouping.effects(self.rows[probes] * centred, self.weights)
        return max(1.0, float(effects.sum()) / max(len(probes), 1))

    @cached_property
    def rough_rows(self) -> np.ndarray:
        """In single precision, which is enough to judge a fit and takes half the time."""
        return self.rows.astype(np.float32)

    @cached_property
    def rough_gram(self) -> np.ndarray:
        return self.gram.astype(np.float32)

    def pose(self, y: np.ndarray, penalty: np.ndarray | None, cov: np.ndarray | None = None) -> Posed:
        centred, pseudo = self._project(y)
        if cov is None:
            cov = self.rows @ centred + self._pseudo_rows @ pseudo
        penalty = np.where(self.usable, 1.0 if penalty is None else penalty, np.inf)
        variance = float(centred @ centred + pseudo @ pseudo)
        return Posed(centred, cov, variance, penalty, self.design_effect(centred, penalty))

    def steps(self, posed: Posed, alpha: float, lowest: float, deep: bool = False) -> np.ndarray:
        """A path's penalties, from the largest that selects anything down to `lowest` at most."""
        cov, penalty = posed.cov, posed.penalty
        top = max(np.max(np.abs(cov) / np.where(penalty > 0, penalty, np.inf), initial=0.0), 1e-12)
        steps = 72 if deep else 43 if len(cov) < self.n_eff else 30
        # Mixing in ridge raises the top of the path; its foot stays, so the steps lengthen.
        widen = 1 / max(alpha, 1e-3)
        lambdas = top * widen * (STEP / widen ** (1 / steps)) ** np.arange(steps)
        return lambdas[: max(np.count_nonzero(lambdas >= lowest), 1)]

    def most_active(self, alpha: float) -> int:
        """Beyond this, regulators outnumber the samples that carry any weight."""
        return min(len(self.x), int(2 * self.n_eff)) if alpha else len(self.x)

    def path(
        self,
        y: np.ndarray,
        penalty: np.ndarray | None = None,
        alpha: float = 1.0,
        lambdas: np.ndarray | None = None,
        *,
        cov: np.ndarray | None = None,
        loo: bool = True,
        trace: bool = False,
        strictness: float | None = None,
        lowest: float = 0.0,
    ) -> Path:
        """Fit `y` at each penalty, by default at its `steps` down to `lowest`.

        `cov` is `rows @ centre(y)`, for callers that compute it for many targets at once. `loo` and `trace`
        ask for what `gic` and `gic_lqa` need. Given a `strictness`, the path ends once `gic` has stopped
        improving.
        """
        posed, most = self.pose(y, penalty, cov), len(self.x)
        if lambdas is None:
            lambdas, most = self.steps(posed, alpha, lowest, strictness is not None), self.most_active(alpha)
        return self.solve(posed, alpha, lambdas, loo, trace, strictness, most)

    def solve(
        self,
        posed: Posed,
        alpha: float,
        lambdas: np.ndarray,
        loo: bool,
        trace: bool = False,
        strictness: float | None = None,
        most: int | None = None,
        start: np.ndarray | None = None,
    ) -> Path:
        """The path ends before over `most` regulators are active. `start` is a guess at its first fit."""
        centred, cov, variance, penalty, effect = posed
        most = min(most or len(cov), len(cov) if alpha < 1 else len(centred))
        even = loo and not trace and alpha == 1 and self.n_eff >= MANY_SAMPLES
        by_sample = (loo or trace) and not even
        wanted, size = slice(None if by_sample else 0), self.n_eff / effect
        spare = max(size - len(self.basis), 1.0)
        rows = self.rough_rows if alpha or not loo else self.rows  # ridge's leave-one-out error is exact
        sizes, members, values, stats, residuals = solve_path(
            self.gram,
            cov,
            variance,
            penalty,
            float(alpha),
            np.array(lambdas, dtype=float),
            most,
            np.empty(0) if start is None else start,
            rows if by_sample else np.empty((len(cov), 0), np.float32),
            centred[wanted],
            self.leverage[wanted],
            (effect - 1) * self.weights[wanted],
            spare if even else 0.0,
            trace,
            float(strictness or loo),
            strictness is not None,
        )
        if even:
            stats[:, LOO] *= (size / spare) ** 2

        def held_out(step: int) -> np.ndarray:
            if not even:
                return residuals[step]
            residual = centred.copy()
            subtract_rows(residual, self.rows, members[step], values[step], sizes[step])
            return residual * size / max(spare - sizes[step], 1e-6)

        return Path(lambdas[: len(sizes)], sizes, members, values, stats, self.scale, held_out, effect)
