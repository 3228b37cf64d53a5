"""One way in to both estimators: tune the targets, then fit them at points."""

import numpy as np

from varinet.model.local import LocalEstimator
from varinet.model.problem import Curves, Plan, Problem, Progress, Recipe, silent
from varinet.model.shared import SharedEstimator
from varinet.model.terms import fit_terms


def tune(problem: Problem, plan: Plan, progress: Progress = silent) -> list[Recipe]:
    if plan.settings.estimator == "local":
        return LocalEstimator(problem, plan).tune(progress)
    estimator, recipes = SharedEstimator(problem, plan), []
    for target in range(len(problem.y)):
        recipes.append(estimator.tune(target))
        progress(target + 1, len(problem.y))
    return recipes


def fit(
    problem: Problem, plan: Plan, recipes: list[Recipe], points: np.ndarray, progress: Progress = silent
) -> list[Curves]:
    """The default estimator reads only the problem's space."""
    if plan.settings.estimator == "local":
        return LocalEstimator(problem, plan).fit(recipes, points, progress)
    curves = fit_terms(problem.space, plan, recipes, points)
    progress(1, 1)
    return curves


def coefficients(recipe: Recipe, curves: Curves) -> Curves:
    """All of a target's edges at each point, the constant ones too."""
    regulators = np.union1d(recipe.regulators, curves.regulators)
    values = np.zeros((len(regulators), curves.values.shape[1]))
    values[np.searchsorted(regulators, recipe.regulators)] = recipe.constant[:, None]
    values[np.searchsorted(regulators, curves.regulators)] = curves.values
    return Curves(regulators, values, curves.violation)
