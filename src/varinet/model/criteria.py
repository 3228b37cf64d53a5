"""The criteria that choose a penalty. Lower is better. All rows are scaled by the root of their weight."""

from math import lgamma, log
from typing import Any

import numpy as np

from varinet.model.cholesky import ZERO, extend_basis, factorise, solve
from varinet.model.compiling import compiled


@compiled
def leave_one_out(residual: np.ndarray, leverage: np.ndarray, mates: np.ndarray, out: np.ndarray) -> float:
    """Write e_i / (1 − h_i) to `out`, and return its sum of squares.

    `mates` is the weight of the samples that leave with each one, and that add their share of all leverage.
    """
    total, freedom = 0.0, leverage.sum()
    for i in range(len(out)):
        out[i] = residual[i] / max(1.0 - leverage[i] - mates[i] * freedom, 1e-6)
        total += out[i] * out[i]
    return total


@compiled
def gic(rss: Any, loo: Any, strictness: float) -> Any:
    """log s² + c · log(L / s²), for one fit or an array: the default criterion, per effective sample."""
    return (1 - strictness) * np.log(np.abs(rss) + 1e-30) + strictness * np.log(loo + 1e-30)


@compiled
def lqa_trace(
    gram: np.ndarray, rows: np.ndarray, active: np.ndarray, curvature: np.ndarray, residual: np.ndarray
) -> float:
    """tr(R⁻¹Q) for the parameters (β_A, σ²), with the penalty replaced by a quadratic of this curvature.

    Q is the covariance of the scores. R is inverted by blocks, around a factor of G_AA + curvature.
    """
    n, count = len(residual), len(active)
    factor, solved, pulled = np.empty((count, count)), np.empty(count), np.zeros(n)
    factorise(factor, gram, active, curvature)
    for a in range(count):
        row, total = rows[active[a]], 0.0
        for i in range(n):
            total += row[i] * residual[i]
        solved[a] = total
    solve(factor, solved, count)
    for a in range(count):
        row = rows[active[a]]
        for i in range(n):
            pulled[i] += solved[a] * row[i]
    basis, leverage, total = np.empty((count, n), rows.dtype), np.zeros(n), 0.0
    extend_basis(factor, basis, leverage, rows, active, ZERO, count)
    for i in range(n):
        total += leverage[i] * residual[i] ** 2
    return whole_trace(residual, pulled, total)


@compiled
def whole_trace(residual: np.ndarray, pulled: np.ndarray, leveraged: float) -> float:
    """`lqa_trace` from the residuals e, and with the quadratic's hat matrix H, from He and Σ H_ii e_i².

    Where R is not positive definite the approximation has no maximum, and the result is infinite.
    """
    n, variance, pull = len(residual), 1e-30, 0.0
    for i in range(n):
        variance += residual[i] ** 2 / n
        pull += pulled[i] * residual[i]
    schur = n / (2 * variance) - pull / variance**2
    if schur <= 0:
        return np.inf
    total = leveraged - pull / n
    for i in range(n):
        spread = (residual[i] ** 2 / variance - 1) / 2 - (pulled[i] * residual[i] - pull / n) / variance
        total += spread**2 / schur
    return total / variance


def gic_lqa(rss: Any, trace: Any, n: Any) -> Any:
    return n * np.log(2 * np.pi * np.maximum(rss, 1e-30) / n) + n + 2 * trace


def classical(name: str, rss: np.ndarray, size: np.ndarray, n: float, p: int) -> np.ndarray:
    """n log(RSS / n) plus the usual penalty on `size` + 1 parameters, out of p regulators."""
    k = size + 1.0
    match name:
        case "aic":
            penalty = 2 * k
        case "aicc":
            penalty = np.where(k < n - 1, 2 * k * n / np.maximum(n - k - 1, 1), np.inf)
        case "hqc":
            penalty = 2 * k * log(log(max(n, 3)))
        case "bic":
            penalty = k * log(n)
        case "ebic":  # Chen and Chen, with γ = 1; past p / 2 the count of models would fall again
            models = [lgamma(p + 1) - lgamma(s + 1) - lgamma(p - s + 1) for s in np.minimum(size, p // 2)]
            penalty = k * log(n) + 2 * np.array(models)
        case _:  # BIC-p of Nan and Yang, with ψ = 1
            complexity = size * (1 + np.log(max(p, 1) / np.maximum(size, 1))) + 2 * np.log(size + 2)
            penalty = k * log(n) + 2 * complexity
    return n * np.log(np.maximum(rss, 1e-30) / n) + penalty
