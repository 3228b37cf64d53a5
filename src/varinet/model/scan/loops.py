"""Compiled loops over the samples of each exact test."""

import numpy as np

from varinet.model.compiling import compiled
from varinet.model.problem import CAP
from varinet.model.scan.pair_loops import DUPLICATE, ONE, ZERO

MANY, FAR = 30, 10.0  # `_normal` holds from so many degrees of freedom, and up to such a score


@compiled
def _normal(square: float, free: float) -> float:
    """The normal score with the tail of a t whose `square` this is: Hill's series (1970, Algorithm 395)."""
    y, b = (free - 0.5) * np.log1p(square / free), 48 * (free - 0.5) ** 2
    return (((((-0.4 * y - 3.3) * y - 24) * y - 85.5) / (0.8 * y * y + 100 + b) + y + 3) / b + 1) * np.sqrt(y)


@compiled
def t_tests(
    products: np.ndarray, squares: np.ndarray, shares: np.ndarray, size: float, left: float
) -> np.ndarray:
    """For each row of `Terms`, with equal noise and with a sandwich variance: t², and degrees of freedom.

    Before those four come the sum, its variance with equal noise, and the weaker test's normal score.
    """
    out, free, tiny = np.empty((7, len(products))), max(size * left - 1, 1.0), np.float32(1e-20)
    for row in range(len(products)):
        terms, sizes = products[row], squares[min(row, len(squares) - 1)]
        total, information, noise = ZERO, tiny, ZERO
        for i in range(len(terms)):
            total += terms[i]
            information += sizes[i]
            noise += shares[i] * terms[i] * terms[i] / (sizes[i] + tiny)
        sandwich, crowding, part = ZERO, np.float32(1e-30), ONE / information
        for i in range(len(terms)):
            held = sizes[i] * part
            sandwich += (terms[i] - held * total) ** 2 / max(ONE - held, DUPLICATE)
            crowding += held * held
        out[0, row], out[1, row] = total, np.float64(noise) * information
        square, shuffled = out[0, row] ** 2, out[1, row]
        explained = min(square / (size * shuffled + 1e-30), 1 - 1e-6)
        equal, unequal = free * explained / (1 - explained), square / (sandwich / left + 1e-30)
        carriers = min(max(1 / float(crowding) - 1, 1.0), free)
        out[2, row] = min(_normal(equal, free), _normal(unequal, carriers))
        out[3, row], out[4, row], out[5, row], out[6, row] = equal, unequal, free, carriers
    return out


@compiled
def pooled(rows: np.ndarray, groups: np.ndarray, count: int) -> np.ndarray:
    """The sums of each row's values in each of the `groups`, which are numbered from 0."""
    out = np.zeros((len(rows), count), np.float32)
    for row in range(len(rows)):
        for i in range(len(groups)):
            out[row, groups[i]] += rows[row, i]
    return out


@compiled
def _deviation(row: np.ndarray, weights: np.ndarray) -> np.float32:
    total = ZERO
    for i in range(len(row)):
        total += weights[i] * row[i] * row[i]
    return np.sqrt(total) + np.float32(1e-12)


@compiled
def deviations(rows: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The weighted root mean square of each row, as a column."""
    out = np.empty((len(rows), 1), np.float32)
    for row in range(len(rows)):
        out[row, 0] = _deviation(rows[row], weights)
    return out


@compiled
def capped(rows: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """No value beyond `CAP` deviations of its row."""
    out = np.empty_like(rows)
    for row in range(len(rows)):
        reach = np.float32(CAP) * _deviation(rows[row], weights)
        for i in range(len(weights)):
            out[row, i] = min(max(rows[row, i], -reach), reach)
    return out


@compiled
def huber(residuals: np.ndarray, sizes: np.ndarray, unexpected: np.ndarray, cap: np.float32) -> np.ndarray:
    """No residual beyond `cap` times its expected size, which is at least 0.3 of the row's mean."""
    out = np.empty_like(residuals)
    for row in range(len(out)):
        total = ZERO
        for i in range(out.shape[1]):
            total += sizes[row, i]
        least = np.float32(0.3 * total / out.shape[1])
        for i in range(out.shape[1]):
            reach = cap * max(sizes[row, i] - unexpected[row, i], least)
            out[row, i] = min(max(residuals[row, i], -reach), reach)
    return out


@compiled
def spreads(r: np.ndarray, left: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """|r|, less the multiple of the uncapped residual `left` by which an error in the trend moves it."""
    out, cap = np.empty_like(r), np.float32(CAP)
    for row in range(len(r)):
        scale, lean, square = ONE / _deviation(left[row], weights), ZERO, ZERO
        for i in range(len(weights)):
            size = abs(left[row, i]) * scale
            lean += weights[i] * np.sign(r[row, i]) if size < cap else ZERO
            square += weights[i] * min(size, cap) ** 2
        slope = lean * scale / (np.sqrt(square) + np.float32(1e-12))
        for i in range(len(weights)):
            out[row, i] = abs(r[row, i]) - slope * left[row, i]
    return out


@compiled
def influences(r: np.ndarray, weights: np.ndarray, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Pairs x samples: each sample's influence on the correlation of two standardised rows."""
    out = np.zeros((len(first), len(weights)), np.float32)
    for pair in range(len(first)):
        a, b, rho = r[first[pair]], r[second[pair]], ZERO
        for i in range(len(weights)):
            rho += weights[i] * a[i] * b[i]
        if ONE - rho * rho > DUPLICATE:
            for i in range(len(weights)):
                out[pair, i] = a[i] * b[i] - rho * np.float32(0.5) * (a[i] * a[i] + b[i] * b[i])
    return out


@compiled
def correlations(rows: np.ndarray, weights: np.ndarray, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Of pairs of `rows`, with `weights` that add up to 1."""
    out = np.empty(len(first))
    for pair in range(len(first)):
        a, b, mean_a, mean_b = rows[first[pair]], rows[second[pair]], ZERO, ZERO
        for i in range(len(weights)):
            mean_a, mean_b = mean_a + weights[i] * a[i], mean_b + weights[i] * b[i]
        aa, ab, bb = ZERO, ZERO, ZERO
        for i in range(len(weights)):
            x, y = a[i] - mean_a, b[i] - mean_b
            aa, ab, bb = aa + weights[i] * x * x, ab + weights[i] * x * y, bb + weights[i] * y * y
        out[pair] = ab / (np.sqrt(aa) + 1e-12) / (np.sqrt(bb) + 1e-12)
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
