"""Cross-validate the whole procedure on some targets: to choose how sparse it is, and for the verdict."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from varinet.model.fitting import coefficients, fit, tune
from varinet.model.predict import Predictor
from varinet.model.problem import Mapper, Plan, Problem, Progress, Recipe
from varinet.model.shared import SharedEstimator
from varinet.model.space import Space
from varinet.model.units import deal, standard_error

FOLDS = 5
TARGETS = 32
EARLY_FOLDS = 2  # after which reweighting may already be given up, given that many targets and no units
ROUNDS = 3
CLEARLY = 3.5  # standard errors
POINTS = {"shared": 48, "local": 16}  # at which each fold is fitted


def _errors(plan: Plan, train: Problem, test: Problem, tuned: list[Recipe]) -> np.ndarray:
    """Squared errors, fits x targets x test samples. `tuned` has all targets' recipes, fit by fit."""
    space, positions = train.space, test.space.positions
    cell, points = space.cells(POINTS[plan.settings.estimator])
    carry, share = space.interpolation(points, positions).toarray(), np.bincount(cell) / space.n
    predictor = Predictor(train, plan, test.x, positions, test.z)
    errors = np.empty((len(tuned), test.space.n))
    for row, (recipe, curves) in enumerate(zip(tuned, fit(train, plan, tuned, points), strict=True)):
        edges, target = coefficients(recipe, curves), row % len(test.y)
        there = replace(edges, values=edges.values @ carry.T)
        predicted = predictor.predict(target, there, edges.values @ share, recipe.bandwidth, recipe.loo)
        errors[row] = (test.y[target] - predicted) ** 2
    return errors.reshape(-1, *test.y.shape)


def _fold(plan: Plan, problem: Problem, left_out: np.ndarray, rounds: tuple[int, ...]) -> np.ndarray:
    """Errors with and without curves; the default estimator's for each number of `rounds` in turn."""
    train, test = problem.in_samples(~left_out), problem.in_samples(left_out)
    if plan.settings.estimator == "local":
        fits = plan, _flat(plan)
        return np.vstack([_errors(own, train, test, tune(train, own)) for own in fits])
    estimator = SharedEstimator(train, plan)
    starts, estimators = map(estimator.start, range(len(train.y))), list(map(estimator.reweighted, rounds))
    tuned = [[recipe for one in estimators for recipe in one.recipes(own)] for own in starts]
    return _errors(plan, train, test, [recipe for fits in zip(*tuned, strict=True) for recipe in fits])


def _pooled_fold(plan: Plan, problem: Problem, left_out: np.ndarray) -> np.ndarray:
    problem = replace(problem, space=Space(np.zeros((problem.space.n, 1))))
    train, test = problem.in_samples(~left_out), problem.in_samples(left_out)
    return _errors(_flat(plan), train, test, tune(train, _flat(plan)))


def _flat(plan: Plan) -> Plan:
    return replace(plan, settings=plan.settings.model_copy(update={"estimator": "shared"}), bandwidths=())


def validate(problem: Problem, plan: Plan, progress: Progress, mapper: Mapper) -> Plan:
    """The plan with its number of reweighting rounds, and the held-out errors of the verdict."""
    settings = plan.settings
    if settings.estimator == "local" and not settings.validate_fit:
        return plan
    rng = np.random.default_rng(settings.seed)
    problem = problem.for_targets(np.sort(rng.permutation(len(problem.y))[:TARGETS]))
    # With few targets more folds are cheap, and judge the procedure nearer to the real sample size.
    folds = 2 * FOLDS if len(problem.y) < FOLDS else FOLDS
    fold = deal(problem.space.n, folds, settings.seed, problem.units, problem.space.order)
    units = None if problem.units is None else problem.units[np.argsort(fold, kind="stable")]

    def errors(of_fold: Callable[..., np.ndarray], some: slice = slice(None), **more: Any) -> np.ndarray:
        parts = mapper(partial(of_fold, plan, problem, **more), np.unique(fold)[some, None] == fold)
        return np.concatenate(list(parts), axis=2)

    def is_dense(found: np.ndarray) -> bool:
        return len(found) == 2 or _clearly_worse(found[2], found[0], units)

    # Reweighting leaves far fewer false edges, so it stands unless it clearly predicts worse.
    early = EARLY_FOLDS if units is None and len(problem.y) == TARGETS else folds
    found = errors(_fold, slice(early), rounds=(0, ROUNDS))
    if early < len(np.unique(fold)):
        rest = errors(_fold, slice(early, None), rounds=(0,) if is_dense(found) else (0, ROUNDS))
        found = np.concatenate([found[: len(rest)], rest], axis=2)
    if not is_dense(found):
        plan, found = replace(plan, rounds=ROUNDS), found[2:]
    varying, intercept = found[:2]
    progress(2, 3)
    if not settings.validate_fit:
        return plan

    (pooled,) = errors(_pooled_fold)
    progress(3, 3)
    verdict: dict[str, float | int | None] = {
        "error_varying": float(varying.mean()),
        "error_pooled": float(pooled.mean()),
        "error_intercept": float(intercept.mean()),
        "error_se": standard_error((varying - intercept).mean(axis=0), units),
        "validated_targets": len(problem.y),
    }
    return replace(plan, verdict=verdict)


def _clearly_worse(errors: np.ndarray, others: np.ndarray, units: np.ndarray | None) -> bool:
    """Over the samples, or over the targets: one outlying sample can swamp the first comparison."""
    by_sample, by_target = (errors - others).mean(axis=0), np.sign((errors - others).mean(axis=1))
    return bool(
        by_sample.mean() > CLEARLY * standard_error(by_sample, units)
        or by_target.sum() > CLEARLY * np.sqrt(len(by_target))
    )
