"""Skill on held-out samples, its uncertainty, and the test of a removal.

Folds share their training samples, so errors are correlated across folds. Every variance here is multiplied
by Nadeau and Bengio's correction for that. Where samples share `units`, a unit counts as one observation.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri, stdtr, stdtrit

from varinet.model.centring import Centring

Z = float(ndtri(0.975))


def inflation(folds: np.ndarray) -> float:
    """(1/K + held out / trained on) over 1/K, for K folds."""
    return 2 + 1 / int(folds.max())


@dataclass(frozen=True)
class Skill:
    value: float
    influence: np.ndarray
    """Each sample's pull on the value: their mean square over n is its variance in independent samples."""


def accuracy(y: np.ndarray, scores: np.ndarray, folds: np.ndarray) -> Skill:
    right = (scores > 0) == (y == 1)
    return Skill(float(right.mean()), right - right.mean())


def r2(y: np.ndarray, scores: np.ndarray, folds: np.ndarray) -> Skill:
    errors, squares = (y - scores) ** 2, (y - y.mean()) ** 2
    left = errors.mean() / squares.mean()
    return Skill(float(1 - left), (left * squares - errors) / squares.mean())


def concordance(y: np.ndarray, scores: np.ndarray, folds: np.ndarray) -> Skill:
    """The share of pairs that are put in the right order: the AUC, for two classes.

    Pairs are taken within folds, because the scores of different models are not on one scale.
    """
    pairs, right = np.zeros(len(y)), np.zeros(len(y))
    for fold in range(folds.max() + 1):
        held = folds == fold
        truth = np.sign(y[held, None] - y[held])
        pairs[held] = np.abs(truth).sum(axis=1)
        right[held] = (pairs[held] + (truth * np.sign(scores[held, None] - scores[held])).sum(axis=1)) / 2
    value = right.sum() / pairs.sum()
    return Skill(float(value), 2 * (right - value * pairs) / pairs.mean())


METRICS = {True: {"accuracy": accuracy, "auc": concordance}, False: {"r2": r2, "concordance": concordance}}


def _by_unit(values: np.ndarray, units: np.ndarray | None) -> np.ndarray:
    """Sums along the first axis."""
    if units is None:
        return values
    order = np.argsort(units, kind="stable")
    return np.add.reduceat(values[order], np.unique(units[order], return_index=True)[1])


def _count(folds: np.ndarray, units: np.ndarray | None) -> int:
    return len(folds) if units is None else int(units.max()) + 1


def error(influence: np.ndarray, folds: np.ndarray, units: np.ndarray | None = None) -> float:
    sums = _by_unit(influence - influence.mean(), units)
    return float(np.sqrt(inflation(folds) * sums.var(ddof=1) * len(sums)) / len(influence))


def interval(
    skill: Skill, folds: np.ndarray, share: bool, units: np.ndarray | None = None
) -> tuple[float, float]:
    """95%. A share gets Wilson's interval, which keeps a width when every sample is right."""
    value, se = skill.value, error(skill.influence, folds, units)
    z = Z if units is None else float(stdtrit(_count(folds, units) - 1, 0.975))
    if not share:
        return value - z * se, min(1.0, value + z * se)
    n = _count(folds, units) / inflation(folds)
    if se > 0 and 0 < value < 1:
        # A concordance near chance is worth up to three times the samples.
        n = min(value * (1 - value) / se**2, 3 * len(folds) / inflation(folds))
    centre = value + z**2 / (2 * n)
    half = z * np.sqrt(value * (1 - value) / n + z**2 / (4 * n**2))
    return max(0.0, (centre - half) / (1 + z**2 / n)), min(1.0, (centre + half) / (1 + z**2 / n))


def gain_p(skill: Skill, baseline: Skill, folds: np.ndarray, units: np.ndarray | None = None) -> float:
    """One-sided and paired: is the skill higher than the baseline's?"""
    se = error(skill.influence - baseline.influence, folds, units)
    return float(stdtr(_count(folds, units) - 1, (baseline.value - skill.value) / se)) if se > 0 else 1.0


def removal_p(
    y: np.ndarray,
    contribution: np.ndarray,
    reduced: np.ndarray,
    basis: np.ndarray,
    folds: np.ndarray,
    units: np.ndarray | None = None,
) -> float:
    """One-sided: does a feature's held-out contribution predict what the refit without it and `basis` miss?

    This has far more power than a difference in accuracy. The slope's variance is the HC3 sandwich, or its
    form for whole units, with Satterthwaite's degrees of freedom because a contribution can be confined to
    a few of them.
    """
    known = Centring(
        np.ones(len(y)), np.vstack([basis.T, (reduced - reduced.mean()) / (reduced.std() or 1.0)])
    )
    missed, change = known.centre(np.array([y, contribution]))
    if min(np.linalg.norm(change), np.linalg.norm(missed)) <= 1e-6 * y.std():
        return 1.0
    change /= np.linalg.norm(change)
    slope, design = change @ missed, np.vstack([change, known.basis]).T
    errors = missed - slope * change
    # How far the slope moves when each unit is left out.
    if units is None:
        moves = change * errors / np.maximum(1 - (design**2).sum(axis=1), 1e-6)
    else:
        rest = (1 + 1e-9) * np.eye(design.shape[1]) - _by_unit(design[:, :, None] * design[:, None], units)
        moves = np.linalg.solve(rest, _by_unit(design * errors[:, None], units)[:, :, None])[:, 0, 0]
    se, share = np.sqrt(inflation(folds) * moves @ moves), _by_unit(change**2, units)
    freedom = min(1 / (share @ share), len(y) - design.shape[1], len(share) - 1)
    return float(stdtr(freedom, -slope / se)) if freedom > 0 and se > 0 else 1.0
