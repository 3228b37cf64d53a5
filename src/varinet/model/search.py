"""The papers' search over bandwidths, mixings and penalties, which scores only the fits that could win.

Each fit has a lower bound on `gic_lqa`, from a rough solution if it is large. The fit with the lowest bound
is worked out a little further, again and again, until the lowest is an exact score.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.linalg.lapack import spotrf, spotrs

from varinet.model.criteria import gic_lqa, whole_trace
from varinet.model.descent import rough_path
from varinet.model.window import Path, Posed, Window

LARGE = 128  # regulators; smaller fits are quick to solve, and hard to bound
ERRORS = (0.3, 0.1, 0.01)  # of ever sharper descents, which overstate sizes and residuals by less
LEAST_TRACE = 0.5  # for each regulator, as a share of the smallest seen in the search
PROBES = 16  # of random signs, for the trace of a rough fit


@dataclass(frozen=True)
class _Fit:
    window: Window
    posed: Posed
    alpha: float
    lam: float
    coef: np.ndarray
    rss: float
    error: float = 0.0
    trace: float = np.nan
    """At least this much, or exactly if there is a `path`."""
    path: Path | None = None

    @cached_property
    def size(self) -> int:
        return int(np.count_nonzero(self.coef))

    def bounds(self) -> tuple[float, float, float]:
        """The least that its residual variance, size and trace can be."""
        return self.rss * (1 - self.error), self.size * (1 - self.error), self.trace

    def rough(self, lambdas: np.ndarray, error: float, most: float = np.inf) -> list["_Fit"]:
        """The fits at these penalties, starting from this one."""
        _, cov, variance, penalty, _ = self.posed
        gram = self.window.rough_gram
        found = rough_path(gram, cov, variance, penalty, self.alpha, lambdas, most, self.coef, error)
        steps = zip(lambdas, *found, strict=False)
        return [_Fit(self.window, self.posed, self.alpha, *step, error, self.trace) for step in steps]

    def sharper(self) -> "_Fit":
        if self.error > ERRORS[-1]:
            return self.rough(np.array([self.lam]), ERRORS[ERRORS.index(self.error) + 1])[0]
        exact = self._solve(loo=False, trace=False)
        return replace(self, coef=exact.coef(0) * exact.scale, rss=exact.rss[0], error=0.0)

    def further(self, loo: bool) -> "_Fit":
        """With the cheapest of the steps that are left."""
        if self.error == ERRORS[1] and np.isnan(self.trace):
            return replace(self, trace=self._least_trace())
        if self.error > ERRORS[-1]:
            return self.sharper()
        path = self._solve(loo, trace=True)
        trace = path.trace[0] if path.sizes[0] <= self.window.most_active(self.alpha) else np.inf
        return replace(self, coef=path.coef(0), rss=path.rss[0], error=0.0, trace=trace, path=path)

    def _solve(self, loo: bool, trace: bool) -> Path:
        return self.window.solve(self.posed, self.alpha, np.array([self.lam]), loo, trace, start=self.coef)

    def _least_trace(self) -> float:
        """Hutchinson's estimate, less this fit's error. 0 if the descent or the factorisation failed."""
        if not self.rss or not self.size:
            return 0.0
        active, sure = np.flatnonzero(self.coef), 1 - self.error
        beta, rows = self.coef[active], self.window.rough_rows[active]
        matrix = self.window.rough_gram.take(active, axis=0).take(active, axis=1)
        curvature = self.lam * self.posed.penalty[active] * (self.alpha / np.abs(beta) + 1 - self.alpha)
        matrix[np.diag_indices(len(active))] += curvature
        factor, failed = spotrf(matrix.T, lower=True, overwrite_a=True, clean=False)
        if failed:
            return 0.0
        residual = (self.posed.centred - beta.astype(np.float32) @ rows).astype(np.float32)
        signs = np.random.default_rng(0).choice(np.array([-1, 1], np.float32), (PROBES, len(residual)))
        along = rows @ np.vstack([residual, residual * signs]).T
        solved = spotrs(factor, along, lower=True)[0]
        pulled = (solved[:, 0] @ rows).astype(float)
        return sure * whole_trace(residual, sure * pulled, float((along * solved)[:, 1:].sum()) / PROBES)


def _fits(window: Window, posed: Posed, alpha: float, lowest: float) -> Iterator[_Fit]:
    """Those of a path, which ends before the first that has too many regulators."""
    lambdas, most = window.steps(posed, alpha, lowest), window.most_active(alpha)
    small = window.solve(posed, alpha, lambdas, loo=False, most=min(most, LARGE))
    steps = zip(small.lambdas, small.coefs * window.scale, small.rss, strict=True)
    fits = [_Fit(window, posed, alpha, *step) for step in steps]
    yield from fits
    for fit in fits[-1].rough(lambdas[len(fits) :], ERRORS[0], most / (1 - ERRORS[0])):
        while fit.error and fit.size * (1 - fit.error) <= most < min(
            fit.size * (1 + ERRORS[-1]), len(fit.coef)
        ):
            fit = fit.sharper()
        if fit.size > most:
            return
        yield fit


def best_by_lqa(
    windows: Sequence[Window],
    alphas: Sequence[float],
    y: np.ndarray,
    penalty: np.ndarray | None,
    loo: bool,
    lowest: float,
) -> tuple[float, int, float, Path]:
    """The best score, with its window and mixing, and its fit as a path of one step."""
    problems = [(window, window.pose(y, penalty)) for window in windows]
    fits = [fit for problem in problems for alpha in alphas for fit in _fits(*problem, float(alpha), lowest)]
    n, n_eff = np.array([(len(y) / fit.posed.effect, fit.window.n_eff) for fit in fits]).T
    rss, sizes, traces = np.array([fit.bounds() for fit in fits]).T
    seen = np.full(len(fits), np.inf)  # the smallest trace for each regulator
    while True:
        guessed = LEAST_TRACE * np.nan_to_num(seen, posinf=0) * sizes
        scores = gic_lqa(rss, np.where(np.isnan(traces), guessed, traces), n)
        fit = fits[number := int(scores.argmin())]
        if fit.path:
            return float(scores[number]), windows.index(fit.window), fit.alpha, fit.path
        fits[number] = fit = fit.further(loo)
        rss[number], sizes[number], traces[number] = fit.bounds()
        if fit.trace > 0:
            # A narrow window's trace is larger, at most by as much as its effective size is smaller.
            seen = np.minimum(seen, fit.trace / max(fit.size, 1) * np.minimum(n_eff[number] / n_eff, 1))
