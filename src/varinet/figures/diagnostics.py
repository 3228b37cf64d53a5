"""The numbers behind the plots of the modulator, the kernel and the tuning, in the figures and the report."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from varinet.analysis.labels import Labels
from varinet.figures.axis import modulator_axis
from varinet.networks.names import locate

if TYPE_CHECKING:
    from varinet.profiler import NetworkProfiler

TUNING_LABELS = {
    "n_eff": "effective samples per fit",
    "gain": "error saved against pooled (%)",
    "edges": "edges of the target",
}


def modulator_counts(model: NetworkProfiler) -> pd.DataFrame:
    """The middle, width and number of samples of each bin or class."""
    axis = modulator_axis(model, required=True)
    if axis.classes:
        counts = np.bincount(axis.x.astype(int))
        return pd.DataFrame({"class": axis.classes, "x": range(len(counts)), "width": 0.8, "samples": counts})
    counts, bounds = np.histogram(axis.x, bins=int(np.clip(np.sqrt(len(axis.x)), 8, 40)))
    return pd.DataFrame({"x": (bounds[1:] + bounds[:-1]) / 2, "width": np.diff(bounds), "samples": counts})


def kernel_table(
    model: NetworkProfiler, anchors: Sequence[str] | None = None, bandwidth: float | None = None
) -> pd.DataFrame:
    """The weight of every sample in the network of each anchor sample."""
    axis = modulator_axis(model, required=True)
    wanted = axis.spread(3) if anchors is None else np.ravel(anchors)
    parts, labels = [], Labels.of(model)
    for anchor in model.samples_[locate(wanted, model.samples_, "sample", model.sample_labels_)]:
        weights = model.kernel_weights(anchor, bandwidth)
        name = axis.classes[int(axis.x[anchor])] if axis.classes else labels.sample(anchor)
        label = f"{name} ({weights.sum() ** 2 / (weights**2).sum():.0f} effective samples)"
        part = pd.DataFrame({"anchor": anchor, "label": label, "x": axis.x, "weight": weights})
        parts.append(part.sort_values("x", kind="stable").rename_axis("sample").reset_index())
    return pd.concat(parts, ignore_index=True)


def tuning_table(model: NetworkProfiler) -> pd.DataFrame:
    """`tuning_`, with whether each target's fit is local, and the percentage of error that this saves."""
    table = model.tuning_.rename_axis("target").reset_index()
    return table.assign(
        fit=np.where(np.isinf(table["bandwidth"]), "pooled", "local"),
        gain=100 * (1 - table["loo_error"] / table["pooled_error"]),
    )


def tuning_measure(table: pd.DataFrame) -> str:
    """The column to plot. Where a criterion chose the bandwidths there are no leave-one-out errors."""
    return "gain" if table["gain"].notna().any() else "edges"
