"""Cross-validate the whole procedure on some targets: to choose how sparse it is, and for the verdict."""

from dataclasses import replace
from functools import partial

import numpy as np

from varinet.model.fitting import coefficients, fit, tune
from varinet.model.predict import Predictor
from varinet.model.problem import Mapper, Plan, Problem, Progress
from varinet.model.space import Space
from varinet.model.units import deal, standard_error

FOLDS = 5
TARGETS = 32
ROUNDS = 3
CLEARLY = 3.5  # standard errors
POINTS = {"shared": 48, "local": 16}  # at which each fold is fitted


def held_out_errors(plan: Plan, split: tuple[Problem, Problem]) -> np.ndarray:
    """Squared errors, targets x test samples."""
    train, test = split
    recipes = tune(train, plan)
    space, positions = train.space, test.space.positions
    cell, points = space.cells(POINTS[plan.settings.estimator])
    carry, share = space.interpolation(points, positions), np.bincount(cell) / space.n
    predictor = Predictor(train, plan, test.x, positions, test.z)
    errors = np.empty(test.y.shape)
    for target, (recipe, curves) in enumerate(zip(recipes, fit(train, plan, recipes, points), strict=True)):
        edges = coefficients(recipe, curves)
        there = replace(edges, values=(carry @ edges.values.T).T)
        predicted = predictor.predict(target, there, edges.values @ share, recipe.bandwidth, recipe.loo)
        errors[target] = (test.y[target] - predicted) ** 2
    return errors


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
    splits = [(problem.in_samples(fold != k), problem.in_samples(fold == k)) for k in np.unique(fold)]
    units = None if problem.units is None else problem.units[np.argsort(fold, kind="stable")]

    def errors(trial: Plan, splits: list[tuple[Problem, Problem]] = splits) -> np.ndarray:
        return np.hstack(list(mapper(partial(held_out_errors, trial), splits)))

    varying = errors(plan)
    progress(1, 3)
    if settings.estimator == "shared":
        # Reweighting leaves far fewer false edges, so it stands unless it clearly predicts worse.
        reweighted = errors(replace(plan, rounds=ROUNDS))
        if not _clearly_worse(reweighted, varying, units):
            plan, varying = replace(plan, rounds=ROUNDS), reweighted
    progress(2, 3)
    if not settings.validate_fit:
        return plan

    flat = replace(plan, settings=settings.model_copy(update={"estimator": "shared"}), bandwidths=())
    intercept, pooled = errors(flat), errors(flat, [(_pool(train), _pool(test)) for train, test in splits])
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


def _pool(problem: Problem) -> Problem:
    return replace(problem, space=Space(np.zeros((problem.space.n, 1))))
