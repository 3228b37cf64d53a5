"""Summary networks as GraphML, which Cytoscape opens."""

import html
import re
from collections.abc import Callable, Mapping
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from varinet.analysis.evidence import pairs_of
from varinet.analysis.graphs import EVIDENCE
from varinet.config.summaries import SummarySettings
from varinet.text import atomic

# XML 1.0 has no way to write most of these, and a reader turns a carriage return into a newline.
_NOT_XML = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]")


def _text(name: str) -> str:
    legal = _NOT_XML.sub(lambda match: ascii(match[0])[1:-1], name)
    return html.escape(legal).replace("\n", "&#10;").replace("\t", "&#9;")  # or attributes would lose them


_START = '<?xml version="1.0" encoding="utf-8"?>\n<graphml xmlns="http://graphml.graphdrawing.org/xmlns">'
_TYPES: dict[str, tuple[str, Callable[[Any], str]]] = {
    "f": ("double", repr),
    "i": ("long", str),
    "b": ("boolean", lambda value: str(value).lower()),
    "O": ("string", _text),
}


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
    settings = settings or SummarySettings()
    values = networks.to_numpy(dtype=float)
    largest = values[np.arange(len(values)), np.abs(values).argmax(axis=1)]
    rows = np.argsort(-np.abs(largest), kind="stable")[: settings.graphml_edges]
    table = networks.iloc[rows].astype(float).add_prefix("median_")
    table.insert(0, "sign", np.sign(largest[rows]).astype(int))
    if edges is not None and len(edges):
        table = table.assign(**edges.filter(EVIDENCE).set_axis(pairs_of(edges)).reindex(table.index))
    pairs = table.index.tolist()
    genes = {gene: _text(gene) for gene in dict.fromkeys(chain.from_iterable(pairs))}
    nodes = pd.DataFrame({"name": list(genes)}, dtype="str")
    if labels:
        nodes["symbol"] = [labels.get(gene, gene) for gene in genes]

    keys: list[str] = []
    (of_graph,) = _data("graph", pd.DataFrame({"edges_in_full_network": [len(networks)]}), keys)
    lines = [
        f'<node id="{gene}">{data}</node>'
        for gene, data in zip(genes.values(), _data("node", nodes, keys), strict=True)
    ] + [
        f'<edge source="{genes[regulator]}" target="{genes[target]}">{data}</edge>'
        for (regulator, target), data in zip(pairs, _data("edge", table, keys), strict=True)
    ]
    graph = ['<graph edgedefault="directed">', of_graph, *lines, "</graph>"]
    with atomic(path) as partial:
        partial.write_text("\n".join([_START, *keys, *graph, "</graphml>\n"]), encoding="utf-8")


def _data(scope: str, table: pd.DataFrame, keys: list[str]) -> list[str]:
    """Each row's `data` elements, without its gaps. The columns' declarations are added to `keys`."""
    columns = [[""] * len(table)]
    for name, column in table.dropna(axis=1, how="all").items():
        kind, text = _TYPES[column.dropna().infer_objects().dtype.kind]
        key = f"d{len(keys)}"
        keys.append(f'<key id="{key}" for="{scope}" attr.name="{_text(name)}" attr.type="{kind}"/>')
        cells = zip(column.tolist(), column.notna().tolist(), strict=True)
        columns.append([f'<data key="{key}">{text(value)}</data>' if known else "" for value, known in cells])
    return list(map("".join, zip(*columns, strict=True)))
