"""Genes that stand out: hubs, regulators whose edges change, and the lists that enrichment tests."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from varinet.analysis.evidence import EDGE
from varinet.analysis.labels import Labels
from varinet.analysis.summaries.groups import resolve_groups
from varinet.analysis.summaries.networks import group_edges, strongest_edges
from varinet.config.summaries import SummarySettings

if TYPE_CHECKING:
    from varinet.profiler import NetworkProfiler

HUB_COLUMNS = ["group", "rank", "gene", "total", "degree", "targets", "regulators"]


def hubs(networks: pd.DataFrame, settings: SummarySettings | None = None) -> pd.DataFrame:
    """Each group's genes by rank: the summed size of their edges, and how many go out and come in.

    With `hubs_by: degree` only the strongest edges count. Tied genes share a rank.
    """
    settings = settings or SummarySettings()
    parts = []
    for group in networks:
        if settings.hubs_by == "degree":
            edges = strongest_edges(networks[[group]], settings)
        else:
            edges = group_edges(networks, group)
        size = edges["median"].abs().astype(float)
        outgoing, incoming = (size.groupby(edges[role]) for role in EDGE)
        genes = pd.DataFrame({"targets": outgoing.size(), "regulators": incoming.size()})
        genes = genes.fillna(0).astype(int).rename_axis("gene")
        genes["degree"] = genes["targets"] + genes["regulators"]
        genes["total"] = outgoing.sum().add(incoming.sum(), fill_value=0).reindex(genes.index)
        genes["rank"] = genes[settings.hubs_by].rank(method="min", ascending=False).astype(int)
        genes = genes.sort_values(["rank", "total", "gene"], ascending=[True, False, True])
        parts.append(genes.reset_index().assign(group=group))
    return pd.concat(parts, ignore_index=True)[HUB_COLUMNS]


def regulator_change(
    model: NetworkProfiler, settings: SummarySettings | None = None, samples: Iterable[str] | None = None
) -> pd.DataFrame:
    """For each regulator, the summed ranges of its edges that pass the test of variation; largest first.

    Without `supported_only`, every edge counts. `targets` is how many were summed, `significant` how many
    pass the test, and `top_target` is the one that moves most.
    """
    settings = settings or SummarySettings()
    units, columns = settings.units or model.units, _columns(model, settings, samples)
    called = model.edges(q=settings.q)
    ranges = [called[:0][EDGE].assign(range=0.0)]
    if settings.supported_only:
        shards: Iterable = [(called, model.curves(called, units=units))] if len(called) else []
    else:
        shards = model.shards(units=units)
    for edges, values in shards:
        spread = np.ptp(values[:, columns], axis=1)
        ranges.append(edges[EDGE].assign(range=spread)[spread > 0])
    if units == "strength" and isinstance(columns, slice):
        # The test can find a change in an edge that the fit holds constant; its two ends then stand in.
        ranges.append(called[EDGE].assign(range=(called["high"] - called["low"]).abs()))
    moving = pd.concat(ranges, ignore_index=True).drop_duplicates(EDGE)
    by_regulator = moving.sort_values("range", ascending=False, kind="stable").groupby("regulator")
    table = by_regulator.agg(
        change=("range", "sum"), targets=("range", "size"), top_target=("target", "first")
    )
    table = table.reindex(model.regulators_.rename("regulator"))
    table.insert(2, "significant", called["regulator"].value_counts())
    table = table.fillna({"change": 0.0, "targets": 0, "significant": 0, "top_target": ""})
    table = table.astype({"targets": int, "significant": int}).reset_index()
    table = table.sort_values(["change", "significant"], ascending=False, kind="stable", ignore_index=True)
    return Labels.of(model).beside(table)


def _columns(
    model: NetworkProfiler, settings: SummarySettings, samples: Iterable[str] | None
) -> np.ndarray | slice:
    if samples is not None:
        return np.asarray(
            model.samples_.get_indexer(resolve_groups(model.reader.outline, {"samples": samples})["samples"])
        )
    if settings.change_points is None or model.modulator_.values.columns.empty:
        return slice(None)
    _, distinct = np.unique(model.position_.to_numpy(), return_index=True)
    return distinct[np.linspace(0, len(distinct) - 1, settings.change_points).round().astype(int)]


def gene_lists(edges: Mapping[str, pd.DataFrame], regulators: pd.Index, targets: pd.Index) -> pd.DataFrame:
    """A row per modelled gene and role; a column per set of edges says whether it has that role there."""
    parts = []
    for role, genes in zip(EDGE, (regulators, targets), strict=True):
        chosen = {name: genes.isin(some[role]) for name, some in edges.items()}
        parts.append(pd.DataFrame({"gene": genes, "role": role, **chosen}))
    return pd.concat(parts, ignore_index=True)
