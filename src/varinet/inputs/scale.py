"""Recognising counts and unlogged values, and putting them on a log scale."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pandas as pd

from varinet.config.genes import CleaningSettings
from varinet.errors import InputError
from varinet.inputs.notes import Notes
from varinet.inputs.values import Values

Scale = Literal["log", "counts", "estimated", "unlogged", "small", "negative", "large", "unclear"]

GENES_FOR_DEPTH = 1000  # with fewer, dividing by the total makes the genes depend on one another
_LOG_CEILING = 30  # log2 of a billion
_FORMULAS = {"log2": "log2(x + 1)", "cpm": "log2(counts per million + 1)"}
_ASKED = "the settings ask for it"
_SEEN = {"counts": "like raw counts", "estimated": "like estimated counts", "unlogged": "unlogged, like TPM"}


@dataclass(frozen=True)
class Scaling:
    transform: str = "none"
    floor: float | None = None
    are_counts: bool = False
    """Whether each sample's total is its depth."""


def recognise(values: Values) -> Scale:
    """What the values look like. Centred, log-ratio and simulated values count as log."""
    lowest, highest = values.extremes()
    low, high = lowest.min(), highest.max()
    some = values.some_genes()
    present = some[~np.isnan(some)]
    if not present.size:
        return "log"
    if low >= 0 and not (highest % 1).any() and not (present % 1).any():
        return "counts" if high > _LOG_CEILING or (high > 3 and low == 0) else "log"
    if max(high, -low) <= _LOG_CEILING:
        # Up to 2, log2(x + 1) is so nearly a straight line that the question does not matter.
        return "small" if low >= 0 and high > 2 and _behave_unlogged(some) else "log"
    if low >= 0 and _mostly_whole(present):
        return "estimated"
    bottom, middle, top = np.quantile(present, [0.01, 0.5, 0.99])
    skewed = top - middle > 2 * (middle - bottom) and top > 2 * abs(middle)
    if skewed and top > _LOG_CEILING:
        return "unlogged" if low >= 0 else "negative"
    if low >= 0 and (skewed or middle == 0) and _spread(values.totals()) < 0.01:  # scaled to one total
        return "unlogged"
    # One value far from the rest of its gene is a slip, such as -999 for a gap.
    gene = np.abs(values.dense(np.maximum(highest, -lowest).argmax(keepdims=True)))
    return "unclear" if skewed or np.nanmax(gene) > 20 * np.nanquantile(gene, 0.75) else "large"


def _mostly_whole(present: np.ndarray) -> bool:
    """Salmon and RSEM share out only the reads that fit several genes, so many counts stay whole."""
    above = present[present > present.min()]
    small = above[above < 100]  # larger values of any kind may have been rounded
    judged = small if len(small) >= 100 else above
    return bool(3 * (judged % 1 == 0).sum() > len(judged) and np.quantile(above, 0.999) > 15)


def _behave_unlogged(some: np.ndarray) -> bool:
    """Whether the genes that are never 0 vary by factors, as unlogged values do.

    Then a gene's spread is in proportion to its level; and the best-expressed genes lean to the right,
    while their logs do not. Log data show neither, whatever their genes near zero do.
    """
    complete = some[:, (some > 0).all(axis=0) & (np.ptp(some, axis=0) > 1e-9)]
    if complete.shape[1] < max(4, some.shape[1] / 20) or len(some) < 10:
        return False
    level = np.median(complete, axis=0)
    best = complete[:, level >= np.median(level)]
    raw, logged = _skew(best), _skew(np.log(best))
    if raw > 0.6 + 3 * np.sqrt(6 / best.size) and abs(logged) < raw / 3:
        return True
    x, y = np.log(level), np.log(complete.std(axis=0))
    if len(level) < 8 or x.std() < 0.5 or not y.std():
        return False
    return bool(raw > 0.3 and np.polyfit(x, y, 1)[0] > 0.7 and np.corrcoef(x, y)[0, 1] > 0.7)


def _skew(columns: np.ndarray) -> float:
    centred = columns - columns.mean(axis=0)
    return float(np.median((centred * centred * centred).mean(axis=0) / centred.std(axis=0) ** 3))


def _spread(totals: np.ndarray) -> float:
    return float(totals.std() / totals.mean())


def _follow_their_totals(values: Values) -> bool:
    """Whether the samples differ in depth: their totals differ, and the usual gene rises with them."""
    totals = values.totals()
    if np.median(totals) > 2e6:  # TPM add up to a million
        return True
    if _spread(totals) < 0.02:
        return False
    logs = np.log1p(np.nan_to_num(values.some_genes()))
    logs = logs[:, (logs.mean(axis=0) >= np.quantile(logs.mean(axis=0), 0.75)) & (np.ptp(logs, axis=0) > 0)]
    depth = np.log1p(totals)
    together = (depth - depth.mean()) @ logs / (len(depth) * depth.std() * logs.std(axis=0))
    return bool(together.size and np.median(together) > 0.15)


def choose_scaling(values: Values, cleaning: CleaningSettings, source: str, notes: Notes) -> Scaling:
    """What to apply, recorded in the notes; a refusal where the values do not decide it.

    A floor is applied at once, since the scale shows only above it.
    """
    transform, floor, reason = cleaning.transform, cleaning.floor, _ASKED
    if floor is not None:
        raised = (values.entries < floor).sum()
        notes.add("floor", repr(floor), "applied", f"{raised:,} lower values were raised to it")
        apply_scaling(values, Scaling(floor=floor), source)
    scale = recognise(values)
    if floor and scale in ("counts", "estimated"):  # intensities, in whole numbers
        scale = "unlogged"
    wide, counted = len(values.genes) >= GENES_FOR_DEPTH, scale in ("counts", "estimated")
    if transform == "auto":
        if scale == "log":
            return Scaling(floor=floor)
        if scale == "large":
            transform, reason = "none", "the values are large for logs, but not skewed"
        elif scale not in _SEEN or (counted and not wide):
            raise InputError(f"{source}: {_doubt(values, scale)}")
        elif counted:
            transform, reason = "cpm", f"the values look {_SEEN[scale]}"
        elif wide and not floor and _follow_their_totals(values):
            transform, reason = "cpm", "the values look unlogged, with totals like sequencing depths"
        else:
            transform, reason = "log2", f"the values look {_SEEN[scale]}"
    action = "used as given" if transform == "none" else f"applied {_FORMULAS[transform]}"
    notes.add("transform", transform, action, reason)
    return Scaling(transform, floor, transform == "cpm" or (counted and wide))


def _doubt(values: Values, scale: Scale) -> str:
    setting = "set `cleaning: {transform: ...}` to `log2`, `cpm` or `none`"
    if scale == "negative":
        return _below_zero(values, "the values look like unlogged intensities, but some are negative")
    if scale == "small":
        return (
            f"the values stay under {_LOG_CEILING}, as logs do, but they are skewed like unlogged values. "
            "Set `cleaning: {transform: log2}` if they are not logs, or `none` in its place if they are."
        )
    if scale == "unclear":
        size = np.abs(values.entries)
        if np.nanmin(values.entries) < 0:
            setting = "set `cleaning: {transform: none}` to fit the values as they are"
        return (
            f"{values.locate(size == np.nanmax(size))}, too far out for a log value, yet the table does not "
            f"look like counts or TPM. Correct the value, leave it empty if it is missing, or {setting}."
        )
    return (
        f"the values are {'raw' if scale == 'counts' else 'estimated'} counts, and {len(values.genes):,} "
        "genes are too few to correct for sequencing depth. Give all genes, or normalised log values, or "
        f"{setting}."
    )


def _below_zero(values: Values, problem: str) -> str:
    return (
        f"{problem}: {values.locate(values.entries == np.nanmin(values.entries))}, the lowest of "
        f"{(values.entries < 0).sum():,}. If they lie below the background, set `cleaning: {{floor: 1}}`, "
        "or a higher floor, to raise them before the log is taken. If they mark gaps, leave them empty."
    )


def fitted_scaling(values: Values, notes: pd.DataFrame, highest: float) -> Scaling:
    """What puts new samples on the scale of the fit that has these notes and this `highest` value."""
    chosen, floors = (notes[notes["kind"] == kind] for kind in ("transform", "floor"))
    scaling = Scaling(next(iter(chosen["name"]), "none"), next(map(float, floors["name"]), None))
    scale = recognise(values)
    raw, larger = scale in (*_SEEN, "negative"), values.extremes()[1].max() > 2 * highest
    if chosen.empty and raw and larger:
        raise InputError(
            "expression: these values look like counts or TPM, but the model was fitted on log values. "
            "Transform them in the same way."
        )
    # Values that are no larger than the fitted ones have been transformed already.
    if scaling.transform != "none" and not raw and not larger:
        return Scaling()
    wide = len(values.genes) >= GENES_FOR_DEPTH
    if scaling.transform == "cpm" and not wide and _ASKED not in set(chosen["reason"]):
        raise InputError(
            f"expression: the model was fitted on counts per million, and {len(values.genes):,} genes are "
            "too few to correct for sequencing depth. Give the counts of all genes."
        )
    are_counts = scaling.transform == "cpm" or (wide and scale in ("counts", "estimated"))
    return replace(scaling, are_counts=are_counts)


def apply_scaling(values: Values, scaling: Scaling, source: str) -> None:
    """Change the values in place."""
    entries = values.entries
    if scaling.floor and values.is_sparse:
        raise InputError(f"{source}: a floor above 0 would fill a sparse matrix. Set it to 0.")
    if scaling.floor is not None:
        np.maximum(entries, scaling.floor, out=entries)
    if scaling.transform == "none":
        return
    if (entries < 0).any():
        problem = f"{_FORMULAS[scaling.transform]} cannot be applied to negative values"
        raise InputError(f"{source}: {_below_zero(values, problem)} If they are logs, set no transform.")
    if scaling.transform == "cpm":
        totals = values.totals()
        values.scale_samples(1e6 / np.where(totals > 0, totals, np.nan))
    entries += 1
    np.log2(entries, out=entries)
