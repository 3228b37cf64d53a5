"""Choose the penalty, the mixing and the window by one criterion or by many, on the same paths."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from varinet.model.criteria import classical, gic, gic_lqa
from varinet.model.search import best_by_lqa
from varinet.model.units import deal
from varinet.model.window import Path, Window

FOLDS = 10
MANY_REGULATORS = 100  # with fewer, or fewer than samples, solving every fit is as quick as ruling some out
NEIGHBOURS = np.array([1, 2, 3, 4, 3, 2, 1]) / 16


@dataclass(frozen=True)
class Choice:
    """The fit that a criterion prefers."""

    score: float
    window: int
    alpha: float
    path: Path
    step: int

    @cached_property
    def coef(self) -> np.ndarray:
        return self.path.coef(self.step)

    @property
    def loo(self) -> float:
        return float(self.path.loo[self.step])

    @property
    def held_out(self) -> np.ndarray:
        return self.path.held_out(self.step)

    @property
    def violation(self) -> float:
        return float(self.path.violation[self.step])


class Chooser:
    """Candidate windows (one per bandwidth), shared by any number of targets."""

    def __init__(
        self,
        windows: Sequence[Window],
        criteria: Sequence[str] = ("gic",),
        alphas: Sequence[float] = (1.0,),
        seed: int = 0,
        loo: bool = False,
        steady: bool = False,
    ) -> None:
        """`loo` asks for leave-one-out residuals even if no criterion needs them.

        `steady` averages plain `gic` over neighbouring penalties: it jumps whenever a regulator enters.
        """
        self.steady = steady
        self.loo = loo or "gic" in criteria
        self.windows, self.criteria, self.alphas, self.seed = windows, criteria, alphas, seed

    @cached_property
    def _folds(self) -> list[list[tuple[np.ndarray, Window, np.ndarray]]]:
        fold = deal(len(self.windows[0].weights), FOLDS, self.seed, self.windows[0].units)
        return [[_leave_out(window, fold == k) for k in np.unique(fold)] for window in self.windows]

    def choose(
        self,
        y: np.ndarray,
        penalty: np.ndarray | None = None,
        strictness: float = 1.0,
        cov: np.ndarray | None = None,
        lowest: float = 0.0,
    ) -> dict[str, Choice]:
        """Each criterion's best fit. `strictness` is the factor c of `gic`, and `lowest` a floor for λ."""
        many = max(MANY_REGULATORS, min(window.n_eff for window in self.windows))
        if tuple(self.criteria) == ("gic_lqa",) and len(self.windows[0].x) >= many:
            found = best_by_lqa(self.windows, self.alphas, y, penalty, self.loo, lowest)
            return {"gic_lqa": Choice(*found, step=0)}
        best: dict[str, Choice] = {}
        for number, window in enumerate(self.windows):
            for alpha in self.alphas:
                path = window.path(
                    y,
                    penalty,
                    alpha,
                    cov=cov,
                    lowest=lowest,
                    loo=self.loo,
                    trace="gic_lqa" in self.criteria,
                    strictness=1.0 if tuple(self.criteria) == ("gic",) else None,
                )
                for name, scores in self._scores(number, path, y, penalty, alpha, strictness):
                    step = int(scores.argmin())
                    if name not in best or scores[step] < best[name].score:
                        best[name] = Choice(float(scores[step]), number, alpha, path, step)
        return best

    def best(
        self,
        y: np.ndarray,
        penalty: np.ndarray | None = None,
        strictness: float = 1.0,
        cov: np.ndarray | None = None,
        lowest: float = 0.0,
    ) -> Choice:
        """The first criterion's best fit."""
        return self.choose(y, penalty, strictness, cov, lowest)[self.criteria[0]]

    def _scores(
        self,
        number: int,
        path: Path,
        y: np.ndarray,
        penalty: np.ndarray | None,
        alpha: float,
        strictness: float,
    ) -> Iterator[tuple[str, np.ndarray]]:
        n = len(y) / path.design_effect
        for name in self.criteria:
            if name == "gic":
                scores = gic(path.rss, path.loo, strictness)
                yield name, _steadied(scores) if self.steady and strictness == 1 else scores
            elif name == "gic_lqa":
                yield name, gic_lqa(path.rss, path.trace, n)
            elif name == "cv":
                yield name, self._cross_validate(number, path, y, penalty, alpha)
            else:
                usable = self.windows[number].usable & np.isfinite(1.0 if penalty is None else penalty)
                yield name, classical(name, path.rss, path.sizes, n, int(usable.sum()))

    def _cross_validate(
        self, number: int, path: Path, y: np.ndarray, penalty: np.ndarray | None, alpha: float
    ) -> np.ndarray:
        errors = np.zeros(len(path.lambdas))
        for out, window, x in self._folds[number]:
            coefs = window.path(y, penalty, alpha, path.lambdas, loo=False).coefs
            residual = y[out] - window.gamma(y) @ window.design[:, out] - coefs @ x
            errors[: len(coefs)] += residual**2 @ self.windows[number].weights[out]
            errors[len(coefs) :] = np.inf
        return errors


def _steadied(scores: np.ndarray) -> np.ndarray:
    padded = scores[np.clip(np.arange(-3, len(scores) + 3), 0, len(scores) - 1)]
    return np.convolve(padded, NEIGHBOURS, "valid")


def _leave_out(whole: Window, out: np.ndarray) -> tuple[np.ndarray, Window, np.ndarray]:
    """A fold, the window without it, and its regulators less what that window's covariates give."""
    window = Window(whole.x, whole.weights * ~out, whole.z, whole.shrink, whole.standardize)
    return out, window, whole.x[:, out] - window.gamma(whole.x) @ window.design[:, out]
