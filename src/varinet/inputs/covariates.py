"""Covariates and units in one modulator's samples: what is adjusted for, and what cannot be."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from varinet.config.inputs import MIN_CLASS_SIZE
from varinet.errors import InputError
from varinet.inputs.columns import is_class, used_classes
from varinet.inputs.dataset import Dataset, Modulator
from varinet.inputs.notes import Notes, examples

OTHER = "other"
"""The lineage of lines that have none, or a rare one."""
_UNASKED = "adjusted for"


def usable_covariates(
    columns: pd.DataFrame, automatic: Collection[str], modulator: Modulator, notes: Notes
) -> pd.DataFrame:
    """The covariates of the fitted samples. An `automatic` one gives way where another would be refused."""
    kept: dict[str, pd.Series] = {}
    for heading, column in columns.items():
        name, column = str(heading), used_classes(column)
        if name in automatic:
            if why := _needless(column, modulator, kept):
                notes.add("column", name, "not adjusted for", why)
            elif (column := _without_rare_classes(column)).nunique() > 1:
                notes.add("column", name, _UNASKED, "a covariate by default")
                kept[name] = column
        elif column.nunique() < 2:
            notes.add("column", name, "ignored", "a covariate that is the same in every sample")
        else:
            kept[name] = column
    return pd.DataFrame(kept, index=columns.index)


def automatic_covariates(data: Dataset) -> list[str]:
    """Those of a data set's covariates that nobody asked for."""
    return list(data.covariates.columns.intersection(data.notes["name"][data.notes["action"] == _UNASKED]))


def is_unit(covariate: pd.Series, units: pd.Series | None) -> bool:
    return units is not None and is_class(covariate) and _same(covariate, units)


def check_covariate(covariate: pd.Series, modulator: Modulator, units: pd.Series | None) -> None:
    name, levels = covariate.name, covariate.nunique()
    if is_class(covariate) and 4 * levels > 3 * len(covariate):
        raise InputError(
            f"The covariate {name!r} has {levels:,} different values in {len(covariate):,} samples, such as "
            f"{examples(covariate)}. As classes they leave nothing to fit: merge them, or leave it out."
        )
    if is_unit(covariate, units):
        return
    for other, values in modulator.values.items():
        if _same(covariate, values) and (is_class(values) or not is_class(covariate)):
            raise InputError(
                f"The covariate {name!r} equals the modulator {other!r}, up to its units or labels, so the "
                "two cannot be told apart. Remove the covariate."
            )
        if determines(covariate, values):
            raise InputError(
                f"The modulator {other!r} is the same in all samples of each {name!r}, so adjusting for "
                f"{name!r} would take the modulator with it. Remove the covariate. If it is the donor, "
                "patient or line that samples share, give it with --unit (config: `unit`; Python: `units=`)."
            )


def _needless(column: pd.Series, modulator: Modulator, others: dict[str, pd.Series]) -> str:
    """Why a covariate that nobody asked for should stay out, or ""."""
    known = column[column != OTHER] if is_class(column) else column
    if known.nunique() < 2:
        return "it is the same in every sample"
    for _, values in modulator.values.loc[known.index].items():
        if (
            _same(known, values)
            or determines(known, values)
            or (is_class(known) and determines(values, known))
        ):
            return "the modulator says the same"
    for name, values in others.items():
        if _same(known, values[known.index]) or (is_class(known) and determines(values[known.index], known)):
            return f"the covariate {name!r} says the same"
    return ""


def _without_rare_classes(column: pd.Series) -> pd.Series:
    """A class of one or two would cost its samples their say."""
    if not is_class(column):
        return column
    codes = column.cat.codes.to_numpy()
    is_rare = np.bincount(codes)[codes] < MIN_CLASS_SIZE
    return used_classes(column.cat.set_categories(column.cat.categories.union([OTHER])).mask(is_rare, OTHER))


def check_units(units: pd.Series, modulator: Modulator) -> pd.Series:
    """The declared units of the fitted samples."""
    units = used_classes(units)
    if units.nunique() < 2:
        raise InputError(f"The unit {units.name!r} is '{units.iloc[0]}' in every sample. Leave it out.")
    for name, values in modulator.values.items():
        if is_class(values) and _same(units, values):
            raise InputError(
                f"Each class of the modulator {name!r} is a single {units.name!r}, so a change between "
                "classes cannot be told from a difference between units. Choose a finer unit, or none."
            )
    return units


def determines(classes: pd.Series, values: pd.Series) -> bool:
    """Whether `values` are constant within each of `classes`, which must not be mostly single samples."""
    if not is_class(classes) or 4 * (levels := classes.nunique()) > 3 * len(classes):
        return False
    return len(np.unique(classes.cat.codes.to_numpy(int) * len(values) + pd.factorize(values)[0])) == levels


def _same(first: pd.Series, second: pd.Series) -> bool:
    if is_class(first) or is_class(second):
        classes, values = (first, second) if is_class(first) else (second, first)
        return determines(classes, values) and classes.nunique() == values.nunique()
    return min(first.nunique(), second.nunique()) > 1 and abs(first.rank().corr(second.rank())) > 0.9999
