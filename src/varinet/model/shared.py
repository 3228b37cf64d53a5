"""The default estimator, which shares evidence along the modulator.

A target's edges are β_j(m) = a_j + f_j(m), where a few have a curve f_j of their own, or β_j(m) = a_j · h(m),
where all follow one. The lasso gives a, and empirical Bayes the curves, in turn. `gic` chooses the form.
"""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from varinet.model.cholesky import subtract_rows
from varinet.model.compare import Choice, Chooser
from varinet.model.criteria import gic
from varinet.model.posterior import Departure, prior_odds, quick_evidence, settle, squared_scores
from varinet.model.prior import penalty_factors
from varinet.model.problem import Plan, Problem, Recipe, Term
from varinet.model.shapes import Shapes
from varinet.model.terms import freedom_left, kept_share
from varinet.model.trend import unpenalised_terms
from varinet.model.window import Window

OPEN_DOOR = 2.0  # standard errors added to each coefficient in its weight, so that a missed edge can return
PLAUSIBLE = 0.05  # quick odds of a curve from which it is worked out
DIFFUSE = 3.0  # standard errors by which the regulators' slopes together must exceed chance
CHARGE = 4.0  # in n log error, for each degree of freedom of a curve, when forms are compared
OFF = 2.2  # standard errors within which a curve may be set to zero
NEWCOMERS = 300  # regulators that one pass may take up
FIRST = 8  # of them, that are tried for a curve before the rest are looked at again
PASSES = 12
PASS_STRICTNESS = 2.0  # while a common curve is sought: enough to sharpen it, and keeps weak edges


@dataclass(frozen=True)
class Fit:
    """A target's edges: `coef` times the `common` curve if there is one, plus their `own` curves."""

    coef: np.ndarray
    choice: Choice
    residual: np.ndarray
    own: dict[int, Departure] = field(default_factory=dict)
    common: Departure | None = None

    @property
    def freedom(self) -> float:
        return self.common.freedom if self.common else sum(curve.freedom for curve in self.own.values())

    @property
    def size(self) -> float:
        """How many independent samples the data are worth."""
        return len(self.residual) / self.choice.path.design_effect

    def score(self, strictness: float = 1.0, charge: float = 2.0) -> float:
        """n · `gic`, with a `charge` for each degree of freedom of the curves."""
        rss = self.choice.path.rss[self.choice.step]
        return self.size * gic(rss, self.choice.loo, strictness) + charge * self.freedom


class Start(NamedTuple):
    """A target's plain lasso, from which all its other fits set out."""

    y: np.ndarray
    penalty: np.ndarray
    choice: Choice


class SharedEstimator:
    """Holds what the targets of one problem share. Genes are as `window.centre` gives them."""

    def __init__(self, problem: Problem, plan: Plan) -> None:
        self.problem, self.plan, self.n = problem, plan, problem.space.n
        self.window = Window(problem.x, z=unpenalised_terms(problem, plan.trend), units=problem.units)
        self.x, self._chooser = self.window.rows, self._chooser_for(self.window)
        self._functions: dict[int, np.ndarray] = {}
        self._can_vary = bool(plan.bandwidths) and not problem.space.is_flat

    @cached_property
    def shapes(self) -> Shapes:
        return Shapes(self.problem.space, self.plan.bandwidths, self.plan.settings.kernel)

    @property
    def _strictness(self) -> float:
        """Reweighted fits reuse the data that chose their regulators, which leave-one-out does not see."""
        return 0.5 * np.log(self.n) if self.plan.rounds else 1.0

    def reweighted(self, rounds: int) -> Self:
        other = copy(self)
        if self._can_vary:
            other.shapes = self.shapes
        other.plan = replace(self.plan, rounds=rounds)
        return other

    def start(self, target: int) -> Start:
        penalty = np.where(self.window.usable, penalty_factors(self.problem, target, self.plan.trust), np.inf)
        y, own = self.problem.y[target], self.problem.own[target]
        choice = self._chooser.best(y, penalty, cov=self.window.gram[own] if own >= 0 else None)
        return Start(y, penalty, choice)

    def selected(self, target: int, varying: float) -> np.ndarray:
        """A target's regulators, given the share of them that vary in all samples: none, a few or all."""
        start = self.start(target)
        if varying == 1:
            return self.recipes(start)[0].regulators
        if varying and self._can_vary:
            y, penalty = self.window.centre(start.y), start.penalty
            plain = self._fit(y, start.choice)
            tried = self._take_up(plain, penalty, self._squared_scores(plain.residual, penalty), ())
            if own := _likelier(tried, 0.5):
                return np.union1d(
                    np.flatnonzero(self._given(y, penalty, self.plan.rounds, own).coef), list(own)
                )
        return np.flatnonzero(self._constant(start).coef)

    def _constant(self, start: Start) -> Choice:
        return self._lasso(
            self._chooser, start.y * self.window.root, start.penalty, self.plan.rounds, start.choice
        )

    def tune(self, target: int, called: Sequence[int] = ()) -> Recipe:
        """A test has found the edges from the `called` regulators to change: they start at even odds."""
        return self.recipes(self.start(target), called)[0]

    def recipes(self, start: Start, called: Sequence[int] = ()) -> tuple[Recipe, Recipe]:
        """A target's best fit, and its best without curves."""
        y, penalty, rounds = self.window.centre(start.y), start.penalty, self.plan.rounds
        plain = self._fit(y, start.choice)
        pooled = self._fit(y, self._constant(start)) if rounds else plain
        constant = self._recipe(pooled, pooled)
        if not self._can_vary:
            return constant, constant

        squared = self._squared_scores(plain.residual, penalty)
        curves = self._own_curves(y, penalty, plain, squared, called)
        fits = [self._given(y, penalty, rounds, curves) if curves else pooled]
        if common := self._curve_of(plain, y):
            fits += self._common_curve(y, penalty, plain, common.curve[self.shapes.cell], common)
        # Edges that change sign together average to nothing, and show only as an excess of small slopes.
        if (
            np.minimum(squared[:, 0], DIFFUSE**2 + 1).sum() - np.isfinite(penalty).sum()
            > DIFFUSE * self._chance
        ):
            fits += self._common_curve(y, penalty, plain, self.shapes.main[0], None)
        size = plain.size
        best = min(
            fits, key=lambda fit: fit.score(self._strictness, 0) * size / fit.size + CHARGE * fit.freedom
        )
        return constant if best is pooled else self._recipe(best, pooled), constant

    def _chooser_for(self, window: Window) -> Chooser:
        settings = self.plan.settings
        return Chooser([window], [settings.criterion], settings.alphas, settings.seed, loo=True, steady=True)

    def _lasso(
        self,
        chooser: Chooser,
        y: np.ndarray,
        penalty: np.ndarray,
        rounds: int,
        start: Choice | None = None,
        strictness: float = 0.0,
    ) -> Choice:
        """The criterion's choice, or `start`, with the penalty then reweighted `rounds` times."""
        y = y / self.window.root
        choice = start or chooser.best(y, penalty)
        for _ in range(rounds):
            error = np.sqrt(choice.loo * choice.path.design_effect / self.n)
            choice = chooser.best(
                y, penalty / (np.abs(choice.coef) + OPEN_DOOR * error + 1e-9), strictness or self._strictness
            )
        return choice

    def _times(self, coef: np.ndarray) -> np.ndarray:
        used, total = np.flatnonzero(coef), np.zeros(self.n)
        subtract_rows(total, self.x, used, -coef[used], len(used))
        return total

    def _centred(self, values: np.ndarray) -> np.ndarray:
        return values - values @ self.window.basis.T @ self.window.basis

    def _fit(self, y: np.ndarray, choice: Choice) -> Fit:
        return Fit(choice.coef, choice, y - self._times(choice.coef))

    @cached_property
    def _by_sample(self) -> np.ndarray:
        return np.ascontiguousarray(self.window.rough_rows.T)

    def _squared_scores(self, residual: np.ndarray, penalty: np.ndarray) -> np.ndarray:
        effect = self.window.design_effect(residual * self.shapes.main[0], penalty)
        return squared_scores(self._by_sample, residual, self.shapes) / effect

    @cached_property
    def _chance(self) -> float:
        """The deviation of a sum of squared scores whose correlations are the regulators'."""
        gram = self.window.gram
        inverse = np.where(self.window.usable, 1 / np.maximum(gram.diagonal(), 1e-300), 0)
        return float(np.sqrt(2 * np.einsum("ij,ij,j->i", gram, gram, inverse) @ inverse))

    def _own_curves(
        self, y: np.ndarray, penalty: np.ndarray, fit: Fit, squared: np.ndarray, called: Sequence[int]
    ) -> dict[int, Departure]:
        """The curves that are more likely than not, starting from a `fit` with none."""
        best = np.inf
        for _ in range(PASSES):
            own = self._take_up(fit, penalty, squared, called)
            if not _likelier(own, 0.5):
                return {}
            fit = self._given(y, penalty, min(self.plan.rounds, 1), _likelier(own, PLAUSIBLE))
            if fit.score() > best - 1:
                break
            best, squared = fit.score(), self._squared_scores(fit.residual, penalty)
        return _likelier(fit.own, 0.5)

    def _take_up(
        self, fit: Fit, penalty: np.ndarray, squared: np.ndarray, called: Sequence[int]
    ) -> dict[int, Departure]:
        """The fit's curves and the plausible others, the best first: they explain most of the rest away."""
        own, residual, is_open = dict(fit.own), fit.residual, np.isfinite(penalty)
        while True:
            is_open[list(own)] = False
            evidence = np.where(is_open, quick_evidence(squared, self.shapes), -np.inf)
            new = np.flatnonzero(evidence > np.log(PLAUSIBLE / prior_odds(own.values(), len(penalty))))
            # Rounded, so that duplicate regulators stay in their order.
            best = new[np.argsort(-evidence[new].round(3), kind="stable")[: 3 * len(own) + FIRST]]
            own |= {j: self._no_curve(j, j in called) for j in [*called, *best] if is_open[j]}
            if own:
                residual = settle(list(own.values()), residual, len(penalty), self.window.grouping)
            if len(best) == len(new) or len(own) > NEWCOMERS:
                return own
            squared = self._squared_scores(residual, penalty)

    def _no_curve(self, j: int, expected: bool) -> Departure:
        if j not in self._functions:
            self._functions[j] = self.shapes.diagonalise(self.x[j])
        return Departure(self.x[j], self.shapes, self._functions[j], expected)

    def _given(self, y: np.ndarray, penalty: np.ndarray, rounds: int, own: dict[int, Departure]) -> Fit:
        """The constants, given the curves. That of an edge with a curve is not shrunk."""
        free, rest = penalty.copy(), self._centred(y - sum(curve.fitted for curve in own.values()))
        free[list(_likelier(own, 0.5))] = 0
        return replace(self._fit(rest, self._lasso(self._chooser, rest, free, rounds)), own=own)

    def _common_curve(
        self, y: np.ndarray, penalty: np.ndarray, fit: Fit, shape: np.ndarray, common: Departure | None
    ) -> list[Fit]:
        """Alternate between the edges that follow a `shape` and the curve that they follow."""
        best, rounds = np.inf, self.plan.rounds
        for number in range(PASSES, 0, -1):
            gradient = np.abs(self.window.rough_rows @ (shape * fit.residual).astype(np.float32))
            tried = np.union1d(np.flatnonzero(fit.coef), np.argsort(-gradient, kind="stable")[:NEWCOMERS])
            columns = self.x[tried] * (shape / self.window.root)
            chooser = self._chooser_for(Window(columns, z=self.window.z, units=self.problem.units))
            # Lower, others would enter. Without them the chosen columns would seem to predict ever better.
            lowest = np.delete(gradient / penalty, tried).max(initial=0)
            plain = chooser.best(y / self.window.root, penalty[tried], lowest=lowest)
            choice = self._lasso(chooser, y, penalty[tried], min(rounds, 1), plain, PASS_STRICTNESS)
            fit = self._following(y, shape, tried, choice, common)
            if common and (fit.score() > best - 1 or number == 1):
                break
            best, common = fit.score() if common else np.inf, self._curve_of(fit, y, shape)
            if common is None:
                return []
            shape = common.curve[self.shapes.cell]
        choice = self._lasso(chooser, y, penalty[tried], rounds, plain)
        return [self._following(y, shape, tried, choice, common)] if choice.coef.any() else []

    def _following(
        self, y: np.ndarray, shape: np.ndarray, tried: np.ndarray, choice: Choice, common: Departure | None
    ) -> Fit:
        coef = np.zeros(len(self.x))
        coef[tried] = choice.coef
        return Fit(coef, choice, self._centred(y - shape * self._times(coef)), common=common)

    def _curve_of(self, fit: Fit, y: np.ndarray, shape: np.ndarray | float = 1.0) -> Departure | None:
        """The slope of y on the fit's edges together, with a mean square of 1, if it is likely to vary."""
        if not fit.coef.any():
            return None
        # Take each sample's own pull out of the column, or the curve would only confirm the last shape.
        column = self._times(fit.coef) - (fit.choice.held_out - fit.residual) * shape / (shape**2 + 0.05)
        slope = column @ y / (column @ column + 1e-300)
        residual = y - slope * column
        evidence = quick_evidence(squared_scores(column[:, None], residual, self.shapes), self.shapes)
        if evidence[0] < 0:
            return None
        common = Departure(column, self.shapes, self.shapes.diagonalise(column))
        settle([common], residual, 1, self.window.grouping)
        common.curve += slope
        common.curve /= np.sqrt(np.mean(common.curve[self.shapes.cell] ** 2)) + 1e-300
        return common if common.probability > 0.5 else None

    def _recipe(self, fit: Fit, pooled: Fit) -> Recipe:
        regulators = np.union1d(np.flatnonzero(fit.coef), list(fit.own)).astype(int)
        constant = fit.coef.copy()
        if fit.common:
            terms, bandwidth = (
                [Term(regulators, fit.coef[regulators], fit.common.curve)],
                fit.common.bandwidth,
            )
        else:
            terms, bandwidth = (
                self._own_terms(fit),
                min((f.bandwidth for f in fit.own.values()), default=np.inf),
            )
        for term in terms:
            constant[term.regulators] = 0
        errors = fit.choice.loo * np.exp(2 * fit.freedom / fit.size), pooled.choice.loo
        return Recipe(bandwidth, *errors, fit.choice.violation, regulators, constant[regulators], terms)

    def _own_terms(self, fit: Fit) -> list[Term]:
        """With zeros wherever the curves come close to zero, if that saves more than it costs."""
        terms, residual, saved = [], fit.residual.copy(), 0.0
        for j, own in fit.own.items():
            off = OFF * np.sqrt(own.variance * (own.freedom + 1))
            terms.append(Term(np.array([j]), np.ones(1), fit.coef[j] + own.curve, off))
            values = terms[-1].values[self.shapes.cell]
            residual += self._centred(values * (1 - kept_share(values, off)) * own.x)
            saved += (own.freedom + 1) * (1 - freedom_left(values, off))
        lost = fit.size * (residual @ residual - fit.residual @ fit.residual)
        pays = lost < CHARGE * (saved - 1) * fit.choice.loo
        return terms if pays else [replace(term, off=0.0) for term in terms]


def _likelier(curves: dict[int, Departure], than: float) -> dict[int, Departure]:
    return {j: curve for j, curve in curves.items() if curve.probability > than}
