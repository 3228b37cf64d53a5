"""Exact lasso, elastic net and ridge paths from a Gram matrix G and covariances c:

    minimise  ½ βᵀGβ − cᵀβ + λ Σ_j v_j (α |β_j| + (1 − α) β_j² / 2)

An active-set method: solve on the active regulators with their signs fixed, drop any that change
sign, add those that most violate optimality, and stop when none does.
"""

import numpy as np

from varinet.model.cholesky import ZERO, append, extend_basis, factorise, remove, solve, subtract_rows
from varinet.model.compiling import compiled
from varinet.model.criteria import gic, leave_one_out, lqa_trace

RSS, LOO, TRACE, VIOLATION = range(4)
TOLERANCE = 1e-9  # on the gradient, in deviations of the target
NEARLY_ACTIVE = 0.98  # regulators this close to their bound are tried before a pass over all of them
ENTER_TOGETHER = 0.3  # share of the worst violation from which regulators enter with the worst
SPANNED = 1e-6  # share of its variance below which a regulator is a combination of the active ones
# A path may end this many steps and regulators past the best fit of `gic`. Its noise comes from regulators
# that enter, so the fewer steps do, the more of those there are.
PAST_BEST = ((18, 0), (3, 10), (1, 50))


@compiled
def _settle(
    factor: np.ndarray,
    basis: np.ndarray,
    leverage: np.ndarray,
    active: np.ndarray,
    built: int,
    count: int,
    beta: np.ndarray,
    sign: np.ndarray,
    cov: np.ndarray,
    bound: np.ndarray,
    goal: np.ndarray,
) -> tuple[int, int]:
    """Minimise over the active regulators, dropping those that reach zero. Returns `built` and `count`."""
    while True:
        for a in range(count):
            goal[a] = cov[active[a]] - bound[active[a]] * sign[active[a]]
        solve(factor, goal, count)
        reach, leaving = 1.0, -1
        for a in range(count):
            if goal[a] * sign[active[a]] < 0 and bound[active[a]] > 0:
                crossing = beta[a] / (beta[a] - goal[a])
                if crossing < reach:
                    reach, leaving = crossing, a
        for a in range(count):
            beta[a] += reach * (goal[a] - beta[a])
        if leaving < 0:
            return built, count
        sign[active[leaving]] = 0.0
        built = remove(factor, basis, leverage, built, count, leaving)
        count -= 1
        for a in range(leaving, count):
            active[a], beta[a] = active[a + 1], beta[a + 1]


@compiled
def _gather(gram: np.ndarray, active: np.ndarray, waiting: np.ndarray, place: np.ndarray) -> np.ndarray:
    """The waiting regulators' part of the Gram matrix, close together. `place` gets each one's column."""
    columns = np.empty(len(active) + len(waiting), np.int64)
    block = np.empty((len(waiting), len(columns)))
    for number in range(len(columns)):
        j = active[number] if number < len(active) else waiting[number - len(active)]
        columns[number], place[j] = j, number
    for number, j in enumerate(waiting):
        row, out = gram[j], block[number]
        for column in range(len(columns)):
            out[column] = row[np.uint64(columns[column])]
    return block


@compiled
def _entry_level(
    block: np.ndarray,
    place: np.ndarray,
    cov: np.ndarray,
    bound: np.ndarray,
    sign: np.ndarray,
    active: np.ndarray,
    beta: np.ndarray,
    waiting: np.ndarray,
    gradient: np.ndarray,
) -> float:
    """Update the waiting regulators' gradients. Returns how far past its bound one must be to enter."""
    values, worst = np.zeros(block.shape[1]), 0.0
    for a, j in enumerate(active):
        values[place[j]] = beta[a]
    for number, j in enumerate(waiting):
        if sign[j] == 0:
            row, total = block[number], 0.0
            for column in range(len(values)):
                total += row[column] * values[column]
            gradient[j] = cov[j] - total
            worst = max(worst, abs(gradient[j]) - bound[j])
    return ENTER_TOGETHER * worst


@compiled
def _near_bound(gradient: np.ndarray, bound: np.ndarray, sign: np.ndarray, out: np.ndarray) -> int:
    found = 0
    for j in range(len(gradient)):
        if abs(gradient[j]) > NEARLY_ACTIVE * bound[j] and sign[j] == 0:
            out[found] = j
            found += 1
    return found


@compiled
def solve_path(
    gram: np.ndarray,
    cov: np.ndarray,
    variance: float,
    penalty: np.ndarray,
    alpha: float,
    lambdas: np.ndarray,
    most_active: int,
    start: np.ndarray,
    rows: np.ndarray,
    y: np.ndarray,
    base_leverage: np.ndarray,
    mates: np.ndarray,
    spare: float,
    with_trace: bool,
    strictness: float,
    may_end: bool,
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Solve at each of the falling `lambdas`. An infinite penalty weight leaves a regulator out.

    `start` is a guess at the first fit, or empty.

    `rows` (regulators x samples), `y` and `base_leverage` hold the samples whose leave-one-out residuals
    are wanted, and may hold none. The path ends early past `most_active` regulators or, if it `may_end`,
    `PAST_BEST`. A `strictness` of 0 skips the leverages. With no samples but a
    positive `spare`, each regulator adds a leverage of 1 / spare to every sample. `mates` is as for
    `leave_one_out`.

    Returns, a row per step: the size of the active set, its members, their coefficients, the statistics
    RSS, LOO, TRACE and VIOLATION, and the leave-one-out residuals.
    """
    p, n, steps = len(cov), len(y), len(lambdas)
    room = min(p, 2 * most_active + 8)
    factor, basis, leverage = np.empty((room, room)), np.empty((room, n), rows.dtype), base_leverage.copy()
    active, beta, goal = np.empty(room, np.int64), np.empty(room), np.empty(room)
    sign, bound, gradient, waiting = np.zeros(p), np.empty(p), cov.copy(), np.empty(p, np.int64)
    place = np.empty(p, np.int64)
    sizes, members, values = (
        np.empty(steps, np.int64),
        np.empty((steps, room), np.int64),
        np.empty((steps, room)),
    )
    stats, held_out = np.zeros((steps, 4)), np.empty((steps, n))
    tolerance = TOLERANCE * np.sqrt(variance)
    built = count = done = stale = best_count = ZERO
    best = np.inf
    for j in range(len(start)):
        if start[j] == 0 or count == room:
            continue
        active[count], beta[count] = j, start[j]
        if alpha == 1:
            append(factor, gram, active, count, 0.0)
        if alpha < 1 or factor[count, count] ** 2 > SPANNED * gram[j, j]:
            sign[j] = np.sign(start[j])
            count += 1
    subtract_rows(gradient, gram, active, beta, count)

    for lam in lambdas:
        ridge = lam * (1 - alpha)
        for j in range(p):
            bound[j] = lam * alpha * penalty[j] if penalty[j] < np.inf else np.inf
        if ridge > 0:  # the diagonal moves with λ, so the factor cannot be carried over
            built, leverage = ZERO, base_leverage.copy()
            for a in range(count):
                goal[a] = ridge * penalty[active[a]]
            factorise(factor, gram, active[:count], goal[:count])
        found = _near_bound(gradient, bound, sign, waiting)

        budget = 10 * room + 100  # rounding must not be able to make the search cycle for ever
        while True:
            block = _gather(gram, active[:count], waiting[:found], place)
            while budget > 0:
                budget -= 1
                built, count = _settle(
                    factor, basis, leverage, active, built, count, beta, sign, cov, bound, goal
                )
                level = _entry_level(
                    block, place, cov, bound, sign, active[:count], beta, waiting[:found], gradient
                )
                level, before = max(level, tolerance), count
                for j in waiting[:found]:
                    if sign[j] == 0 and abs(gradient[j]) - bound[j] > level and count < room and budget > 0:
                        active[count], beta[count], sign[j] = j, 0.0, np.sign(gradient[j])
                        append(factor, gram, active, count, ridge * penalty[j])
                        if factor[count, count] ** 2 > SPANNED * gram[j, j]:
                            count += 1
                        elif count > before:  # an exchange is only safe from a settled fit
                            sign[j] = 0.0
                        else:
                            count += 1
                            break
                if count == before:
                    break
            for j in range(p):
                gradient[j] = cov[j]
            subtract_rows(gradient, gram, active, beta, count)
            found = _near_bound(gradient, bound, sign, waiting)
            violation = 0.0
            for j in waiting[:found]:
                violation = max(violation, abs(gradient[j]) - bound[j])
            if violation <= 2 * tolerance or budget == 0 or count == room:
                break
        if count > most_active and done > 0:
            break

        rss = variance
        for a in range(count):
            j = active[a]
            members[done, a], values[done, a] = j, beta[a]
            rss -= beta[a] * (cov[j] + gradient[j])
            violation = max(violation, abs(gradient[j] - bound[j] * sign[j] - ridge * penalty[j] * beta[a]))
        sizes[done], stats[done, RSS], stats[done, VIOLATION] = count, max(rss, 0.0), violation
        if n:
            residual = y.astype(rows.dtype)
            subtract_rows(residual, rows, active, beta, count)
            if strictness > 0:
                extend_basis(factor, basis, leverage, rows, active, built, count)
                built = count
                stats[done, LOO] = leave_one_out(residual, leverage, mates, held_out[done])
            if with_trace:
                for a in range(count):
                    goal[a] = bound[active[a]] / max(abs(beta[a]), 1e-100) + ridge * penalty[active[a]]
                stats[done, TRACE] = lqa_trace(gram, rows, active[:count], goal[:count], residual)
        elif spare > 0:
            stats[done, LOO] = rss / max(1 - count / spare, 1e-6) ** 2
        score = gic(rss, stats[done, LOO], strictness)
        best, best_count, stale = (score, count, 0) if score < best else (best, best_count, stale + 1)
        done += 1
        is_past = False
        for least_steps, least_more in PAST_BEST:
            is_past |= stale >= least_steps and max(count - best_count, 0) >= least_more
        if may_end and is_past:
            break
    return sizes[:done], members[:done], values[:done], stats[:done], held_out[:done]
