"""What each sample is scored on. Every feature is a weighted sum of genes without the covariates."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from varinet.analysis.evidence import supported_rows
from varinet.analysis.labels import Labels
from varinet.config.model import CALLED
from varinet.networks.reading import largest_first
from varinet.networks.regulons import Adjusted, Regulons, fitted_regulons, refined_regulons
from varinet.scanning.gene_sets import REGULON, ChosenSets

if TYPE_CHECKING:
    from varinet.profiler import NetworkProfiler

MOST_TERMS = 200  # of the Gene Ontology
MOST_EDGES = 500


class Features(NamedTuple):
    table: pd.DataFrame
    """feature, kind, name, and an edge's target as `partner`."""
    loadings: sparse.csr_array
    """Features x genes."""


def regulons_of(model: NetworkProfiler, adjusted: Adjusted) -> tuple[Regulons, str]:
    """The prior's if it has any among the modelled genes, or else the fit's; and which they are."""
    if (prior := model.data_.prior) and len((refined := refined_regulons(prior.edges, adjusted)).names):
        return refined, "prior"
    return fitted_regulons(model.reader, adjusted.genes), "network"


def _features(
    kind: str, shown: list[str], name: object, partner: object, loadings: sparse.sparray
) -> Features:
    columns = {"feature": [f"{kind}: {one}" for one in shown], "kind": kind, "name": name, "partner": partner}
    return Features(pd.DataFrame(columns, dtype="str"), sparse.csr_array(loadings, dtype=np.float32))


def regulator_features(regulons: Regulons, labels: Labels) -> Features:
    return _features(
        "regulator", list(map(labels.gene, regulons.names)), regulons.names, "", regulons.loadings
    )


def set_features(sets: ChosenSets, adjusted: Adjusted) -> Features:
    """The user's sets, the programmes, and the GO terms whose genes go together most."""
    table, members = sets.table, sets.members.astype(np.float32)
    sizes, terms = members.sum(axis=1), np.flatnonzero(table["family"] == "GO")
    variance = np.zeros(len(table))
    for start in range(0, len(terms), 500):
        some = terms[start : start + 500]
        variance[some] = (members[some] @ adjusted.rows).var(axis=1)
    together = (variance - sizes) / (sizes * (sizes - 1))  # the mean correlation
    keep = ~table["family"].isin(["GO", REGULON]).to_numpy()
    keep[terms[np.argsort(-together[terms].round(5), kind="stable")[:MOST_TERMS]]] = True
    table = table[keep]
    shown = table["name"].mask(table["name"].duplicated(keep=False), table["set"])
    return _features("set", shown.tolist(), table["set"].to_numpy(), "", members[np.flatnonzero(keep)])


def edge_features(model: NetworkProfiler, adjusted: Adjusted, labels: Labels) -> Features:
    """A target less what its regulator predicts, for the strongest edges that all samples share."""
    reader, rows = model.reader, supported_rows(model)
    rows = reader.in_order(rows[~(reader.column("q_varies")[rows] < CALLED)])
    edges = reader.names(rows[largest_first(reader.column("pooled")[rows])][: 2 * MOST_EDGES])
    ends = np.column_stack([adjusted.genes.get_indexer(edges[role]) for role in ("regulator", "target")])
    ends = ends[~pd.DataFrame(np.sort(ends, axis=1)).duplicated().to_numpy()][:MOST_EDGES]
    slopes = (adjusted.rows[ends[:, 0]] * adjusted.rows[ends[:, 1]]).mean(axis=1)
    values = np.c_[-slopes, np.ones(len(ends))].ravel()
    loadings = sparse.csr_array(
        (values, (np.arange(len(ends)).repeat(2), ends.ravel())), (len(ends), len(adjusted.genes))
    )
    regulators, targets = (adjusted.genes[rows] for rows in ends.T)
    shown = [f"{labels.gene(j)} → {labels.gene(k)}" for j, k in zip(regulators, targets, strict=True)]
    return _features("edge", shown, regulators, targets, loadings)
