"""Tune the data set: everything that is decided once for all targets."""

from dataclasses import replace

import numpy as np

from varinet.config.model import ModelSettings
from varinet.model.centring import Centring
from varinet.model.kernels import bandwidth_grid
from varinet.model.prior import correlations, prior_trust
from varinet.model.problem import Mapper, Plan, Problem, Progress, silent
from varinet.model.space import Space
from varinet.model.trend import choose_trend
from varinet.model.validation import validate

# Shares of the samples in a typical window. The shared estimator fits few coefficients in each.
SHARES = {
    "shared": (0.95, 0.5, 0.24, 0.1, 0.04),
    "loo": (0.75, 0.5, 0.35, 0.25, 0.15),
    "criterion": (0.75, 0.5, 0.25),
}
GRID = 192
MOST_POINTS = 1000  # with more distinct values than this, or
MOST_FITS = 5_000_000  # more samples x targets than this, curves are fitted on the grid
LEADING_TARGETS = 300
VERDICT = (
    "error_varying",
    "error_pooled",
    "error_intercept",
    "error_se",
    "validated_targets",
)


def choose_grid(space: Space, targets: int, settings: ModelSettings) -> int | None:
    large = len(space.points()) > MOST_POINTS or space.n * targets > MOST_FITS
    return settings.grid or (GRID if large else None)


def candidate_bandwidths(space: Space, settings: ModelSettings) -> tuple[float, ...]:
    """Widest first; none if nothing can vary."""
    if settings.bandwidths and settings.kernel != "pooled" and not space.is_flat:
        return tuple(sorted(settings.bandwidths, reverse=True))
    shares = SHARES["shared" if settings.estimator == "shared" else settings.bandwidth_by]
    return bandwidth_grid(space, shares, settings.kernel)


def make_plan(
    problem: Problem, settings: ModelSettings, progress: Progress = silent, mapper: Mapper = map
) -> Plan:
    plan = Plan(
        settings,
        candidate_bandwidths(problem.space, settings),
        choose_grid(problem.space, len(problem.y), settings),
        choose_trend(problem),
        leading=_leading(problem),
        trust=prior_trust(problem),
    )
    plan = validate(problem, plan, progress, mapper)
    shares = {"covariate_share": covariate_share(problem)}
    return replace(plan, verdict=dict.fromkeys(VERDICT) | plan.verdict | shares)


def covariate_share(problem: Problem) -> float | None:
    """The share of the modulator's variance that the covariates explain (adjusted R²)."""
    space = problem.space
    if not len(problem.z) or space.is_flat:
        return None
    columns = np.vstack(
        [space.coordinates(space.positions).T, np.unique(space.classes)[:, None] == space.classes]
    )
    centring = Centring(np.ones(space.n), problem.z)
    left = np.sum(centring.centre(columns) ** 2) / columns.var(axis=1).sum()
    return max(0.0, float(1 - left * (space.n - 1) / max(space.n - len(centring.basis), 1)))


def best_correlation(problem: Problem) -> np.ndarray:
    """Each target's largest absolute correlation with another regulator, without the covariates."""
    found = correlations(problem)
    return np.abs(found, out=found).max(axis=1)


def _leading(problem: Problem) -> float:
    if len(problem.y) <= LEADING_TARGETS:
        return 0.0
    return float(np.sort(best_correlation(problem))[-LEADING_TARGETS]) - 1e-5  # allows for rounding
