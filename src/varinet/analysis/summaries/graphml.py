"""Summary networks as GraphML, which Cytoscape opens."""

import re
from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pandas as pd

from varinet.analysis.evidence import pairs_of
from varinet.analysis.graphs import EVIDENCE, attributes
from varinet.config.summaries import SummarySettings
from varinet.text import atomic

# XML 1.0 has no way to write most of these, and a reader turns a carriage return into a newline.
_NOT_XML = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]")


def _text(name: str) -> str:
    return _NOT_XML.sub(lambda match: ascii(match[0])[1:-1], name)


def write_graphml(
    networks: pd.DataFrame,
    path: str | Path,
    settings: SummarySettings | None = None,
    labels: Mapping[str, str] | None = None,
    edges: pd.DataFrame | None = None,
) -> None:
    """Write a directed graph whose edges have each `median_<group>`, and the `sign` of the largest.

    A gene's `name` is declared as a string, so that an Entrez ID or 1-Mar is never read as anything else.
    With `labels`, such as a model's `gene_labels_`, each gene also has a `symbol`. With its `edges()`,
    each edge also has its q-value, its stability and what a prior says of it.
    """
    import networkx as nx

    settings = settings or SummarySettings()
    values = networks.to_numpy(dtype=float)
    largest = values[np.arange(len(values)), np.abs(values).argmax(axis=1)]
    rows = np.argsort(-np.abs(largest), kind="stable")[: settings.graphml_edges]
    keys = [f"median_{_text(group)}" for group in networks]
    graph = nx.DiGraph(edges_in_full_network=len(networks))
    evidence = pd.DataFrame() if edges is None else edges.filter(EVIDENCE).set_axis(pairs_of(edges))
    found = attributes(evidence.reindex(networks.index[rows])) if len(evidence) else [{}] * len(rows)
    for row, (regulator, target), known in zip(rows, networks.index[rows], found, strict=True):
        medians = dict(zip(keys, values[row].tolist(), strict=True))
        graph.add_edge(_text(regulator), _text(target), sign=int(np.sign(largest[row])), **medians, **known)
    nx.set_node_attributes(graph, {gene: gene for gene in graph}, "name")
    if labels:
        symbols = {_text(gene): _text(symbol) for gene, symbol in labels.items()}
        nx.set_node_attributes(graph, {gene: symbols.get(gene, gene) for gene in graph}, "symbol")
    with atomic(path) as partial:
        nx.write_graphml_xml(graph, partial)
