"""The papers' estimator: an independent kernel-weighted lasso or elastic net at every position."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from varinet.config.model import ModelSettings
from varinet.model.centring import Centring, thin_level_shrinkage
from varinet.model.compare import Choice, Chooser
from varinet.model.kernels import kernel_weights
from varinet.model.prior import penalty_factors
from varinet.model.problem import Curves, Plan, Problem, Progress, Recipe
from varinet.model.units import standard_error
from varinet.model.window import Window

ANCHORS = 12  # at which bandwidths are compared


def local_fits(
    problem: Problem,
    weights: np.ndarray,
    settings: ModelSettings,
    criteria: Sequence[str],
    loo: bool = False,
    trust: float = 1.0,
) -> Iterator[dict[str, Choice]]:
    """For each target, each criterion's choice at one anchor. `weights` are candidate windows x samples."""
    x, z = problem.x, problem.z
    windows = [
        Window(x, w, z, thin_level_shrinkage(w, z), settings.restandardize, problem.units) for w in weights
    ]
    chooser = Chooser(windows, criteria, settings.alphas, settings.seed, loo)
    for target, y in enumerate(problem.y):
        yield chooser.choose(y, penalty_factors(problem, target, trust))


class LocalEstimator:
    def __init__(self, problem: Problem, plan: Plan) -> None:
        self.problem, self.plan, self.settings = problem, plan, plan.settings
        # Without the pooled covariate effects, a thin level is shrunk towards them and not towards zero.
        self.pooled = Centring(np.ones(problem.space.n), problem.z)
        self.x, self.y = (self.pooled.centre(genes) / self.pooled.root for genes in (problem.x, problem.y))

    def _weights(self, point: np.ndarray, bandwidth: float) -> np.ndarray:
        return kernel_weights(self.problem.space, point[None], bandwidth, self.settings.kernel)[0]

    def centring(self, point: np.ndarray, bandwidth: float) -> Centring:
        weights = self._weights(point, bandwidth)
        return Centring(weights, self.problem.z, thin_level_shrinkage(weights, self.problem.z))

    def _choices(self, weights: np.ndarray, targets: np.ndarray | slice, loo: bool) -> Iterator[Choice]:
        problem, name = (
            replace(self.problem, x=self.x, y=self.y).for_targets(targets),
            self.settings.criterion,
        )
        return (
            choices[name]
            for choices in local_fits(problem, weights, self.settings, [name], loo, self.plan.trust)
        )

    def tune(self, progress: Progress) -> list[Recipe]:
        """Each target's widest bandwidth whose leave-one-out error is within a standard error of the best."""
        by_loo = self.settings.bandwidth_by == "loo"
        if not by_loo and self.plan.bandwidths:
            # It chooses at each position; the narrowest, which it nearly always takes, stands for all.
            return [Recipe(min(self.plan.bandwidths), np.nan, np.nan, 0.0)] * len(self.y)
        bandwidths = (np.inf, *self.plan.bandwidths)
        cell, centres = self.problem.space.cells(ANCHORS)
        errors = np.empty((len(bandwidths), *self.y.shape))
        self._held_out(centres[0], np.inf, cell >= 0, errors[0])
        for number, bandwidth in enumerate(bandwidths[1:], 1):
            for anchor, centre in enumerate(centres):
                self._held_out(centre, bandwidth, cell == anchor, errors[number])
            progress(number, len(bandwidths) - 1)
        recipes = []
        for own in errors.transpose(1, 0, 2):
            excess = own - own[own.mean(axis=1).argmin()]
            close = excess.mean(axis=1) <= [standard_error(row, self.problem.units) for row in excess]
            pick = -1 if len(self.settings.bandwidths or ()) == 1 else int(close.argmax())
            recipes.append(Recipe(bandwidths[pick], float(own[pick].mean()), float(own[0].mean()), 0.0))
        return recipes

    def _held_out(self, point: np.ndarray, bandwidth: float, near: np.ndarray, out: np.ndarray) -> None:
        weights = self._weights(point, bandwidth)
        for target, choice in enumerate(self._choices(weights[None], slice(None), loo=True)):
            out[target, near] = choice.held_out[near] ** 2 / weights[near]

    def fit(self, recipes: list[Recipe], points: np.ndarray, progress: Progress) -> list[Curves]:
        """Each target's edges at `points`."""
        by_loo = self.settings.bandwidth_by == "loo" or not self.plan.bandwidths
        groups: dict[tuple[float, ...], list[int]] = {}
        for target, recipe in enumerate(recipes):
            groups.setdefault((recipe.bandwidth,) if by_loo else self.plan.bandwidths, []).append(target)
        fits: list[list[tuple[np.ndarray, np.ndarray, float]]] = [[] for _ in recipes]
        for number, point in enumerate(points):
            for bandwidths, targets in groups.items():
                if number and bandwidths == (np.inf,):  # a pooled target needs one fit
                    for target in targets:
                        fits[target].append(fits[target][0])
                    continue
                weights = np.array([self._weights(point, bandwidth) for bandwidth in bandwidths])
                for target, choice in zip(
                    targets, self._choices(weights, np.array(targets), False), strict=True
                ):
                    used = np.flatnonzero(choice.coef)
                    fits[target].append((used, choice.coef[used], choice.violation))
            progress(number + 1, len(points))
        return [_curves(own) for own in fits]


def _curves(fits: list[tuple[np.ndarray, np.ndarray, float]]) -> Curves:
    regulators = np.unique(np.concatenate([used for used, _, _ in fits]))
    values = np.zeros((len(regulators), len(fits)), np.float32)
    for point, (used, coef, _) in enumerate(fits):
        values[np.searchsorted(regulators, used), point] = coef
    return Curves(regulators, values, max(violation for _, _, violation in fits))
