"""Compiled loops over the samples of each exact test."""

import numpy as np

from varinet.model.compiling import compiled
from varinet.model.scan.pair_loops import DUPLICATE, ONE, ZERO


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


@compiled
def inverse_grams(terms: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, int]:
    """For tests x terms x samples: the inverses of their weighted products, and the most terms present."""
    tests, count, n = terms.shape
    inverses, most = np.empty((tests, count, count)), 0
    for test in range(tests):
        gram, present = inverses[test], 0
        for a in range(count):
            for b in range(a + 1):
                total = ZERO
                for i in range(n):
                    total += weights[i] * terms[test, a, i] * terms[test, b, i]
                gram[a, b] = gram[b, a] = total
            present += gram[a, a] > 1e-8
            gram[a, a] += 1e-6 * gram[a, a] + 1e-10  # for terms that are absent, or that others span
        most = max(most, present)
        for a in range(count):  # Gauss and Jordan's elimination, in place
            pivot, gram[a, a] = gram[a, a], 1
            for column in range(count):
                gram[a, column] /= pivot
            for b in range(count):
                if b != a:
                    factor, gram[b, a] = gram[b, a], 0
                    for column in range(count):
                        gram[b, column] -= factor * gram[a, column]
    return inverses, most


@compiled
def residuals(rows: np.ndarray, terms: np.ndarray, inverses: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Each of the `rows` less its own `terms`, by weighted least squares."""
    tests, count, n = terms.shape
    left, along = np.empty((tests, n), np.float32), np.empty(count)
    for test in range(tests):
        for i in range(n):
            left[test, i] = rows[test, i]
        for a in range(count):
            total = ZERO
            for i in range(n):
                total += weights[i] * terms[test, a, i] * rows[test, i]
            along[a] = total
        for a in range(count):
            slope = 0.0
            for b in range(count):
                slope += inverses[test, a, b] * along[b]
            for i in range(n):
                left[test, i] -= np.float32(slope) * terms[test, a, i]
    return left


@compiled
def sums(rows: np.ndarray, members: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """For each set, the sum of its `rows`. The sets' `members` follow each other."""
    out, start = np.zeros((len(sizes), rows.shape[1]), np.float32), 0
    for number, size in enumerate(sizes):
        for row in members[start : start + size]:
            for i in range(rows.shape[1]):
                out[number, i] += rows[row, i]
        start += size
    return out
