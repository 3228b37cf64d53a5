"""The tables of edges, and of the regulators whose edges change."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from varinet.analysis.ends import Ends
from varinet.analysis.evidence import one_per_pair
from varinet.analysis.labels import Labels, shown
from varinet.analysis.summaries import regulator_change
from varinet.config.model import CALLED
from varinet.figures.axis import is_pooled, modulator_axis
from varinet.report.blocks import Section, Table
from varinet.report.run import Run
from varinet.text import slug

if TYPE_CHECKING:
    from varinet.profiler import NetworkProfiler

LEADERS, FEW = 300, 5


def _named(model: NetworkProfiler, edges: pd.DataFrame, columns: list[str]) -> pd.DataFrame:
    """With a name for each edge, and the names of the ends over `low` and `high`."""
    names = [f"{regulator} → {target}" for regulator, target in edges[["regulator", "target"]].to_numpy()]
    ends = Ends.of(model)
    return edges.assign(edge=names)[["edge", *columns]].rename(
        columns={"low": ends.low, "high": ends.high} if ends.fixed else {}
    )


def _low_and_high(model: NetworkProfiler) -> str:
    low, high = Ends.of(model).places
    tenths = "" if modulator_axis(model).classes else " (the outer tenths)"
    return f"An edge's strength is given {low} and {high}{tenths}"


def leader_tables(model: NetworkProfiler, run: Run | None) -> list[Table]:
    """The edges that vary, and the regulators that change most."""
    if is_pooled(model) or not len(model.reader.target):
        return []
    varying, labels = one_per_pair(model.edges(q=CALLED)), Labels.of(model)
    columns = ["low", "high", "q_varies", "stability"]
    tables, ends = [], Ends.of(model)
    if len(varying):
        caption = f"{_low_and_high(model)}; an edge may also peak in between. Choose one to see it."
        if modulator_axis(model).classes:
            caption = f"{_low_and_high(model)}. Choose an edge to see it."
        caption += " Each pair of genes is listed once."
        listed = varying.head(LEADERS)
        if ends.fixed:
            parts = model.effect_changes(listed)[["from_level", "from_edge"]].set_axis(listed.index)
            listed, columns = listed.join(parts), [*columns, *parts]
            caption += (
                " The regulator's effect changes from its own level and from the edge, in the target's "
            )
            caption += "standard deviations."
        else:
            own = model.curves(listed, modulator_axis(model).spread(len(ends.classes)))
            classes = np.array(list(ends.classes.values()))
            listed = listed.assign(
                lowest_in=classes[own.argmin(axis=1)], highest_in=classes[own.argmax(axis=1)]
            )
            columns = ["low", "lowest_in", "high", "highest_in", *columns[2:]]
        frame = _named(model, labels.instead(listed), columns)
        tables.append(
            Table("Links that change", caption, frame, "edges.tsv" if run else "", total=len(varying))
        )
    regulators = _changing_regulators(model, run, LEADERS if len(varying) else FEW)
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


def edge_section(
    model: NetworkProfiler, leading: pd.DataFrame, view: dict[str, Any], run: Run | None
) -> Section:
    """The run's `leading` edges, and what the network view holds."""
    text = [
        "Strength is the change in the target for one standard deviation of the regulator, in the target's "
        "standard deviations. Stability is the share of half-samples in which the edge was selected again."
    ]
    if 0 < len(view["edges"]) < view["total"]:
        text.append(
            f"To stay small, the network view holds {len(view['edges']):,} of {view['total']:,} edges: "
            "first those that vary, then each gene's best, then the strongest of the run."
        )
    if view["edges"] and len(view["samples"]) < len(model.samples_):
        text.append(
            f"The network view shows {len(view['samples']):,} of the {len(model.samples_):,} samples, evenly "
            "spread along the modulator. All were used in the fit."
        )
    held = Labels.of(model).instead(leading)
    if is_pooled(model):
        columns, caption = ["pooled", "stability"], "Pooled is the edge's strength."
    else:
        columns = [
            "pooled",
            "low",
            "high",
            "p_varies",
            "q_varies",
            "stability",
            *["group"] * bool(held["group"].any()),
        ]
        caption = f"{_low_and_high(model)}; pooled is the mean over the samples."
        if "group" in columns:
            caption += " Group names the regulators that cannot be told apart from this one."
    columns += list(held.filter(["in_prior"]))
    source = "edges.tsv" if run else ""
    if held["stability"].isna().any():
        caption += " A dash is a stability that was not worked out."
    table = Table(
        "Edge table", caption, _named(model, held, columns), source, "No edge was selected.", view["total"]
    )
    return Section("Edges", text, [table])
