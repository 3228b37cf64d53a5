"""Rough paths by coordinate descent in single precision, for the problem that `solver` solves exactly.

They show which fits of a wide search are worth solving, and where to start.
"""

import numpy as np

from varinet.model.cholesky import ZERO, subtract_rows
from varinet.model.compiling import compiled

SWEEPS = 500
MOMENTUM = 0.7  # the share of a move that is made again: of a path's step, or of a slow descent's sweep


@compiled
def _go_on(values: np.ndarray, last: np.ndarray, share: float) -> None:
    """Make a `share` of the move since `last` again."""
    for k in range(len(values)):
        values[k], last[k] = values[k] + share * (values[k] - last[k]), values[k]


@compiled
def _descend(
    gram: np.ndarray,
    cov: np.ndarray,
    variance: float,
    gradient: np.ndarray,
    beta: np.ndarray,
    bound: np.ndarray,
    ridge: np.ndarray,
    error: float,
) -> bool:
    """Returns whether it settled. Only the first rows and columns of `gram` count."""
    order, state = np.arange(len(beta)), 1
    last_beta, last_gradient = beta.copy(), gradient.copy()
    own = np.array([gram[j, j] for j in order])
    inverse = 1 / (own + ridge)
    late, steps = np.empty(4, np.int64), np.empty(4)  # the gradient takes four steps in one pass
    for sweep in range(SWEEPS):
        ahead = min(max(sweep - 2, 0) / (sweep + 1), MOMENTUM)
        _go_on(beta, last_beta, ahead)
        _go_on(gradient, last_gradient, ahead)
        for a in range(len(order)):  # a fixed order is very slow where regulators correlate
            state = (state * 1664525 + 1013904223) & 0xFFFFFFFF
            other = a + (state * (len(order) - a) >> 32)
            order[a], order[other] = order[other], order[a]
        moved, is_settled, count = 0.0, True, ZERO
        for j in order:
            pull = gradient[j] + own[j] * beta[j]
            for a in range(count):
                pull -= steps[a] * gram[late[a], j]
            step = np.sign(pull) * max(abs(pull) - bound[j], 0) * inverse[j] - beta[j]
            if step != 0:
                moved += step * step * own[j]
                is_settled &= abs(step) * own[j] <= error * (bound[j] + ridge[j] * abs(beta[j]))
                beta[j] += step
                late[count], steps[count] = j, step
                count += 1
            if count == len(late) or j == order[-1]:
                subtract_rows(gradient, gram, late, steps, count)
                count = ZERO
        if is_settled and moved <= (error / 2) ** 2 * (variance - (beta * (cov + gradient)).sum()):
            return True
    return False


@compiled
def rough_path(
    gram: np.ndarray,
    cov: np.ndarray,
    variance: float,
    penalty: np.ndarray,
    alpha: float,
    lambdas: np.ndarray,
    most_active: float,
    start: np.ndarray,
    error: float,
) -> tuple[np.ndarray, np.ndarray]:
    """The coefficients at each step, and the residual variance, which is 0 if the descent did not settle.

    It has settled when no step of a sweep is over the share `error` of the penalty's pull, and all together
    move the fit by less than half that share of the residual.
    """
    p, count = len(cov), 0
    coefs, rss = np.zeros((len(lambdas), p)), np.full(len(lambdas), variance)
    # The regulators that have come into play, with their part of the Gram matrix close together.
    members, is_member, near = np.empty(p, np.int64), np.zeros(p, np.bool_), np.empty((p, p), np.float32)
    beta, gradient, used = np.zeros(p), cov.astype(np.float32), np.flatnonzero(start)
    subtract_rows(gradient, gram, used, start[used], len(used))
    last_beta, last_gradient = beta.copy(), gradient.copy()
    for step, lam in enumerate(lambdas):
        _go_on(beta, last_beta, MOMENTUM * (step > 1))
        _go_on(gradient, last_gradient, MOMENTUM * (step > 1))
        is_settled, slack = True, 0.0
        while True:
            known = count
            for j in range(p):
                if not is_member[j] and (
                    start[j] or abs(gradient[j]) > (1 + slack) * lam * alpha * penalty[j]
                ):
                    members[count], beta[count], is_member[j] = j, start[j], True
                    count += 1
            if slack and count == known:
                break
            for a in range(known, count):
                row, out = gram[members[a]], near[a]
                for b in range(count):
                    out[b] = row[np.uint64(members[b])]
            for b in range(known):
                for a in range(known, count):
                    near[b, a] = near[a, b]
            own, weights, slack = members[:count], lam * penalty[members[:count]], error
            is_settled = _descend(
                near,
                cov[own],
                variance,
                gradient[own],
                beta[:count],
                alpha * weights,
                (1 - alpha) * weights,
                error,
            )
            gradient, used = cov.astype(np.float32), np.flatnonzero(beta)
            subtract_rows(gradient, gram, members[used], beta[used], len(used))
        for a, j in enumerate(members[:count]):
            coefs[step, j] = beta[a]
            rss[step] -= beta[a] * (cov[j] + gradient[j])
        rss[step] *= is_settled
        if len(used) > most_active:
            return coefs[: step + 1], rss[: step + 1]
    return coefs, rss
