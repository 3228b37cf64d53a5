"""Compiled loops over all pairs, where numpy would pass over millions of values many times.

`c` holds correlations and `m` the same products weighted by a contrast. Both are genes x regulators, with a
last row and column of zeros, which an adjuster of −1 selects. A target `k` is scored against a run of
regulators, given its three adjusters. Small matrices are tuples, which stay in registers.
"""

from typing import cast

import numpy as np

from varinet.model.compiling import compiled
from varinet.model.scan.significance import LARGEST, STEPS

DUPLICATE = np.float32(1e-3)  # the share of its variance below which a gene is a copy of others
ONE, ZERO = np.float32(1), np.float32(0)
SIZE_BITS = 0x7FFFFFFF  # of a float32, which as an integer are in the order of its size
# numba would compile a function again for each plain literal that it is given.
NONE, START = cast(int, np.int64(-1)), cast(int, np.int64(0))


@compiled
def _among(m: np.ndarray, adjusters: tuple) -> tuple:
    """The upper triangle of a symmetric matrix, row by row."""
    a, b, c = adjusters
    return m[a, a], m[a, b], m[a, c], m[b, b], m[b, c], m[c, c]


@compiled
def _times(m: tuple, a: np.float32, b: np.float32, c: np.float32) -> tuple:
    return m[0] * a + m[1] * b + m[2] * c, m[1] * a + m[3] * b + m[4] * c, m[2] * a + m[4] * b + m[5] * c


@compiled
def _fit(c: np.ndarray, k: int, adjusters: tuple) -> tuple:
    """The inverse of the adjusters' correlations, the target's slopes on them, and the variance left."""
    (a0, a1, a2), (aa, ab, ac, bb, bc, cc) = adjusters, _among(c, adjusters)
    aa, bb, cc = np.float64(aa + (a0 < 0)), np.float64(bb + (a1 < 0)), np.float64(cc + (a2 < 0))
    ab, ac, bc = np.float64(ab), np.float64(ac), np.float64(bc)
    first, second, third = bb * cc - bc * bc, ac * bc - ab * cc, ab * bc - ac * bb
    volume = aa * first + ab * second + ac * third
    inverse = (
        np.float32(first / volume),
        np.float32(second / volume),
        np.float32(third / volume),
        np.float32((aa * cc - ac * ac) / volume),
        np.float32((ab * ac - aa * bc) / volume),
        np.float32((aa * bb - ab * ab) / volume),
    )
    b0, b1, b2 = _times(inverse, c[k, a0], c[k, a1], c[k, a2])
    return inverse, (b0, b1, b2), max(ONE - b0 * c[k, a0] - b1 * c[k, a1] - b2 * c[k, a2], DUPLICATE)


@compiled
def _others(adjusters: np.ndarray, j: int) -> tuple:
    a, b, c = adjusters[0], adjusters[1], adjusters[2]
    return -1 if a == j else a, -1 if b == j else b, -1 if c == j else c


@compiled
def _partial(
    c: np.ndarray, k: int, adjusters: tuple, testable: np.ndarray, first: int, row: np.ndarray
) -> None:
    (a0, a1, a2), (inverse, (b0, b1, b2), left) = adjusters, _fit(c, k, adjusters)
    own, c0, c1, c2, used = c[k, first:], c[a0, first:], c[a1, first:], c[a2, first:], testable[first:]
    for j in range(len(row)):
        u0, u1, u2 = _times(inverse, c0[j], c1[j], c2[j])
        variance = ONE - u0 * c0[j] - u1 * c1[j] - u2 * c2[j]
        covariance = own[j] - b0 * c0[j] - b1 * c1[j] - b2 * c2[j]
        row[j] = covariance / np.sqrt(variance * left) if (variance > DUPLICATE) & used[j] else ZERO


@compiled
def choose_adjusters(
    c: np.ndarray, targets: np.ndarray, testable: np.ndarray, steps: int, by_chance: float, chosen: np.ndarray
) -> None:
    """Forward selection, while a partial correlation is larger than `by_chance`."""
    row = np.empty(testable.shape[1], np.float32)
    bits = row.view(np.int32)
    for t, k in enumerate(targets):
        for step in range(steps):
            _partial(c, k, _others(chosen[k], NONE), testable[t], START, row)
            largest = 0
            for j in range(len(row)):
                largest = max(largest, (bits[j] & SIZE_BITS) << 32 | len(row) - 1 - j)
            best = len(row) - 1 - (largest & SIZE_BITS)
            if abs(row[best]) <= by_chance:
                break
            chosen[k, step] = best


@compiled
def strongest_edges(
    c: np.ndarray, targets: np.ndarray, adjusters: np.ndarray, testable: np.ndarray, keys: np.ndarray
) -> None:
    """Keep each regulator's largest partial correlations in its `keys`, as the bits of size, target and sign.

    A row of them starts as different negative numbers, the least first.
    """
    row = np.empty(testable.shape[1], np.float32)
    bits, least, count = row.view(np.int32), np.empty(len(row), np.int64), keys.shape[1]
    for j in range(len(row)):
        least[j] = keys[j, 0]
    entering = np.empty(len(row) + 1, np.uint32)
    for t, k in enumerate(targets):
        _partial(c, k, _others(adjusters[k], NONE), testable[t], START, row)
        for j in adjusters[k]:
            if j >= 0:
                _partial(c, k, _others(adjusters[k], j), testable[t], j, row[j : j + 1])
        found = np.uint64(0)
        for j in range(len(row)):  # without a branch, which would be guessed wrong too often
            entering[found] = j
            found += np.uint64((bits[j] & SIZE_BITS) >= least[j] >> 32)
        for j in entering[:found]:
            key, leaving = (bits[j] & SIZE_BITS) << 32 | t << 1 | (bits[j] < 0), least[j]
            lowest = key
            for place in range(count):
                keys[j, place] = key if keys[j, place] == leaving else keys[j, place]
                lowest = min(lowest, keys[j, place])
            least[j] = lowest


@compiled
def edge_overlaps(
    c: np.ndarray,
    r: np.ndarray,
    shares: np.ndarray,
    adjusters: np.ndarray,
    targets: np.ndarray,
    weights: np.ndarray,
) -> np.ndarray:
    """For each regulator, from the correlations of its `targets`' residuals given it: their sum with these
    `weights` on both sides, and the sum of their squares. `targets` are rows of `r`, in rising order."""
    regulators, count = targets.shape
    # Each residual, of length 1, as a sum of its target and its adjusters. Unsigned rows are quicker to use.
    parts, rows = np.zeros((len(r), 4), np.float32), np.empty((len(r), 3), np.uint32)
    for k in range(len(r) - 1):
        _, (b0, b1, b2), variance = _fit(c, k, _others(adjusters[k], NONE))
        for place, part in enumerate((ONE, -b0, -b1, -b2)):
            parts[k, place] = part / np.sqrt(variance)
        for a in range(3):
            rows[k, a] = adjusters[k, a] % len(r)
    # A list of each target's edges, so that its row of correlations is read once.
    latest, earlier = np.full(len(r), -1), np.empty(targets.size, np.int64)
    for edge in range(targets.size):
        j, place = divmod(edge, count)
        if weights[j, place] != 0:
            earlier[edge], latest[targets[j, place]] = latest[targets[j, place]], edge
    along, scale = np.zeros(targets.shape, np.float32), np.zeros(targets.shape, np.float32)
    sums, left = np.zeros((2, regulators)), np.zeros(len(r), np.float32)
    residual = np.empty(len(shares), np.float32)
    for k in range(len(r) - 1):
        (a0, a1, a2), (b, b0, b1, b2), edge = rows[k], parts[k], latest[k]
        for j in range(regulators):  # the covariance of the target's residual with each regulator
            left[j] = b * c[k, j] + b0 * c[a0, j] + b1 * c[a1, j] + b2 * c[a2, j]
        if k >= regulators:
            for i in range(len(shares)):
                residual[i] = shares[i] * (b * r[k, i] + b0 * r[a0, i] + b1 * r[a1, i] + b2 * r[a2, i])
        while edge >= 0:
            j, place = divmod(edge, count)
            along[j, place] = own = left[j]
            scale[j, place] = size = ONE / np.sqrt(max(ONE - own * own, DUPLICATE))
            weighted, squares = ZERO, ZERO
            for before in range(place):
                other = np.uint32(targets[j, before])
                shared = left[other]
                if other >= regulators and scale[j, before] > 0:  # `c` lacks pairs of two mere targets
                    for i in range(len(shares)):
                        shared += residual[i] * r[other, i]
                shared *= parts[other, 0]
                for a in range(3):
                    shared += parts[other, a + 1] * left[rows[other, a]]
                alike = (shared - own * along[j, before]) * size * scale[j, before]
                weighted, squares = weighted + alike * weights[j, before], squares + alike * alike
            itself = (ONE - own * own) * size * size
            sums[0, j] += weights[j, place] * (2 * weighted + itself * weights[j, place])
            sums[1, j] += 2 * squares + itself * itself
            edge = earlier[edge]
    return sums


@compiled
def _slope_scores(
    c: np.ndarray, m: np.ndarray, diagonal: np.ndarray, k: int, adjusters: tuple, first: int, row: np.ndarray
) -> None:
    """Σ φ x e, standardised. x is a regulator without the adjusters, and e the target without them all."""
    (a0, a1, a2), (inverse, (b0, b1, b2), left) = adjusters, _fit(c, k, adjusters)
    among, alone = _among(m, adjusters), diagonal[first:]
    g0, g1, g2 = _times(among, b0, b1, b2)
    g0, g1, g2 = m[k, a0] - g0, m[k, a1] - g1, m[k, a2] - g2
    own, c0, c1, c2 = c[k, first:], c[a0, first:], c[a1, first:], c[a2, first:]
    moved, m0, m1, m2 = m[k, first:], m[a0, first:], m[a1, first:], m[a2, first:]
    for j in range(len(row)):
        u0, u1, u2 = _times(inverse, c0[j], c1[j], c2[j])
        v0, v1, v2 = _times(among, u0, u1, u2)
        variance = max(ONE - u0 * c0[j] - u1 * c1[j] - u2 * c2[j], DUPLICATE)
        covariance = own[j] - b0 * c0[j] - b1 * c1[j] - b2 * c2[j]
        slope = covariance / variance
        across = moved[j] - b0 * m0[j] - b1 * m1[j] - b2 * m2[j] - u0 * g0 - u1 * g1 - u2 * g2
        square = alone[j] + u0 * (v0 - m0[j] - m0[j]) + u1 * (v1 - m1[j] - m1[j]) + u2 * (v2 - m2[j] - m2[j])
        score = (across - slope * square) / np.sqrt(variance * max(left - slope * covariance, DUPLICATE))
        row[j] = score if variance > DUPLICATE else ZERO


@compiled
def _keep_best(z: np.ndarray, worth: np.ndarray, leading: np.ndarray, best: tuple, t: int, stop: int) -> None:
    """Row `t` of the `Scores` in `best`, from contrasts x regulators `z`, as far as `stop`."""
    kept, contrast, sign = best[0][t], best[1][t], best[2][t]
    steps, sizes, largest = np.empty(stop, np.uint32), np.empty(stop, np.float32), np.float32(LARGEST)
    for j in range(len(kept)):
        kept[j], contrast[j], sign[j] = np.nan, 0, 0
    for number in range(len(z)):  # in three loops, so that only the look-up is done one value at a time
        own, table, first = z[number], worth[number], z[leading[number]]
        for j in range(stop):
            steps[j] = np.int32((abs(own[j]) if abs(own[j]) < largest else largest) * np.float32(100))
        for j in range(stop):
            sizes[j] = table[steps[j]]
        for j in range(stop):
            new, old = np.copysign(sizes[j] if own[j] == own[j] else own[j], first[j]), kept[j]
            better = (number == 0) | (abs(new) > abs(old))
            kept[j] = new if better else old
            contrast[j] += better * (number - contrast[j])
            sign[j] += better * (2 * (own[j] > 0) - 1 - sign[j])


@compiled
def quick_scores(
    products: tuple, pairs: tuple, contrasts: tuple, places: np.ndarray, together: tuple, direct: tuple
) -> np.ndarray:
    """Fill the `Scores` of the change in each correlation, on Fisher's scale, and in each slope.

    Returns 2 x contrasts x `places`, which are in order: each contrast's own scores of the two kinds.
    `Pairs.quick` explains the other arguments. One target is done at a time, so its rows stay in the cache.
    """
    (c, moved, own, fourth), (targets, adjusters, testable, stops) = products, pairs
    (scale, worth, leading), regulators = contrasts, testable.shape[1]
    z, tails = np.empty((2, len(moved), regulators), np.float32), np.empty(regulators, np.float32)
    kept, done = np.empty((2, len(moved), len(places)), np.float32), 0
    for t, k in enumerate(targets):
        rho, squares, used = c[k], fourth[k], testable[t]
        for j in range(regulators):  # for pairs whose products vary more than those of normal genes
            tail = np.sqrt((ONE + np.float32(2) * rho[j] * rho[j]) / max(squares[j], np.float32(0.1)))
            tails[j] = tail if used[j] else np.float32(np.nan)
        for number in range(len(moved)):
            m, alone, row, slopes = moved[number], own[number], z[0, number], z[1, number]
            _slope_scores(c, m, alone, k, _others(adjusters[k], NONE), START, slopes)
            for j in adjusters[k]:
                if j >= 0:
                    _slope_scores(c, m, alone, k, _others(adjusters[k], j), j, slopes[j : j + 1])
            across, itself, first, second = m[k], alone[k], scale[0, number], scale[1, number]
            for j in range(regulators):
                left = ONE - rho[j] * rho[j]
                change = across[j] - rho[j] * (itself + alone[j]) * np.float32(0.5)
                row[j] = first * tails[j] * (change / left if left > DUPLICATE else ZERO)
                slopes[j] *= second * tails[j]
        _keep_best(z[0], worth, leading, together, t, stops[t])
        _keep_best(z[1], worth, leading, direct, t, regulators)
        while done < len(places) and places[done] < (t + 1) * regulators:
            for number in range(len(moved)):
                for kind in range(2):
                    kept[kind, number, done] = z[kind, number, places[done] - t * regulators]
            done += 1
    return kept


@compiled
def count_sizes(z: np.ndarray, among: np.ndarray) -> np.ndarray:
    """The counts of a `Ranking`, from flat arrays."""
    counts = np.zeros(LARGEST * STEPS + 1, np.int64)
    for i in range(len(z)):
        if among[i] and z[i] == z[i]:
            counts[np.uint32(min(abs(np.float64(z[i])), LARGEST) * STEPS)] += 1
    return counts
