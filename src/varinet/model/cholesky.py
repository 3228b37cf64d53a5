"""A Cholesky factor of the active regulators' Gram matrix, updated one regulator at a time.

`factor` is lower triangular. Row a of `basis` is row a of factor⁻¹ · rows[active], so the squared
length of its column i is sample i's leverage. It has the precision of the rows. It may lag behind the
factor, and catches up in blocks.
"""

from typing import Any

import numpy as np

from varinet.model.compiling import compiled

# A regulator that the active ones already span gets this pivot. The next step is then so long
# that it pushes one of them out, which is the exchange that the lasso needs there.
SMALLEST_PIVOT = 1e-12
ZERO: Any = np.int64(0)  # a literal 0 would make numba compile a second copy of each kernel that it reaches
BLOCK = 32  # rows of the basis that one matrix product brings up to date


@compiled
def subtract_rows(out: np.ndarray, rows: np.ndarray, which: np.ndarray, by: np.ndarray, count: int) -> None:
    """out -= Σ_a by[a] · rows[which[a]], four rows a pass to save memory traffic."""
    whole, real = count - count % 4, rows.dtype.type
    for a in range(0, whole, 4):
        r0, r1, r2, r3 = rows[which[a]], rows[which[a + 1]], rows[which[a + 2]], rows[which[a + 3]]
        b0, b1, b2, b3 = real(by[a]), real(by[a + 1]), real(by[a + 2]), real(by[a + 3])
        for i in range(len(out)):
            out[i] -= b0 * r0[i] + b1 * r1[i] + b2 * r2[i] + b3 * r3[i]
    for a in range(whole, count):
        row, b = rows[which[a]], real(by[a])
        for i in range(len(out)):
            out[i] -= b * row[i]


@compiled
def _forward(factor: np.ndarray, vector: np.ndarray, count: int) -> None:
    """Four rows a pass, since each sum alone would mostly wait for the one before."""
    whole = count - count % 4
    for a in range(0, whole, 4):
        r0, r1, r2, r3 = factor[a], factor[a + 1], factor[a + 2], factor[a + 3]
        t0 = t1 = t2 = t3 = 0.0
        for b in range(a):
            t0 += r0[b] * vector[b]
            t1 += r1[b] * vector[b]
            t2 += r2[b] * vector[b]
            t3 += r3[b] * vector[b]
        v0 = vector[a] = (vector[a] - t0) / r0[a]
        v1 = vector[a + 1] = (vector[a + 1] - t1 - r1[a] * v0) / r1[a + 1]
        v2 = vector[a + 2] = (vector[a + 2] - t2 - r2[a] * v0 - r2[a + 1] * v1) / r2[a + 2]
        vector[a + 3] = (vector[a + 3] - t3 - r3[a] * v0 - r3[a + 1] * v1 - r3[a + 2] * v2) / r3[a + 3]
    for a in range(whole, count):
        row, total = factor[a], 0.0
        for b in range(a):
            total += row[b] * vector[b]
        vector[a] = (vector[a] - total) / row[a]


@compiled
def solve(factor: np.ndarray, vector: np.ndarray, count: int) -> None:
    """Overwrite `vector` with (factor · factorᵀ)⁻¹ · vector."""
    _forward(factor, vector, count)
    for a in range(count - 1, -1, -1):
        row = factor[a]
        value = vector[a] / row[a]
        vector[a] = value
        for b in range(a):
            vector[b] -= value * row[b]


@compiled
def append(factor: np.ndarray, gram: np.ndarray, active: np.ndarray, count: int, curvature: float) -> None:
    """Extend a factor of `count` regulators by active[count], with `curvature` added to its diagonal."""
    column, last = gram[active[count]], factor[count]
    for a in range(count):
        last[a] = column[active[a]]
    _forward(factor, last, count)
    pivot = diagonal = column[active[count]] + curvature
    for a in range(count):
        pivot -= last[a] * last[a]
    last[count] = np.sqrt(max(pivot, SMALLEST_PIVOT * diagonal))


@compiled
def factorise(factor: np.ndarray, gram: np.ndarray, active: np.ndarray, curvature: np.ndarray) -> None:
    """The factor of all the `active` regulators at once, each with its `curvature`."""
    count = len(active)
    if count > 2 * BLOCK and curvature.min() > 1e3 * SMALLEST_PIVOT:  # LAPACK refuses a singular matrix
        matrix = np.empty((count, count))
        for a in range(count):
            row, out = gram[active[a]], matrix[a]
            for b in range(a + 1):
                out[b] = row[np.uint64(active[b])]
            out[a] += curvature[a]
        lower = np.linalg.cholesky(matrix)
        for a in range(count):
            for b in range(a + 1):  # numba takes seconds to compile a copy of slices
                factor[a, b] = lower[a, b]
    else:
        for a in range(count):
            append(factor, gram, active, a, curvature[a])


@compiled
def extend_basis(
    factor: np.ndarray,
    basis: np.ndarray,
    leverage: np.ndarray,
    rows: np.ndarray,
    active: np.ndarray,
    built: int,
    count: int,
) -> None:
    """Fill rows `built` to `count` of the basis, and add them to the leverages."""
    places, real = np.arange(count), basis.dtype.type
    for start in range(built, count, BLOCK):
        stop = min(start + BLOCK, count)
        known = start if start >= BLOCK and stop - start > 2 else 0
        if known:
            np.dot(factor[start:stop, :known].astype(real), basis[:known], basis[start:stop])
        for a in range(start, stop):
            direction, source, inverse = basis[a], rows[active[a]], real(1 / factor[a, a])
            for i in range(len(leverage)):
                direction[i] = source[i] - direction[i] if known else source[i]
            subtract_rows(direction, basis, places[known:], factor[a, known:], a - known)
            for i in range(len(leverage)):
                direction[i] *= inverse
                leverage[i] += direction[i] * direction[i]


@compiled
def remove(
    factor: np.ndarray, basis: np.ndarray, leverage: np.ndarray, built: int, count: int, place: int
) -> int:
    """Take row `place` out of a factor of `count` regulators. Returns how many rows of the basis hold."""
    cos, sin, real = np.empty(count), np.empty(count), basis.dtype.type
    for a in range(place, count - 1):  # each row moves up, and Givens rotations restore the triangle
        upper, lower = factor[a], factor[a + 1]
        for b in range(place):
            upper[b] = lower[b]
        left = lower[place]
        for b in range(place, a):
            upper[b], left = cos[b] * left + sin[b] * lower[b + 1], cos[b] * lower[b + 1] - sin[b] * left
        upper[a] = np.sqrt(left**2 + lower[a + 1] ** 2)
        cos[a], sin[a] = left / upper[a], lower[a + 1] / upper[a]
    if place >= built:
        return built
    for a in range(place, built - 1):
        upper, lower, c, s = basis[a], basis[a + 1], real(cos[a]), real(sin[a])
        for i in range(len(leverage)):
            upper[i], lower[i] = c * upper[i] + s * lower[i], c * lower[i] - s * upper[i]
    gone = basis[built - 1]
    for i in range(len(leverage)):
        leverage[i] -= gone[i] * gone[i]
    return built - 1
