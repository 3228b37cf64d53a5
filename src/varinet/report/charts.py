"""The diagnostics of the modulator, the kernel and the tuning."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from varinet.analysis.labels import Labels
from varinet.figures.axis import is_pooled, modulator_axis
from varinet.figures.diagnostics import (
    TUNING_LABELS,
    kernel_table,
    modulator_counts,
    tuning_measure,
    tuning_table,
)
from varinet.figures.palette import BLUE, CYCLE, GREY
from varinet.report.blocks import Chart, Section, Table, count
from varinet.report.packing import rows

if TYPE_CHECKING:
    from varinet.profiler import NetworkProfiler

BYTES_PER_DOT = 24


def diagnostics_section(model: NetworkProfiler, size: float) -> Section:
    """`size` is the bytes that each chart may take."""
    tuning = tuning_table(model)
    local = tuning[tuning["fit"] == "local"]
    text = f"The solver's largest violation of the optimality conditions was {tuning['violation'].max():.1g}."
    table = Table(
        "Tuning of each target",
        "The effective sample size (n eff) and the leave-one-out error of the chosen fit, beside the pooled "
        "fit's. A pooled fit has no bandwidth. Varying edges have a curve, significant or not.",
        Labels.of(model)
        .instead(tuning)
        .sort_values("gain", ascending=False)
        .drop(columns=["fit", "gain", "violation"])
        .dropna(axis=1, how="all"),
    )
    if is_pooled(model):
        return Section("Kernel and tuning", [text], [table])
    chosen = "Every target gene was fitted on all samples alike."
    if len(local):
        chosen = (
            f"{len(local):,} of {count(len(tuning), 'target gene')} got a local fit, on a median of "
            f"{local['n_eff'].median():.0f} effective samples out of {len(model.samples_):,}."
        )
    dots = max(30, min(int(size / BYTES_PER_DOT), 2000))
    charts = [*_along_the_modulator(model, dots), _tuning(tuning, dots, len(model.samples_))]
    return Section("Kernel and tuning", [f"{chosen} {text}"], [table], charts)


def _trace(table: pd.DataFrame, x: str, y: str, most: int, **style: Any) -> dict[str, Any]:
    """At most `most` of the table's rows, evenly spread."""
    some = table.iloc[:: max(1, -(-len(table) // most))]
    points = rows(some[[x, y]])
    return {"x": [point[0] for point in points], "y": [point[1] for point in points], **style}


def _along_the_modulator(model: NetworkProfiler, dots: int) -> list[Chart]:
    axis = modulator_axis(model)
    xaxis: dict[str, Any] = {"title": axis.label}
    if axis.classes:
        xaxis |= {"tickvals": list(range(len(axis.classes))), "ticktext": axis.classes, "showgrid": False}
    counts = modulator_counts(model)
    bars = _trace(counts, "x", "samples", len(counts), type="bar", marker={"color": BLUE}, hoverinfo="y")
    kernels = [
        _trace(
            table.drop_duplicates(["x", "weight"]),
            "x",
            "weight",
            min(dots // 3, 300),
            name=label,
            mode="lines+markers" if axis.classes else "markers",
            line={"dash": "dot", "width": 1},
            marker={"color": colour, "size": 8 if axis.classes else 4},
        )
        for (label, table), colour in zip(
            kernel_table(model).groupby("label", sort=False), CYCLE, strict=False
        )
    ]
    return [
        Chart(
            "The modulator",
            "Networks are least certain where samples are few.",
            [bars],
            {"xaxis": xaxis, "yaxis": {"title": "samples"}, "bargap": 0.08},
        ),
        Chart(
            "Kernel weights",
            "How much each sample counts in the local fits of those named, at a typical bandwidth.",
            kernels,
            {"xaxis": xaxis, "yaxis": {"title": "weight", "rangemode": "tozero"}},
        ),
    ]


def _tuning(tuning: pd.DataFrame, dots: int, samples: int) -> Chart:
    traces, measure = [], tuning_measure(tuning)
    for kind, colour in (("local", BLUE), ("pooled", GREY)):
        table = tuning[(tuning["fit"] == kind) & np.isfinite(tuning[measure])].sort_values(
            measure, ascending=False
        )
        marker = {"color": colour, "size": 7, "opacity": 0.6}
        name = f"{kind} ({len(table):,})"
        traces.append(_trace(table, "n_eff", measure, dots // 2, name=name, mode="markers", marker=marker))
    spread = " (an even spread of them)" if tuning["fit"].value_counts().max() > dots // 2 else ""
    caution = {
        "gain": "The gains are optimistic, since the same errors chose the bandwidth.",
        "edges": "The criterion chose a bandwidth for each fit; the narrowest stands for them here.",
    }
    return Chart(
        "Tuning",
        f"A dot per target gene{spread}. {caution[measure]}",
        traces,
        {
            "xaxis": {"title": TUNING_LABELS["n_eff"], "range": [0, 1.05 * samples]},
            "yaxis": {"title": TUNING_LABELS[measure], "zeroline": True, "rangemode": "tozero"},
            "showlegend": True,
        },
    )
