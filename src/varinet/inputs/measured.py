"""Reading the columns that a run asks for: its modulators, and its covariates."""

from collections.abc import Mapping, Sequence
from functools import partial

import pandas as pd

from varinet.config.inputs import ModulatorSettings
from varinet.errors import InputError
from varinet.inputs.codes import settle_codes, typed
from varinet.inputs.cohort import Measured
from varinet.inputs.columns import as_classes, as_events, capped, is_class
from varinet.inputs.names import find
from varinet.inputs.notes import Notes
from varinet.inputs.samples import Linked

Declared = Mapping[str, str]
"""By column: "classes" or "numbers"."""
NORMAL = "normal tissue, and its patient's row describes the tumour"


def read_column(column: Linked, samples: pd.Index, declared: str | None, notes: Notes) -> pd.Series:
    values = column.values(samples, partial(typed, declared=declared, source=column.source), notes)
    if not is_class(values) and capped(column.cells).any():
        cells = column.by_sample(samples)
        reason = f"its {column.name!r} is a bound, such as >10, and counts as that number"
        notes.add("sample", cells.index[capped(cells)], "capped", reason)
    return values


def declared_type(name: str, declared: Declared) -> str | None:
    return declared.get(find(name, declared) or "")


def measure(
    settings: ModulatorSettings,
    columns: Sequence[Linked],
    samples: pd.Index,
    declared: Declared,
    notes: Notes,
) -> Measured:
    """A modulator's columns for the cohort's samples. One that cannot be read carries its reason."""
    files = ", ".join(dict.fromkeys(column.source for column in columns))
    sources = {}
    try:
        for at, column in enumerate(columns):
            if column.name in sources:
                raise InputError(f"Column {column.name!r} is given twice. Remove one of them.")
            normals = samples.intersection(column.link.normals)
            notes.add("sample", normals, "dropped", NORMAL)
            notes.add("sample", column.without_expression(), "dropped", "not in the expression table")
            values = _source(settings, at, column, samples.difference(normals), declared, notes)
            sources[column.name] = values.reindex(samples)
    except InputError as error:
        return Measured(settings, pd.DataFrame(index=samples), files, problem=str(error))
    return Measured(settings, pd.DataFrame(sources, samples), files, notes.frame())


def _source(
    settings: ModulatorSettings, at: int, column: Linked, samples: pd.Index, declared: Declared, notes: Notes
) -> pd.Series:
    """The modulator's column number `at`, in the type that its kind calls for."""
    if settings.kind == "survival" and at == 1:
        return column.values(samples, partial(as_events, source=column.source), notes)
    if settings.kind == "classes" or settings.classes or settings.ordered:
        every = read_column(column, samples, "classes", notes)
        chosen = as_classes(every, settings.classes, settings.ordered)
        for label, group in every[chosen.isna()].groupby(every, observed=True):
            notes.add(
                "sample", group.index, "dropped", f"its {column.name!r} is {label!r}, which was not chosen"
            )
        return chosen
    kind = declared_type(column.name, declared) if settings.kind in ("auto", "values") else "numbers"
    values = read_column(column, samples, kind, notes)
    if kind or settings.kind == "values":
        return values
    return settle_codes(values, column.cells, False, column.source, notes)
