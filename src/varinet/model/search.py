"""The papers' search over bandwidths, mixings and penalties, which scores only the fits that could win.

Each fit gets a lower bound on `gic_lqa`, from a rough solution if it is large. Fits are taken from the most
promising on, sharpened, and solved and scored exactly if they can still beat the best so far.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from varinet.model.criteria import gic_lqa
from varinet.model.descent import rough_path
from varinet.model.window import Path, Posed, Window

LARGE = 128  # regulators; smaller fits are quick to solve, and hard to bound
ERRORS = (0.3, 0.1, 0.01)  # of ever sharper descents, which overstate sizes and residuals by less
LEAST_TRACE = 0.5  # for each regulator, as a share of the smallest seen in the search


@dataclass(frozen=True)
class _Fit:
    window: Window
    posed: Posed
    alpha: float
    lam: float
    coef: np.ndarray
    rss: float
    error: float = 0.0

    @property
    def size(self) -> int:
        return int(np.count_nonzero(self.coef))

    def bound(self, trace_of_each: float) -> float:
        n, sure = len(self.posed.centred) / self.posed.effect, 1 - self.error
        return float(gic_lqa(self.rss * sure, trace_of_each * self.size * sure, n))

    def rough(self, lambdas: np.ndarray, error: float, most: float = np.inf) -> list["_Fit"]:
        """The fits at these penalties, starting from this one."""
        _, cov, variance, penalty, _ = self.posed
        gram = self.window.rough_gram
        found = rough_path(gram, cov, variance, penalty, self.alpha, lambdas, most, self.coef, error)
        steps = zip(lambdas, *found, strict=False)
        return [replace(self, lam=lam, coef=coef, rss=rss, error=error) for lam, coef, rss in steps]

    def sharper(self) -> "_Fit":
        if self.error > ERRORS[-1]:
            return self.rough(np.array([self.lam]), ERRORS[ERRORS.index(self.error) + 1])[0]
        exact = self.solve(loo=False, trace=False)
        return replace(self, coef=exact.coef(0) * exact.scale, rss=exact.rss[0], error=0.0)

    def solve(self, loo: bool, trace: bool) -> Path:
        return self.window.solve(self.posed, self.alpha, np.array([self.lam]), loo, trace, start=self.coef)


def _fits(window: Window, posed: Posed, alpha: float) -> Iterator[_Fit]:
    """Those of a path, which ends before the first that has too many regulators."""
    lambdas, most = window.steps(posed, alpha), window.most_active(alpha)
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
    windows: Sequence[Window], alphas: Sequence[float], y: np.ndarray, penalty: np.ndarray | None, loo: bool
) -> tuple[float, int, float, Path]:
    """The best score, with its window and mixing, and its fit as a path of one step."""
    problems = [(window, window.pose(y, penalty)) for window in windows]
    waiting = [fit for problem in problems for alpha in alphas for fit in _fits(*problem, float(alpha))]
    found: list[tuple[float, int, float, Path]] = []
    best = np.inf
    traces: list[tuple[float, float]] = []  # for each regulator, with the window's effective size
    for fit in sorted(waiting, key=lambda fit: fit.bound(0.5)):
        # A narrow window's trace is larger, at most by as much as its effective size is smaller.
        least = LEAST_TRACE * min(
            (each * min(size / fit.window.n_eff, 1) for each, size in traces), default=0
        )
        while fit.bound(least) <= best and fit.error > ERRORS[-1]:
            fit = fit.sharper()
        if fit.bound(least) <= best:
            path = fit.solve(loo, trace=True)
            if path.sizes[0] > fit.window.most_active(fit.alpha):
                continue
            score = float(gic_lqa(path.rss[0], path.trace[0], len(y) / path.design_effect))
            found.append((score, windows.index(fit.window), fit.alpha, path))
            best = min(best, score)
            if np.isfinite(score):
                traces.append((path.trace[0] / max(path.sizes[0], 1), fit.window.n_eff))
    return min(found, key=lambda one: one[:2])
