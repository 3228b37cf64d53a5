"""Algorithm 1 of the review, from G alone.

With A orthonormal, minimise over A and Θ

    ‖Q − QΘAᵀ‖² + Σ_k λ1_k ‖θ_k‖₁ + λ2 Σ_k θ_kᵀ L θ_k,    QᵀQ = G.

For a fixed A, θ_k minimises θᵀ(G + λ2 L)θ − 2 a_kᵀGθ + λ1_k ‖θ‖₁. For a fixed Θ, A is the polar factor of GΘ.
"""

import numpy as np
from numba import njit

DENSE_BELOW = 300  # regulators; from here on Lanczos iteration is quicker than a full decomposition
NEGLIGIBLE = 1e-6  # of the first eigenvalue: G is summed in single precision


def leading(gram: np.ndarray, count: int, tol: float = 0) -> tuple[np.ndarray, np.ndarray]:
    """The largest eigenvalues and their vectors, largest first, from the upper triangle."""
    if len(gram) < max(DENSE_BELOW, 4 * count) or not gram.diagonal().any():
        values, vectors = np.linalg.eigh(gram.T.astype(float))
    else:
        from scipy.linalg import get_blas_funcs
        from scipy.sparse.linalg import LinearOperator, eigsh

        symv = get_blas_funcs("symv", [gram])
        times = LinearOperator(gram.shape, lambda x: symv(1, gram.T, x, lower=True), dtype=float)
        start = np.random.default_rng(0).standard_normal(len(gram))
        values, vectors = eigsh(times, count, which="LA", v0=start, tol=tol or np.finfo(gram.dtype).eps)
    return values[::-1][:count], vectors[:, ::-1][:, :count]


def laplacian(similarity: np.ndarray, gram: np.ndarray, signed: bool) -> np.ndarray:
    """L such that θᵀLθ = Σ_{j<s} W_js (θ_j − S_js θ_s)², where S is 1, or the sign of G.

    Where G is zero it gives no sign, and the signed form leaves that pair out.
    """
    matrix = np.sign(gram) if signed else np.ones_like(gram)
    matrix *= similarity
    degrees = np.abs(matrix).sum(axis=1)
    np.negative(matrix, out=matrix)
    np.fill_diagonal(matrix, degrees)
    return matrix


@njit(cache=True, fastmath=True)
def _times(vectors: np.ndarray, gram: np.ndarray) -> np.ndarray:
    """`vectors @ gram` for a symmetric G. For so few rows, BLAS spends most of its time on copying G."""
    p = len(gram)
    out = np.empty((len(vectors), p))
    for start in range(0, p, 4):
        j0, j1, j2, j3 = start, min(start + 1, p - 1), min(start + 2, p - 1), min(start + 3, p - 1)
        for k in range(len(vectors)):
            a = b = c = d = gram.dtype.type(0)
            for s in range(p):
                a += gram[j0, s] * vectors[k, s]
                b += gram[j1, s] * vectors[k, s]
                c += gram[j2, s] * vectors[k, s]
                d += gram[j3, s] * vectors[k, s]
            out[k, j0], out[k, j1], out[k, j2], out[k, j3] = a, b, c, d
    return out


@njit(cache=True, fastmath=True)
def lasso_step(
    gram: np.ndarray,
    smoothing: np.ndarray,
    lambda2: float,
    linear: np.ndarray,
    penalty: float,
    theta: np.ndarray,
    tol: float,
) -> tuple[bool, np.ndarray]:
    """Minimise θᵀ(G + λ2 L)θ − 2 linear·θ + penalty ‖θ‖₁ in place. Returns whether it settled, and Gθ.

    Coordinate descent runs among the regulators in use, and those that a pass over all finds wanting.
    """
    p, limit = len(theta), tol * np.abs(linear).max()
    product, settled = np.zeros(p), False
    for rounds in range(101):
        slope = linear.copy()
        product[:] = 0
        for j in np.flatnonzero(theta):
            own, smoothed = theta[j], lambda2 * theta[j]
            for s in range(p):
                product[s] += gram[j, s] * own
                slope[s] -= smoothing[j, s] * smoothed
        slope -= product
        wanting = (theta == 0) & (np.abs(slope) > penalty / 2 + (limit if rounds else 0))
        if rounds and not wanting.any():
            return settled, product
        used = np.flatnonzero(wanting | (theta != 0))
        slope = slope[used]
        for _ in range(1000):
            worst = 0.0
            for a, j in enumerate(used):
                curvature = gram[j, j] + lambda2 * smoothing[j, j]
                pull = slope[a] + curvature * theta[j]
                excess = abs(pull) - penalty / 2
                step = (np.sign(pull) * excess / curvature if excess > 0 and curvature > 0 else 0.0) - theta[
                    j
                ]
                if step != 0:
                    theta[j] += step
                    for b in range(len(used)):
                        i = np.uint64(used[b])
                        slope[b] -= (gram[j, i] + lambda2 * smoothing[j, i]) * step
                    worst = max(worst, abs(step) * curvature)
            settled = worst <= limit
            if settled:
                break
    return False, product


def added_variance(gram: np.ndarray, loadings: np.ndarray) -> np.ndarray:
    """What each component adds to the variance in the span of those before it; sparse ones can overlap."""
    present = loadings.any(axis=0)
    basis, triangle = np.linalg.qr(loadings[:, present])
    added = np.zeros(loadings.shape[1])
    rows = np.ascontiguousarray(basis.T, gram.dtype)
    added[present] = (_times(rows, gram) * basis.T).sum(axis=1) * (np.abs(triangle.diagonal()) > 1e-9)
    return added


class Problem:
    """One G with its starting components, for which the penalties are given free of units."""

    def __init__(self, gram: np.ndarray, similarity: np.ndarray, count: int, signed: bool, one_lambda1: bool):
        self.gram = gram
        values, vectors = leading(gram, count)
        self.start = vectors[:, values > NEGLIGIBLE * values[0]]
        self.linear = (self.start * values[: self.start.shape[1]]).T.copy()  # AᵀG
        self.laplacian = laplacian(similarity, gram, signed)
        if self.laplacian.trace():
            self.laplacian *= gram.trace() / self.laplacian.trace()
        self.emptying = 2 * np.abs(self.linear).max(axis=1)  # the λ1 at which θ_k starts as zero
        if one_lambda1:
            self.emptying[:] = self.emptying.min(initial=np.inf)

    def solve(self, lambda1: float, lambda2: float, tol: float, rounds: int) -> tuple[np.ndarray, bool]:
        """Unit loadings (regulators x components), and whether they stopped moving."""
        if not self.start.size:
            return self.start, True
        gram, penalties, linear, loadings = self.gram, lambda1 * self.emptying, self.linear, self.start.T
        theta = np.where(np.abs(linear) > penalties[:, None] / 2, loadings, 0).copy()
        for _ in range(rounds):
            steps = [
                lasso_step(gram, self.laplacian, float(lambda2), *component, tol)
                for component in zip(linear, penalties, theta, strict=True)
            ]
            settled, products = zip(*steps, strict=True)
            lengths = np.linalg.norm(theta, axis=1, keepdims=True)
            before, loadings = loadings, theta / np.where(lengths > 0, lengths, 1)
            if all(settled) and np.abs(loadings - before).max() < tol:
                return loadings.T, True
            left, _, right = np.linalg.svd(np.transpose(products), full_matrices=False)
            linear = _times((right.T @ left.T).astype(gram.dtype), gram)
        return loadings.T, False
