"""The tables of edges, and of the regulators whose edges change."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import pandas as pd

from varinet.analysis.ends import Ends
from varinet.analysis.evidence import one_per_pair
from varinet.analysis.labels import Labels, shown
from varinet.analysis.summaries import regulator_change
from varinet.config.model import CALLED
from varinet.figures.axis import is_pooled, modulator_axis
from varinet.report.blocks import Section, Table, count
from varinet.report.explorer import CLOSEST, COLUMNS
from varinet.report.run import Run
from varinet.text import slug

if TYPE_CHECKING:
    from varinet.profiler import NetworkProfiler

LEADERS = 300


def _named(edges: pd.DataFrame, columns: list[str]) -> pd.DataFrame:
    names = [f"{regulator} → {target}" for regulator, target in edges[["regulator", "target"]].to_numpy()]
    return edges.assign(edge=names)[["edge", *columns]]


def _low_and_high(model: NetworkProfiler) -> str:
    low, high = Ends.of(model).places
    return f"Low and high are the strengths {low} and {high}"


def leader_tables(model: NetworkProfiler, edges: pd.DataFrame, run: Run | None) -> list[Table]:
    """The edges that vary, or come closest, and the regulators that change most."""
    if is_pooled(model) or edges.empty:
        return []
    varying, labels = one_per_pair(edges[edges["q_varies"] < CALLED]), Labels.of(model)
    columns = ["low", "high", "q_varies", "stability"]
    tables = []
    if len(varying):
        caption = f"{_low_and_high(model)}; an edge may also peak in between. Choose one to see it."
        if modulator_axis(model).classes:
            caption = f"{_low_and_high(model)}. Choose an edge to see it."
        caption += " Each pair of genes is listed once."
        frame = _named(labels.instead(varying.head(LEADERS)), columns)
        tables.append(
            Table("Links that change", caption, frame, "edges.tsv" if run else "", total=len(varying))
        )
    elif edges["q_varies"].notna().any():
        caption = f"None is significant; some edges come this close by chance. {_low_and_high(model)}."
        closest = labels.instead(one_per_pair(edges.head(CLOSEST)))
        tables.append(Table("The closest candidates", caption, _named(closest, columns)))
    regulators = _changing_regulators(model, run, LEADERS if len(varying) else CLOSEST)
    return [*tables, regulators] if len(regulators.frame) else tables


def _changing_regulators(model: NetworkProfiler, run: Run | None, most: int) -> Table:
    source = f"analysis/{slug(model.modulator_.name)}/regulator_change.tsv"
    table = run.read(source) if run and run.has(source) else shown(regulator_change(model))
    table = table[table["change"] > 0]
    units = (run and run.settings.summaries.units) or model.units
    tested = not run or run.settings.summaries.supported_only
    caption = f"Change sums the ranges in {units} of a regulator's edges{' that vary' * tested}; significant "
    caption += "counts those that vary." if not tested else "counts them."
    if not table["significant"].any():
        caption += " With none, this ranking may be noise."
    return Table(
        "Regulators that change most",
        caption,
        table[["regulator", "change", "significant", "top_target"]].head(most),
        source if run and run.has(source) else "",
        total=len(table) if table["significant"].any() else 0,
    )


def edge_section(model: NetworkProfiler, view: dict[str, Any], run: Run | None) -> Section:
    """The edges that the network view holds."""
    text = [
        "Strength is the change in the target for one standard deviation of the regulator, in the target's "
        "standard deviations. Stability is the share of half-samples in which the edge was selected again."
    ]
    if 0 < len(view["edges"]) < view["total"]:
        text.append(
            f"To stay small, this page holds the leading {len(view['edges']):,} of "
            f"{count(view['total'], 'edge')}: first those that vary, then the strongest. The network view "
            "and its search cover only these."
        )
    if view["edges"] and len(view["samples"]) < len(model.samples_):
        text.append(
            f"The network view shows {len(view['samples']):,} of the {len(model.samples_):,} samples, evenly "
            "spread along the modulator. All were used in the fit."
        )
    held = pd.DataFrame(view["edges"], columns=COLUMNS)
    if is_pooled(model):
        columns, caption = ["pooled", "stability"], "Pooled is the edge's strength."
    else:
        columns = [name for name in COLUMNS[2:] if name != "group" or held["group"].any()]
        caption = f"{_low_and_high(model)}; pooled is the mean over the samples."
        if "group" in columns:
            caption += " Group names the regulators that cannot be told apart from this one."
    source = "edges.tsv" if run else ""
    table = Table(
        "Edge table", caption, _named(held, columns), source, "No edge was selected.", view["total"]
    )
    return Section("Edges", text, [table])
