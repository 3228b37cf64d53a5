"""The regulatory-effect matrices of a run, as one table of bounded size."""

import numpy as np
import pandas as pd

from varinet.profiler import NetworkProfiler

CHUNK_VALUES = 2_000_000


def effect_table(model: NetworkProfiler, max_values: int) -> pd.DataFrame:
    """(target, regulator) x samples, so that `table.loc[target].T` is a target's effect matrix.

    Targets are whole, and those with the best evidence of change come first, as far as `max_values` allows.
    """
    reader, samples = model.reader, model.samples_
    counts = np.bincount(reader.target)
    present = np.flatnonzero(counts)
    counts = counts[present]
    starts = counts.cumsum() - counts
    best = np.fmin.reduceat(reader.column("p_varies"), starts)
    order = np.lexsort((-np.maximum.reduceat(np.abs(reader.column("pooled")), starts), best))
    kept = present[order][counts[order].cumsum() * len(samples) <= max_values]
    rows = np.flatnonzero(np.isin(reader.target, kept))
    x = np.ascontiguousarray(model.effect_values().to_numpy(np.float32).T)
    values = np.empty(
        (len(samples), len(rows)), np.float32
    )  # a sample's column lies together, as in the file
    for start in range(0, len(rows), step := max(CHUNK_VALUES // len(samples), 1)):
        some = rows[start : start + step]
        effects = reader.in_samples(some, model.units)
        effects *= x[reader.regulator[some]]
        values[:, start : start + step] = (effects + 0.0).T  # no negative zeros
    edges = reader.names(rows)[["target", "regulator"]]
    table = pd.DataFrame(values.T, index=pd.MultiIndex.from_frame(edges), columns=list(samples), copy=False)
    table.attrs = {"targets_written": len(kept), "targets_with_edges": len(counts), "units": model.units}
    return table
