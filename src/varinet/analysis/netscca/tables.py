"""Fitted components as the three long tables of a run."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pandas as pd

from varinet.analysis.labels import Labels
from varinet.analysis.netscca.estimator import NetSCCA
from varinet.config.netscca import NetSCCAStage

if TYPE_CHECKING:
    from varinet.profiler import NetworkProfiler


class Tables(NamedTuple):
    components: pd.DataFrame
    loadings: pd.DataFrame
    scores: pd.DataFrame


def run_netscca(model: NetworkProfiler, settings: NetSCCAStage) -> Tables:
    """Fit each part that the settings name. A part with no effects has no rows."""
    options = settings.model_dump(exclude={"enabled", "parts"})
    parts = [
        tables(NetSCCA(part=part, **options).fit(model), model) for part in dict.fromkeys(settings.parts)
    ]
    return Tables(*(pd.concat(frames, ignore_index=True) for frames in zip(*parts, strict=True)))


def tables(fit: NetSCCA, model: NetworkProfiler) -> Tables:
    names = fit.loadings_.columns[fit.loadings_.any().to_numpy(bool)]
    sizes = (fit.loadings_[names] != 0).sum().to_numpy(int)
    components = pd.DataFrame(
        {
            "component": names,
            "explained": fit.explained_variance_ratio_[names].to_numpy(),
            "regulators": sizes,
            "above_noise": None if fit.n_above_noise_ is None else (fit.n_above_noise_ > 0) & (sizes > 1),
            "lambda1": fit.lambda1_,
            "lambda2": fit.lambda2_,
            "converged": fit.converged_,
            "top_regulators": [_top(fit.loadings_[name]) for name in names],
            "top_targets": [_top(fit.target_shares_[name]) for name in names],
        }
    )
    loadings = _long(fit.loadings_[names], "loading")
    loadings = loadings[loadings["loading"] != 0].sort_values(
        "loading", key=lambda x: -x.abs(), kind="stable"
    )
    loadings = loadings.sort_values("component", key=names.get_indexer, kind="stable")
    scores = _long(fit.scores_[names], "score")
    scores.insert(2, "position", model.position_.reindex(scores["sample"]).to_numpy())
    for table in (components, loadings, scores):
        table.insert(0, "part", fit.part)
    return Tables(*map(Labels.of(model).beside, (components, loadings, scores)))


def _top(values: pd.Series) -> str:
    sizes = np.abs(values.to_numpy())
    return ", ".join(values.index[np.argsort(-sizes, kind="stable")[: min(np.count_nonzero(sizes), 5)]])


def _long(wide: pd.DataFrame, value: str) -> pd.DataFrame:
    index = pd.MultiIndex.from_product([wide.columns, wide.index])
    return pd.Series(wide.to_numpy().T.ravel(), index, name=value).reset_index()
