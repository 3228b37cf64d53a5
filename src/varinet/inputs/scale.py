"""Recognising raw counts and unlogged values, and putting them on a log scale."""

from typing import Literal

import numpy as np
import pandas as pd

from varinet.config.genes import Transform
from varinet.errors import InputError
from varinet.inputs.notes import Notes

Scale = Literal["log", "counts", "unlogged", "large", "unclear"]

_LOG_CEILING = 30  # log2 of a billion
_GENES_FOR_DEPTH = 1000  # with fewer, dividing by the total makes the genes depend on one another
_FORMULAS = {"log2": "log2(x + 1)", "cpm": "log2(counts per million + 1)"}
_ASKED = "the settings ask for it"
_SETTING = "set `cleaning: {transform: ...}` to `log2`, `cpm` or `none`"


def recognise(values: np.ndarray) -> Scale:
    """What the values look like. Centred, log-ratio and simulated values count as log."""
    present = values[~np.isnan(values)]
    if not present.size:
        return "log"
    lowest, highest = present.min(), present.max()
    if lowest >= 0 and not (present[:100] % 1).any() and not (present % 1).any():
        return "counts" if highest > _LOG_CEILING or (highest > 3 and lowest == 0) else "log"
    if max(highest, -lowest) <= _LOG_CEILING:
        return "log"
    bottom, middle, top = np.quantile(present, [0.01, 0.5, 0.99], overwrite_input=True)
    skewed = top - middle > 2 * (middle - bottom) and top > 2 * abs(middle)
    if skewed:
        return "unlogged" if lowest >= 0 and top > _LOG_CEILING else "unclear"
    # One value far from the rest of its gene is a slip, such as -999 for a gap.
    gene = np.abs(values[:, _extreme(values)[1]])
    return "unclear" if np.nanmax(gene) > 20 * np.nanquantile(gene, 0.75) else "large"


def _extreme(values: np.ndarray) -> tuple[int, int]:
    row, column = np.unravel_index(np.nanargmax(np.abs(values)), values.shape)
    return int(row), int(column)


def choose_transform(matrix: pd.DataFrame, asked: Transform, source: str, notes: Notes) -> Transform:
    """The transform to apply, recorded in the notes; a refusal where the values do not decide it."""
    if asked != "auto":
        action = f"applied {_FORMULAS[asked]}" if asked != "none" else "used as given"
        notes.add("transform", asked, action, _ASKED)
        return asked
    values = matrix.to_numpy()
    scale = recognise(values)
    if scale == "log":
        return "none"
    if scale == "large":
        notes.add("transform", "none", "used as given", "the values are large for logs, but not skewed")
        return "none"
    if scale == "unclear":
        row, column = _extreme(values)
        raise InputError(
            f"{source}: gene {matrix.columns[column]!r} in sample {matrix.index[row]!r} is "
            f"{values[row, column]:g}, too far out for a log value, yet the table does not look like counts "
            f"or TPM. Correct the value or log-transform the table, or {_SETTING}."
        )
    wide = matrix.shape[1] >= _GENES_FOR_DEPTH
    if scale == "counts" and not wide:
        raise InputError(
            f"{source}: the values are raw counts, and {matrix.shape[1]:,} genes are too few to correct for "
            f"sequencing depth. Give all genes, or normalised log values, or {_SETTING}."
        )
    # TPM add up to a million, so far larger totals are estimated counts or intensities.
    deep = wide and np.median(np.nansum(values, axis=1)) > 2e6
    transform: Transform = "cpm" if scale == "counts" or deep else "log2"
    seen = "like raw counts" if scale == "counts" else "unlogged, like TPM"
    notes.add("transform", transform, f"applied {_FORMULAS[transform]}", f"the values look {seen}")
    return transform


def applied_transform(notes: pd.DataFrame) -> str | None:
    """What `choose_transform` recorded; None if the values were on a log scale already."""
    return next(iter(notes["name"][notes["kind"] == "transform"]), None)


def check_depth(notes: pd.DataFrame, counts: pd.DataFrame) -> None:
    """Refuse new counts of a few genes, where the fit divided by each sample's total over many."""
    recognised = notes[(notes["kind"] == "transform") & (notes["reason"] != _ASKED)]
    if "cpm" in set(recognised["name"]) and counts.shape[1] < _GENES_FOR_DEPTH:
        raise InputError(
            f"expression: the model was fitted on counts per million, and {counts.shape[1]:,} genes are too "
            "few to correct for sequencing depth. Give the counts of all genes."
        )


def apply_transform(matrix: pd.DataFrame, transform: str, source: str) -> pd.DataFrame:
    if transform == "none":
        return matrix
    values = matrix.to_numpy(copy=True)
    if (values < 0).any():
        raise InputError(f"{source}: {_FORMULAS[transform]} cannot be applied to negative values.")
    if transform == "cpm":
        # Sorted, so that the rounding does not depend on the order of repeated genes.
        totals = np.array([np.nansum(np.sort(row)) for row in values])
        values *= 1e6 / np.where(totals > 0, totals, np.nan)[:, None]
    values += 1
    return pd.DataFrame(np.log2(values, out=values), matrix.index, matrix.columns, copy=False)
