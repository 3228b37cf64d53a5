"""What fitted edges say together with expression values: predictions, bands, effects and stability."""

from dataclasses import replace

import numpy as np
import pandas as pd

from varinet.inputs.dataset import Dataset
from varinet.model.band import Bands
from varinet.model.centring import Centring
from varinet.model.prior import correlations, edge_scores
from varinet.model.problem import Plan, Problem
from varinet.networks.encoding import covariate_rows, positions, problem_of
from varinet.networks.reading import EdgeReader


def predict(
    reader: EdgeReader,
    problem: Problem,
    expression: pd.DataFrame,
    modulator: pd.DataFrame,
    covariates: pd.DataFrame,
    targets: np.ndarray,
) -> pd.DataFrame:
    """Samples x `targets`, in the units of the fitted expression."""
    from varinet.model.predict import Predictor  # loads the compiled kernels

    fitted, tables = reader.outline, reader.tables
    where, z = positions(modulator), covariate_rows(fitted.covariates, covariates)
    x = reader.standardised(expression[fitted.regulators]).to_numpy().T
    predictor = Predictor(problem, tables.plan, x, where, z)
    pooled, tuning = (
        reader.column("pooled").astype(float),
        tables.tuning[["bandwidth", "loo_error"]].to_numpy(),
    )
    predicted = [
        predictor.predict(target, edges, pooled[reader.rows_of(target)], *tuning[target])
        for target, edges in reader.by_target(targets, where)
    ]
    names = fitted.targets[targets]
    scales, values = reader.scales.loc[names], np.reshape(predicted, (len(names), len(expression))).T
    return pd.DataFrame(
        values * scales.deviation.to_numpy() + scales["mean"].to_numpy(), expression.index, names
    )


def bands(reader: EdgeReader, problem: Problem, regulators: np.ndarray, targets: np.ndarray) -> pd.DataFrame:
    """A row for each pair and place along the modulator."""
    around = Bands(problem, reader.tables.plan)
    places, tuning = around.places, reader.tables.tuning[["n_eff", "loo_error"]].to_numpy()
    values = np.empty((len(targets), len(places), 4))
    for target, fitted in reader.by_target(np.unique(targets), problem.space.positions):
        own = targets == target
        values[own] = list(around.of_target(target, regulators[own], fitted, *tuning[target]))
    names = {
        "regulator": reader.outline.regulators[regulators].repeat(len(places)),
        "target": reader.outline.targets[targets].repeat(len(places)),
        "position": np.tile(places, len(targets)),
    }
    columns = zip(["strength", "estimate", "lower", "upper"], values.reshape(-1, 4).T, strict=True)
    return pd.DataFrame(names | dict(columns))


def effect_changes(
    reader: EdgeReader, problem: Problem, regulators: np.ndarray, targets: np.ndarray
) -> pd.DataFrame:
    """A row for each pair. One that the fit does not list has no effect."""
    space, centring = problem.space, Centring(np.ones(problem.space.n), problem.z)
    x = centring.centre(problem.x) / centring.root
    means = x @ space.compared
    shift = np.diff(space.low_and_high(means), axis=0)[0, regulators]
    spread = np.sqrt(np.maximum(x**2 @ space.compared - means**2, 0).mean(axis=1))[regulators]
    rows, ends = reader.find(regulators, targets), np.zeros((2, len(targets)))
    ends[:, rows >= 0] = [reader.column(end)[rows[rows >= 0]] for end in ("low", "high")]
    names = {"regulator": reader.outline.regulators[regulators], "target": reader.outline.targets[targets]}
    parts = {"from_level": ends.mean(axis=0) * shift, "from_edge": (ends[1] - ends[0]) * spread}
    return pd.DataFrame(names | {"shift": shift} | parts)


def ranking(reader: EdgeReader, problem: Problem, top: int) -> pd.DataFrame:
    """The `top` pairs by score, whether the fit selected them or not."""
    scores = edge_scores(problem, reader.tables.plan.trust)
    scores[problem.own >= 0, problem.own[problem.own >= 0]] = -1
    if problem.only_known and problem.known is not None:
        scores[problem.known.toarray() == 0] = -1
    places = np.flatnonzero(
        scores >= np.partition(scores, -min(top, scores.size), axis=None)[-min(top, scores.size)]
    )
    places = places[np.argsort(-scores.flat[places], kind="stable")]
    targets, regulators = np.divmod(places, len(problem.x))
    keep = np.flatnonzero(scores.flat[places] >= 0)[:top]
    targets, regulators = targets[keep], regulators[keep]
    rows, correlation = reader.find(regulators, targets), correlations(problem)[targets, regulators]
    columns = {
        "regulator": reader.outline.regulators[regulators],
        "target": reader.outline.targets[targets],
        "score": scores[targets, regulators].astype(float),
        "correlation": correlation.astype(float),
        "selected": np.isin(rows, reader.selected),
    }
    return pd.DataFrame(columns | reader.prior_flags(regulators, targets, correlation))


def stability_of(
    data: Dataset, plan: Plan, tuning: pd.DataFrame, regulators: np.ndarray, targets: np.ndarray
) -> np.ndarray:
    """Refit the half-samples for these pairs."""
    from varinet.model.stability import stability  # loads the compiled kernels

    wanted, row = np.unique(targets, return_inverse=True)
    problem = problem_of(replace(data, targets=data.targets[wanted]), plan.settings)
    varying = (tuning.varying_edges / tuning.edges.clip(lower=1)).to_numpy()
    return stability(problem, plan, varying[wanted])[row, regulators]
