"""A model's edges in a second cohort: whether they hold, how much they change, and what they predict.

The first cohort alone chooses each target's regulators and the shape of each change. The second then gets
one least-squares fit per target, so its p-values carry no selection bias:

    y = covariates + trend in the modulator + Σ_j b_j x_j + Σ_{j changing} g_j x_j shape_j(m)

The tests of the edges are one-sided, in the direction first found, with a sandwich (HC3) variance. Where
samples share units, whole units are left out (CR3), and t has the units' degrees of freedom.
"""

from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, TypeVar

import numpy as np
import pandas as pd
from scipy import linalg, spatial, special

from varinet.analysis.replication.verdicts import verdicts
from varinet.config.model import CALLED
from varinet.inputs.covariates import is_unit
from varinet.inputs.dataset import Dataset
from varinet.inputs.notes import Notes
from varinet.model.centring import Centring
from varinet.model.problem import Trend
from varinet.model.space import Space
from varinet.model.trend import trend_design
from varinet.networks.encoding import covariate_rows, problem_of, space_of

if TYPE_CHECKING:
    from varinet.profiler import NetworkProfiler

SAMPLES_PER_TERM = 3
TINY = 1e-8
TESTS = ["second", "p_edge", "change_ratio"]
Values = TypeVar("Values", np.ndarray, pd.DataFrame)


def predict(model: "NetworkProfiler", cohort: Dataset, notes: Notes) -> pd.DataFrame:
    """Samples x targets, for the targets whose selected regulators were all measured in the cohort."""
    absent = model.regulators_.difference(cohort.expression.columns)
    reader = model.reader
    lacking = model.targets_[np.unique(reader.target[model.regulators_.isin(absent)[reader.regulator]])]
    notes.add("gene", lacking, "not predicted", "one of its regulators is not measured here")
    fillers = pd.DataFrame(model.data_.expression[absent].mean().to_dict(), index=cohort.samples)
    # A covariate that the cohort lacks is missing, and the model then averages over it.
    covariates = cohort.covariates.reindex(columns=model.data_.covariates.columns)
    return model.predict(
        cohort.expression.join(fillers),
        cohort.modulator if cohort.modulator.kind != "none" else None,
        covariates if covariates.notna().any(axis=None) else None,
        model.targets_.drop(lacking),
    )


def retest_edges(model: "NetworkProfiler", cohort: Dataset) -> pd.DataFrame:
    """A row for each of `model.edges()`, from a `comparable` cohort.

    `second` is the edge's strength in the cohort. `change_ratio` is the size of its change there: 1 is as
    first found, and 0 is none.
    """
    edges = model.edges()[["regulator", "target", "pooled", "low", "high", "q_varies"]].reset_index(drop=True)
    names = cohort.expression.columns
    is_measured = edges["regulator"].isin(names) & edges["target"].isin(names)

    problem = problem_of(replace(cohort, regulators=names[:1], targets=names[:1]), model.settings)
    twins = _twins(space_of(model.data_, model.settings), problem.space)
    nuisance = _basis(trend_design(problem, Trend(3)))
    # A unit that is a covariate too would take away every change between units.
    others = cohort.covariates.loc[
        :, [not is_unit(own, cohort.units) for _, own in cohort.covariates.items()]
    ]
    covariates = _basis(covariate_rows(others, others))
    genes = cohort.expression - cohort.expression.mean()
    genes = _without(nuisance, genes / genes.std().replace(0, 1))

    tests = np.full((len(edges), len(TESTS)), np.nan)
    for target, own in edges[is_measured].groupby("target", sort=False):
        is_changing = (own["q_varies"] < CALLED).to_numpy()
        shapes = np.zeros((len(twins), len(own)))
        if is_changing.any():
            shapes[:, is_changing] = _without(covariates, _shapes(model, own[is_changing])[twins])
        x, y = genes[own["regulator"]].to_numpy(), genes[target].to_numpy()
        tests[own.index] = _test_target(x, y, own["pooled"].to_numpy(), shapes, nuisance, problem.units)
    edges[TESTS] = tests
    edges["missing_regulators"] = (~edges["regulator"].isin(names)).groupby(edges["target"]).transform("sum")
    edges["q_edge"], edges["edge"] = verdicts(edges["p_edge"], is_measured)
    return edges


def _test_target(
    x: np.ndarray,
    y: np.ndarray,
    pooled: np.ndarray,
    shapes: np.ndarray,
    nuisance: np.ndarray,
    units: np.ndarray | None,
) -> np.ndarray:
    """Edges x TESTS. NaN where the cohort is too small for an edge, or cannot tell it from another."""
    spread = shapes.var(axis=0)
    is_changing = spread > TINY
    order = np.lexsort((-np.abs(pooled), ~is_changing))
    room = (len(y) - nuisance.shape[1]) // SAMPLES_PER_TERM
    is_free = np.cumsum(1 + is_changing[order]) <= room
    free, rest = order[is_free], order[~is_free]
    moving = free[is_changing[free]]
    # Edges beyond that room share one column, with their first weights, so the others are still adjusted.
    others = (x[:, rest] * (pooled[rest] + shapes[:, rest])).sum(axis=1, keepdims=True)
    fixed = linalg.orth(np.hstack([nuisance, shapes[:, moving], others]))
    design = _without(fixed, np.hstack([x[:, free], x[:, moving] * shapes[:, moving]]))
    y = _without(fixed, y)

    solver, span = _pseudo_inverse(design)
    is_identified = np.abs(np.einsum("kn,nk->k", solver, design) - 1) < 1e-6
    estimates = solver @ y
    influence = solver * _left_out(y - design @ estimates, np.hstack([fixed, span]), units)
    freedom = len(y) - fixed.shape[1] - len(estimates)
    if units is not None:
        influence = np.array([np.bincount(units, row) for row in influence])
        freedom = min(freedom, units.max() - 1)  # the units, less one for the edge and one for its change

    # The changing edges come first, as in `moving`. Their test is of the product of the two cohorts' curves,
    # since an edge that flips sign has a mean of zero.
    terms = np.column_stack([estimates, influence]) * np.r_[pooled[free], spread[moving]][:, None]
    terms[: len(moving)] += terms[len(free) :]
    product, error = terms[: len(free), 0], np.linalg.norm(terms[: len(free), 1:], axis=1)
    is_tested = is_identified[: len(free)] & (error > 0) & (freedom >= 1)
    is_tested[: len(moving)] &= is_identified[len(free) :]

    result = np.full((len(pooled), len(TESTS)), np.nan)
    result[free, 0], result[moving, 2] = estimates[: len(free)], estimates[len(free) :]
    result[free[is_tested], 1] = special.stdtr(freedom, -product[is_tested] / error[is_tested])
    result[np.isnan(result[:, 1])] = np.nan
    return result


def _pseudo_inverse(design: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """With orthonormal columns that span `design`. Cholesky is ten times quicker, where it is accurate."""
    gram = design.T @ design
    with suppress(np.linalg.LinAlgError):
        inverse = linalg.solve_triangular(np.linalg.cholesky(gram), np.eye(len(gram)), lower=True)
        if np.square(inverse).sum() * gram.trace() < 1 / TINY:  # a bound on the condition number
            span = design @ inverse.T
            return inverse.T @ span.T, span
    span, sizes, axes = np.linalg.svd(design, full_matrices=False)
    kept = sizes > TINY * sizes.max(initial=0)
    return (axes[kept].T / sizes[kept]) @ span[:, kept].T, span[:, kept]


def _left_out(residuals: np.ndarray, basis: np.ndarray, units: np.ndarray | None) -> np.ndarray:
    """The residuals of a fit on the orthonormal `basis`, had each sample's unit been left out of it."""
    if units is None:
        return residuals / np.maximum(1 - (basis**2).sum(axis=1), TINY)
    result, sizes = residuals.copy(), np.bincount(units)[units]
    order = np.argsort(units, kind="stable")
    for size in np.unique(sizes):
        rows = order[sizes[order] == size].reshape(-1, size)
        directions, root, _ = np.linalg.svd(basis[rows], full_matrices=False)
        # A leverage of 1 is the unit's own intercept, along which nothing is left.
        gain = np.where(root**2 < 1 - TINY, root**2 / np.maximum(1 - root**2, TINY), 0)
        along = np.einsum("gnk,gn->gk", directions, residuals[rows])
        result[rows] += np.einsum("gnk,gk->gn", directions, gain * along)
    return result


def _shapes(model: "NetworkProfiler", edges: pd.DataFrame) -> np.ndarray:
    """Fitted samples x edges: each curve, or the line from `low` to `high` where the fit kept it constant."""
    curves = np.asarray(model.curves(edges), dtype=float).T
    lines = np.outer(model.position_, edges["high"] - edges["low"])
    return np.where(np.ptp(curves, axis=0) > TINY, curves, lines)


def _twins(first: Space, second: Space) -> np.ndarray:
    """For each new sample, the fitted one nearest in class and in rank, since assays differ in units."""
    step = 20.0  # between classes, which no difference in ranks can outweigh
    fitted, new = (np.column_stack([own.ranks(own.positions), step * own.classes]) for own in (first, second))
    return spatial.KDTree(fitted).query(new)[1]


def _basis(terms: np.ndarray) -> np.ndarray:
    """Orthonormal columns that span an intercept and `terms`, which are terms x samples."""
    return Centring(np.ones(terms.shape[1]), terms).basis.T


def _without(basis: np.ndarray, values: Values) -> Values:
    return values - basis @ (basis.T @ np.asarray(values))
