"""Which of a regulator's listed targets answer to it in this cohort. No modulator has a say."""

from collections.abc import Sequence

import numpy as np

from varinet.model.problem import CAP
from varinet.model.scan.sets import COMPONENTS, GENES_PER_COMPONENT, PAIR_FROM, leading_axes

STEPS = 50


def refine(
    rows: np.ndarray, spare: float, regulons: Sequence[tuple[np.ndarray, np.ndarray]]
) -> list[np.ndarray]:
    """A signed loading for each target of each regulon, which is its genes' rows and the prior's weights.

    `rows` are standardised genes x samples without the covariates, with `spare` degrees of freedom. The
    cohort's leading components go first, or every regulon would follow them. No one number of them suits all
    regulators, so the loadings are the mean of two.
    """
    count = min(COMPONENTS, len(rows) // GENES_PER_COMPONENT, int(spare) // 10)
    axes = leading_axes(rows, count) if count else rows[:, :0]
    loadings = [np.zeros(len(members)) for members, _ in regulons]
    for depth in sorted({count // 2, count}):
        left = rows - axes[:, :depth] @ (axes[:, :depth].T @ rows)
        left = np.clip(left / (left.std(axis=1, keepdims=True) + 1e-6), -CAP, CAP)
        left /= np.linalg.norm(left, axis=1, keepdims=True) + 1e-6
        for total, (members, weights) in zip(loadings, regulons, strict=True):
            own = left[members]
            total += _direction(own @ own.T, weights, 1 / np.sqrt(max(spare - depth, 1)))
    return loadings


def _direction(correlation: np.ndarray, weights: np.ndarray, error: float) -> np.ndarray:
    """The leading direction among those that keep the prior's signs; the prior's own if none stands out."""
    signed = ~np.isnan(weights)
    prior = np.where(signed, weights, np.median(np.abs(weights[signed])) if signed.any() else 1.0)
    sign, scale = np.sign(prior), np.sqrt(np.abs(prior) / np.abs(prior).max())
    clear = correlation - np.clip(correlation, -PAIR_FROM * error, PAIR_FROM * error)
    np.fill_diagonal(clear, 0)
    matrix, floor = clear * np.outer(sign * scale, sign * scale), np.where(signed, 0, -np.inf)
    direction = start = np.abs(prior) / np.linalg.norm(prior)
    # The shift keeps a strong negative eigenvalue from flipping the direction at every step.
    shift = max(np.abs(matrix).max(), 1e-9) / 2
    for _ in range(STEPS):
        step = np.maximum(matrix @ direction + shift * direction, floor)
        step /= np.sqrt(step @ step) + 1e-30
        settled, direction = step @ direction > 1 - 1e-6, step
        if settled:
            break
    if not direction[signed].any() and direction.sum() < 0:
        direction = -direction
    direction = direction * sign
    # The largest eigenvalue that thresholded noise gives: its bulk, and one lucky pair.
    by_chance = error * (0.25 * np.sqrt(len(prior)) + 1.5)
    return direction if direction @ clear @ direction > by_chance else start * sign
