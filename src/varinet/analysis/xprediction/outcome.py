"""The outcome as numbers, and the refusal of one that the modulator gives away."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from pandas.api.types import is_bool_dtype, is_numeric_dtype

from varinet.config.xprediction import MAX_LABELLED, XpredictionSettings
from varinet.errors import InputError

SAME = 0.99
"""A rank correlation this high is the same measurement, rounded or rescaled."""


@dataclass(frozen=True)
class Outcome:
    name: str
    values: pd.Series
    """By sample, sorted: 0 and 1 for classes, or the number itself."""
    classes: tuple[str, ...]
    """The names of 0 and 1; empty for a number."""
    units: np.ndarray | None = None
    """Each sample's unit, as codes from 0; None if no two samples share one."""

    def measure(self, settings: XpredictionSettings) -> str:
        """What an importance is a loss of."""
        published = settings.preset == "published"
        return (
            ("accuracy" if published else "AUC") if self.classes else ("R²" if published else "concordance")
        )


def make_outcome(
    given: pd.Series, modulator: pd.DataFrame, settings: XpredictionSettings, units: pd.Series | None = None
) -> Outcome:
    """`given` has no gaps. `modulator` has every column that the networks were fitted along."""
    name = str(given.name)
    if given.nunique() < 2:
        raise InputError(f"The outcome '{name}' is the same in all {len(given)} samples that have one.")
    repeats = pd.Series(False, given.index)
    if units is not None:  # a unit's repeats would make any outcome look like a function of the modulator
        repeats = (
            pd.concat([given, units, modulator], axis=1, ignore_index=True).loc[given.index].duplicated()
        )
    _refuse_modulator(name, given[~repeats], modulator)
    if settings.percentiles:
        given = _cut(name, given, settings.percentiles)
    if given.nunique() == 2:
        classes = pd.Categorical(given).remove_unused_categories()
        values = pd.Series(classes.codes, given.index, dtype=float)
        outcome = Outcome(name, values, tuple(_label(level) for level in classes.categories))
    elif is_numeric_dtype(given):
        outcome = Outcome(name, given.astype(float), ())
    else:
        found = ", ".join(f"'{level}'" for level in given.unique()[:5])
        raise InputError(
            f"The outcome '{name}' has {given.nunique()} classes ({found}). Xprediction takes a number or "
            "two classes: merge the others, or leave their cells empty."
        )
    _check_size(outcome, settings.folds)
    if units is not None and not units[outcome.values.index].is_unique:
        codes = pd.factorize(units[outcome.values.index])[0]
        _check_units(outcome, codes, str(units.name), settings.folds)
        return replace(outcome, units=codes)
    return outcome


def _label(level: object) -> str:
    return f"{level:g}" if isinstance(level, float) else str(level)


def _cut(name: str, given: pd.Series, percentiles: tuple[float, float]) -> pd.Series:
    if not is_numeric_dtype(given) or given.nunique() == 2:
        raise InputError(f"The outcome '{name}' holds classes, so it cannot be cut at percentiles.")
    lower, upper = np.percentile(given.astype(float), percentiles)
    low, high = given < lower, given > upper
    if not low.any() or not high.any():
        raise InputError(
            f"No value of the outcome '{name}' lies {'above' if low.any() else 'below'} its percentile, "
            f"{upper if low.any() else lower:g}, because of ties. Choose less extreme percentiles."
        )
    codes = high[low | high].astype(int)
    return pd.Series(pd.Categorical.from_codes(codes, ["low", "high"]), codes.index)


def _check_size(outcome: Outcome, folds: int) -> None:
    values = outcome.values
    if len(values) > MAX_LABELLED:
        raise InputError(f"Xprediction takes at most {MAX_LABELLED:,} labelled samples, not {len(values):,}.")
    for code, label in enumerate(outcome.classes):
        if (count := (values == code).sum()) < folds:
            raise InputError(
                f"Class '{label}' of the outcome '{outcome.name}' has {count} samples, but each of the "
                f"{folds} folds needs one. Lower `folds`, or label more samples."
            )
    if len(values) < (needed := max(20, 2 * folds)):
        raise InputError(f"The outcome '{outcome.name}' labels {len(values)} samples; it needs {needed}.")


def _check_units(outcome: Outcome, units: np.ndarray, column: str, folds: int) -> None:
    """Every fold must hold whole units, with two outcomes to compare."""
    values, subject = outcome.values.to_numpy(), f"he outcome '{outcome.name}'"
    counts = {
        f"Class '{label}' of t{subject}": len(set(units[values == code]))
        for code, label in enumerate(outcome.classes)
    } or {f"T{subject}": len(set(units))}
    each = 1 if outcome.classes or (outcome.values.groupby(units).nunique() > 1).any() else 2
    for what, count in counts.items():
        if count < each * folds:
            advice = f"Lower `folds` to {count // each}, or label" if count // each >= 3 else "Label"
            raise InputError(
                f"{what} is known in {count} units ('{column}'), but each of the {folds} folds needs {each} "
                f"of its own. {advice} more units."
            )


def _refuse_modulator(name: str, outcome: pd.Series, modulator: pd.DataFrame) -> None:
    for label, column in modulator.reindex(outcome.index).items():
        y, m = outcome[column.notna()], column.dropna()
        if y.nunique() > 1 and m.nunique() > 1 and (_alike(y, m) or _decides(m, y) or _decides(y, m)):
            raise InputError(
                f"The outcome '{name}' is the modulator '{label}' or a part of it, or one is a function of "
                "the other. Each network is fitted at its sample's modulator value, so the edges give that "
                "value away and would 'predict' even pure noise. Choose an outcome that was measured "
                "separately. To see which edges change with the modulator, read their q_varies."
            )


def _is_number(values: pd.Series) -> bool:
    return is_numeric_dtype(values) and not is_bool_dtype(values)


def _alike(a: pd.Series, b: pd.Series) -> bool:
    return _is_number(a) and _is_number(b) and abs(a.rank().corr(b.rank())) >= SAME


def _decides(cause: pd.Series, effect: pd.Series) -> bool:
    """Is `effect` a function of `cause` that chance would not give: by class, monotone, or a few cuts?"""
    levels = effect.astype(float) if _is_number(effect) else pd.Series(pd.factorize(effect)[0], effect.index)
    by_cause = levels.groupby(cause, observed=True, sort=True)
    if (by_cause.nunique() > 1).any():
        return False
    steps = np.diff(by_cause.first().to_numpy())
    repeated = len(steps) < len(cause) / 2
    if repeated or not _is_number(cause):
        return repeated
    # Two rare labels fall into three runs by chance, so a band counts only if no level is rare.
    cuts = levels.nunique() - 1 + (levels.value_counts().min() >= 5)
    banded = levels.nunique() <= len(cause) / 5 and np.count_nonzero(steps) <= cuts
    return bool(banded or (steps >= 0).all() or (steps <= 0).all())
