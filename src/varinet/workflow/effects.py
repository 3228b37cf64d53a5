"""The regulatory-effect matrices of a run, as one table of bounded size."""

import numpy as np
import pandas as pd

from varinet.profiler import NetworkProfiler

CHUNK_VALUES = 2_000_000


def effect_table(model: NetworkProfiler, max_values: int) -> pd.DataFrame:
    """(target, regulator) x samples, so that `table.loc[target].T` is a target's effect matrix.

    Targets are whole, and those with the best evidence of change come first, as far as `max_values` allows.
    """
    stored, samples = model._reader.tables.edges, model.samples_
    by_target = stored.assign(size=-stored["pooled"].abs()).groupby("target", observed=True)
    counts = by_target.size()[by_target[["p_varies", "size"]].min().sort_values(["p_varies", "size"]).index]
    kept = counts.index[counts.cumsum() * len(samples) <= max_values]
    edges = stored.loc[stored["target"].isin(kept), ["target", "regulator"]].astype("str")
    values = np.empty((len(edges), len(samples)), dtype=np.float32)
    step = max(1, CHUNK_VALUES // len(samples))
    for start in range(0, len(edges), step):
        values[start : start + step] = np.asarray(model.edge_effects(edges.iloc[start : start + step])).T
    table = pd.DataFrame(values, index=pd.MultiIndex.from_frame(edges), columns=list(samples), copy=False)
    table.attrs = {"targets_written": len(kept), "targets_with_edges": len(counts), "units": model.units}
    return table
