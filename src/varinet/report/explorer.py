"""The data behind one modulator's network view: as many leading edges as its share of the page holds."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from varinet.analysis.ends import Ends
from varinet.analysis.evidence import EDGE
from varinet.analysis.labels import Labels
from varinet.config.report import ReportSettings
from varinet.figures.axis import Axis, is_pooled, modulator_axis
from varinet.figures.layout import network_layout
from varinet.figures.leading import leading_edges, peak, with_stability
from varinet.report.packing import BYTES_PER_VALUE, as_script, pack, rows

if TYPE_CHECKING:
    from varinet.profiler import NetworkProfiler

COLUMNS = [*EDGE, "pooled", "low", "high", "p_varies", "q_varies", "stability", "group"]
CLOSEST = 5
"""The edges with the smallest p-values are held even if they are weak."""
MOST_SAMPLES = 5000
LONGEST_LABEL = 18
PIXELS = {"wide": 660, "narrow": 330}


def explorer_data(
    model: NetworkProfiler, edges: pd.DataFrame, settings: ReportSettings, size: float
) -> dict[str, Any]:
    """`edges` are the model's; `size` is the bytes that the result may take."""
    axis = modulator_axis(model)
    samples = _samples(axis, size, settings)
    labels = Labels.of(model)
    view = _frame_of_reference(model, axis, samples, labels)
    wanted = with_stability(model, _wanted(edges, settings))
    degree = pd.concat([edges["regulator"], edges["target"]]).value_counts()
    curves = model.curves(wanted, samples) if len(wanted) else np.zeros((0, len(samples)))
    room = size - len(as_script(view)) - 200 * settings.network_edges  # the last is for the layouts
    expression = model.data_.expression
    held: list[dict[str, Any]] = []
    genes: dict[str, dict[str, Any]] = {}
    named = labels.instead(wanted).assign(group=wanted["group"].map(labels.listed))
    for row, ids, curve in zip(rows(named[COLUMNS]), wanted[EDGE].to_numpy(), curves, strict=True):
        edge = dict(zip(COLUMNS, row, strict=True)) | {"curve": pack(curve)}
        new = {
            name: {"id": gene, "edges": int(degree[gene]), "expression": pack(expression[gene].loc[samples])}
            for name, gene in zip(row[:2], ids, strict=True)
            if name not in genes
        }
        room -= len(as_script([edge, list(new.items())])) + _band_bytes(axis)
        if room < 0 and held:
            break
        held.append(edge)
        genes |= new
    if held and not is_pooled(model):
        view["bandX"] = _add_bands(model, axis, wanted.head(len(held)), held)
    drawn = named.head(min(settings.network_edges, len(held)))
    return view | {
        "edges": held,
        "genes": list(genes.items()),
        "total": len(edges),
        "drawn": len(drawn),
        "largest": float(peak(drawn).max()) if len(drawn) else 0,
        **{width: _places(drawn, pixels) for width, pixels in PIXELS.items()},
    }


def _samples(axis: Axis, size: float, settings: ReportSettings) -> pd.Index:
    """All samples in order, or an even spread of as many as leave room for the first network."""
    ordered = axis.x.sort_values(kind="stable").index
    each = (
        2 * len(as_script(list(ordered))) / len(ordered) + 40 + 3 * settings.network_edges * BYTES_PER_VALUE
    )
    most = int(np.clip(0.7 * size / each, 20, MOST_SAMPLES))
    keep = np.isin(np.arange(len(ordered)), np.linspace(0, len(ordered) - 1, most).round())
    return ordered[keep | ordered.isin(axis.spread(len(axis.classes)) if axis.classes else [])]


def _frame_of_reference(
    model: NetworkProfiler, axis: Axis, samples: pd.Index, labels: Labels
) -> dict[str, Any]:
    """The samples, their places and their groups."""
    modulator, ticks = model.modulator_, axis.even_ticks()
    group = np.full(len(samples), -1)
    for number, members in enumerate(axis.groups):
        group[samples.isin(members.samples)] = number
    return {
        "name": modulator.name,
        "pooled": is_pooled(model),
        "axis": axis.label,
        "classes": axis.classes,
        "ends": Ends.of(model).places,
        "samples": [labels.sample(sample) for sample in samples],
        "sampleIds": list(samples) if labels.samples else [],
        "x": [row[0] for row in rows(axis.even.loc[samples].to_frame())],
        "xaxis": {"title": axis.even_label, "tickvals": list(ticks), "ticktext": list(ticks.values())},
        "values": [] if axis.classes else _values_in_words(modulator.values.loc[samples]),
        "group": group.tolist(),
        "groups": [{"name": members.name, "colour": members.colour} for members in axis.groups],
    }


def _values_in_words(values: pd.DataFrame) -> list[str]:
    def word(column: str, value: Any) -> str:
        text = f"{value:.4g}".replace("-", "−") if isinstance(value, float) else str(value)
        return text if values.shape[1] == 1 else f"{column} {text}"

    return [", ".join(map(word, values.columns, row)) for row in values.astype(object).to_numpy()]


def _wanted(edges: pd.DataFrame, settings: ReportSettings) -> pd.DataFrame:
    leading = leading_edges(edges, settings.edges)
    # A missing stability takes a refit of its target, which is worth it only for the edges shown first.
    known = leading[leading["stability"].notna()] if edges["stability"].notna().any() else leading
    parts = [leading.head(settings.network_edges), edges.head(CLOSEST), known]
    return pd.concat(parts).drop_duplicates(EDGE).head(settings.edges)


def _band_bytes(axis: Axis) -> float:
    return 3 * (40 + BYTES_PER_VALUE * max(30, len(axis.classes or [])))


def _add_bands(
    model: NetworkProfiler, axis: Axis, edges: pd.DataFrame, held: list[dict[str, Any]]
) -> list[float]:
    """Give each edge its band, and return the places on the axis that all bands share."""
    bands = model.bands(edges)
    values = bands[["estimate", "lower", "upper"]].to_numpy().reshape(len(held), -1, 3)
    for edge, own in zip(held, values, strict=True):
        edge["band"] = [pack(column) for column in own.T]
    return list(axis.even_at(bands["position"].head(values.shape[1])).tolist())


def _places(edges: pd.DataFrame, pixels: int) -> list[Any]:
    """A layout with as many columns as there is room for labels."""
    longest = min(max((len(gene) for gene in edges[EDGE].to_numpy().ravel()), default=1), LONGEST_LABEL)
    columns = int(np.clip(pixels / (7 * max(longest, 6) + 42) - 0.5, 2, 2 + np.sqrt(1.5 * len(edges))))
    return [[gene, [x, y]] for gene, x, y in network_layout(edges, columns=columns).itertuples()]
