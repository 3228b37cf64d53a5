"""The scan's compiled loops, where numpy would pass over millions of values many times.

`c` holds correlations and `m` the same products weighted by a contrast. Both are genes x regulators, with a
last row and column of zeros, which an adjuster of −1 selects. A pair is a target, its three adjusters and the
inverse of their correlations, against a run of regulators that starts at `first`.
"""

import numpy as np

from varinet.model.compiling import compiled
from varinet.model.scan.significance import LARGEST, STEPS

DUPLICATE = np.float32(1e-3)  # the share of its variance below which a gene is a copy of others
ONE, ZERO = np.float32(1), np.float32(0)


@compiled
def _times(matrix: np.ndarray, a: np.float32, b: np.float32, c: np.float32) -> tuple:
    return (
        matrix[0, 0] * a + matrix[0, 1] * b + matrix[0, 2] * c,
        matrix[1, 0] * a + matrix[1, 1] * b + matrix[1, 2] * c,
        matrix[2, 0] * a + matrix[2, 1] * b + matrix[2, 2] * c,
    )


@compiled
def partial_correlations(
    c: np.ndarray,
    targets: np.ndarray,
    adjusters: np.ndarray,
    inverses: np.ndarray,
    first: np.ndarray,
    out: np.ndarray,
) -> None:
    for t, k in enumerate(targets):
        (a0, a1, a2), inverse, row, run = adjusters[t], inverses[t], out[t], slice(first[t], None)
        b0, b1, b2 = _times(inverse, c[k, a0], c[k, a1], c[k, a2])
        left = max(ONE - b0 * c[k, a0] - b1 * c[k, a1] - b2 * c[k, a2], DUPLICATE)
        own, c0, c1, c2 = c[k, run], c[a0, run], c[a1, run], c[a2, run]
        for j in range(len(row)):
            u0, u1, u2 = _times(inverse, c0[j], c1[j], c2[j])
            variance = ONE - u0 * c0[j] - u1 * c1[j] - u2 * c2[j]
            covariance = own[j] - b0 * c0[j] - b1 * c1[j] - b2 * c2[j]
            row[j] = covariance / np.sqrt(max(variance, DUPLICATE) * left) if variance > DUPLICATE else ZERO


@compiled
def slope_scores(
    c: np.ndarray,
    m: np.ndarray,
    targets: np.ndarray,
    adjusters: np.ndarray,
    inverses: np.ndarray,
    first: np.ndarray,
    out: np.ndarray,
) -> None:
    """Σ φ x e, standardised. x is a regulator without the adjusters, and e the target without them all."""
    diagonal, among = np.diag(m).copy(), np.empty((3, 3), np.float32)
    for t, k in enumerate(targets):
        (a0, a1, a2), inverse, row, run = adjusters[t], inverses[t], out[t], slice(first[t], None)
        for a in range(3):
            for b in range(3):
                among[a, b] = m[adjusters[t, a], adjusters[t, b]]
        b0, b1, b2 = _times(inverse, c[k, a0], c[k, a1], c[k, a2])
        left = max(ONE - b0 * c[k, a0] - b1 * c[k, a1] - b2 * c[k, a2], DUPLICATE)
        g0, g1, g2 = _times(among, b0, b1, b2)
        g0, g1, g2 = m[k, a0] - g0, m[k, a1] - g1, m[k, a2] - g2
        own, c0, c1, c2 = c[k, run], c[a0, run], c[a1, run], c[a2, run]
        moved, m0, m1, m2, alone = m[k, run], m[a0, run], m[a1, run], m[a2, run], diagonal[run]
        for j in range(len(row)):
            u0, u1, u2 = _times(inverse, c0[j], c1[j], c2[j])
            v0, v1, v2 = _times(among, u0, u1, u2)
            variance = max(ONE - u0 * c0[j] - u1 * c1[j] - u2 * c2[j], DUPLICATE)
            covariance = own[j] - b0 * c0[j] - b1 * c1[j] - b2 * c2[j]
            slope = covariance / variance
            across = moved[j] - b0 * m0[j] - b1 * m1[j] - b2 * m2[j] - u0 * g0 - u1 * g1 - u2 * g2
            square = (
                alone[j] + u0 * (v0 - m0[j] - m0[j]) + u1 * (v1 - m1[j] - m1[j]) + u2 * (v2 - m2[j] - m2[j])
            )
            score = (across - slope * square) / np.sqrt(variance * max(left - slope * covariance, DUPLICATE))
            row[j] = score if variance > DUPLICATE else ZERO


@compiled
def correlation_scores(
    c: np.ndarray, m: np.ndarray, own: np.ndarray, targets: np.ndarray, out: np.ndarray
) -> None:
    """The change in each correlation, on Fisher's scale. `own` holds each gene's Σ φ r²."""
    for t, k in enumerate(targets):
        rho, moved, row = c[k], m[k], out[t]
        for j in range(len(row)):
            left = ONE - rho[j] * rho[j]
            change = moved[j] - rho[j] * (own[k] + own[j]) * np.float32(0.5)
            row[j] = change / max(left, DUPLICATE) if left > DUPLICATE else ZERO


@compiled
def keep_best(
    z: np.ndarray,
    leading: np.ndarray,
    worth: np.ndarray,
    number: int,
    best: np.ndarray,
    contrast: np.ndarray,
    sign: np.ndarray,
) -> None:
    """Contrast `number` takes over where its flat scores `z` are `worth` more than `best`."""
    for i in range(len(z)):
        size = worth[int(min(abs(z[i]), LARGEST) * 100)] if z[i] == z[i] else z[i]
        better = number == 0 or size > abs(best[i])
        best[i] = np.copysign(size, leading[i]) if better else best[i]
        contrast[i] = number if better else contrast[i]
        sign[i] = (1 if z[i] > 0 else -1) if better else sign[i]


@compiled
def count_sizes(z: np.ndarray, among: np.ndarray) -> np.ndarray:
    """The counts of a `Ranking`, from flat arrays."""
    counts = np.zeros(LARGEST * STEPS + 1, np.int64)
    for i in range(len(z)):
        if among[i] and z[i] == z[i]:
            counts[int(min(abs(np.float64(z[i])), LARGEST) * STEPS)] += 1
    return counts


@compiled
def moments(products: np.ndarray, squares: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """For each row of `Terms`: its sum, the two variances of that, and the units that carry it."""
    out = np.empty((4, len(products)))
    for row in range(len(products)):
        terms, sizes = products[row], squares[min(row, len(squares) - 1)]
        total, information, noise = ZERO, np.float32(1e-20), ZERO
        for i in range(len(terms)):
            total += terms[i]
            information += sizes[i]
            noise += shares[i] * terms[i] * terms[i] / (sizes[i] + np.float32(1e-20))
        sandwich, crowding = ZERO, np.float32(1e-30)
        for i in range(len(terms)):
            held = sizes[i] / information
            sandwich += (terms[i] - held * total) ** 2 / max(ONE - held, DUPLICATE)
            crowding += held * held
        out[0, row], out[1, row], out[2, row], out[3, row] = (
            total,
            noise * information,
            sandwich,
            1 / crowding,
        )
    return out
