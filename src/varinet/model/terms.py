"""From the default estimator's curves, which it fits by cell, to edges at any position."""

import numpy as np

from varinet.model.problem import Curves, Plan, Recipe
from varinet.model.shapes import Shapes
from varinet.model.space import Space

STEEPNESS = 4


def kept_share(values: np.ndarray, off: float) -> np.ndarray:
    """Of each value: none within `off` of zero, and soon nearly all beyond."""
    return 1 - (off / np.maximum(np.abs(values), off)) ** STEEPNESS if off else np.ones_like(values)


def freedom_left(values: np.ndarray, off: float) -> float:
    """The share of a curve's degrees of freedom that this leaves: the mean derivative of what is kept."""
    kept = kept_share(values, off)
    return float(np.mean((kept > 0) * (kept + STEEPNESS * (1 - kept))))


def fit_terms(space: Space, plan: Plan, recipes: list[Recipe], points: np.ndarray) -> list[Curves]:
    """Each target's varying edges at `points`."""
    if any(recipe.terms for recipe in recipes):
        carry = Shapes(space, plan.bandwidths, plan.settings.kernel).carry(points)
    curves = []
    for recipe in recipes:
        regulators, rows = [np.empty(0, int)], [np.empty((0, len(points)))]
        for term in recipe.terms:
            values = carry @ term.values
            regulators.append(term.regulators)
            rows.append(np.outer(term.loadings, values * kept_share(values, term.off)) + 0.0)  # not −0.0
        varying = np.concatenate(regulators)
        order = np.argsort(varying)
        curves.append(Curves(varying[order], np.vstack(rows, dtype=np.float32)[order]))
    return curves
