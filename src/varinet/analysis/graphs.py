"""A fit as a networkx graph."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import pandas as pd

from varinet.analysis.evidence import EDGE

if TYPE_CHECKING:
    import networkx as nx

    from varinet.profiler import NetworkProfiler

EVIDENCE = ["p_varies", "q_varies", "stability", "score", "in_prior", "sign_agrees"]


def attributes(table: pd.DataFrame) -> list[dict[str, Any]]:
    """Each row in plain Python types, without its gaps, which GraphML cannot hold."""
    return [
        {key: value for key, value in row.items() if not pd.isna(value)} for row in table.to_dict("records")
    ]


def to_networkx(
    model: NetworkProfiler, sample: Any = None, *, at: Any = None, q: float | None = None
) -> nx.DiGraph:
    """The edges of `model.edges(q=q)` with their numbers; or the network of a sample, or `at` a value.

    `strength` is signed. There is no `weight`, which networkx would take for a length or a capacity.
    """
    import networkx as nx

    edges = model.edges(q=q)
    if sample is None and at is None:
        edges = edges.assign(strength=edges["pooled"])
    else:
        edges = model.network(sample, at=at)[[*EDGE, "strength"]].merge(edges, on=EDGE)
    graph = nx.DiGraph(modulator=model.modulator_.name)
    rows = attributes(edges.filter(["strength", "pooled", "low", "high", *EVIDENCE]))
    graph.add_edges_from(zip(edges["regulator"], edges["target"], rows, strict=True))
    nx.set_node_attributes(graph, {gene: model.gene_labels_.get(gene, gene) for gene in graph}, "symbol")
    return graph
