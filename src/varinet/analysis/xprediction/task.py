"""What is predicted from what, aligned by sample."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from varinet.analysis.xprediction.outcome import Outcome, make_outcome
from varinet.config.xprediction import XpredictionSettings
from varinet.errors import InputError
from varinet.inputs.columns import interpret
from varinet.inputs.names import as_names
from varinet.inputs.notes import Notes, examples
from varinet.inputs.samples import Column, join

if TYPE_CHECKING:
    from varinet.inputs.dataset import Dataset
    from varinet.profiler import NetworkProfiler

Arrays = dict[str, np.ndarray]
"""What one step hands to the next. Jobs fill different keys, so their results merge in any order."""


@dataclass(frozen=True)
class Task:
    outcome: Outcome
    source: pd.DataFrame | NetworkProfiler
    """The labelled samples' features, or the networks that give them."""
    modulator: np.ndarray
    """Labelled samples x columns: ranks from -1 to 1 and class indicators. It may have no columns."""
    expression: pd.DataFrame | None

    @property
    def y(self) -> np.ndarray:
        return self.outcome.values.to_numpy()

    @property
    def units(self) -> np.ndarray | None:
        return self.outcome.units

    def shared(self) -> Arrays:
        return {"y": self.y, "binary": np.array(bool(self.outcome.classes)), "modulator": self.modulator} | (
            {} if self.units is None else {"units": self.units}
        )


def make_task(
    features: Any,
    outcome: Any,
    settings: XpredictionSettings,
    modulator: Any = None,
    expression: Any = None,
    units: Any = None,
) -> Task:
    if isinstance(features, pd.DataFrame | np.ndarray):
        return _table_task(pd.DataFrame(features), outcome, settings, modulator, expression, units)
    if not hasattr(features, "data_"):
        raise InputError("Xprediction needs a table of samples x features, or a fitted NetworkProfiler.")
    if any(given is not None for given in (modulator, expression, units)):
        raise InputError("A NetworkProfiler brings its own modulator, expression and units: leave them out.")
    data = features.data_
    found = dataset_outcome(data, outcome, settings)
    samples = found.values.index
    return Task(found, features, _encode(data.modulator.values.loc[samples]), data.expression.loc[samples])


def dataset_outcome(data: Dataset, outcome: Any, settings: XpredictionSettings) -> Outcome:
    """The outcome for networks of `data`. It needs no fit, so a run can refuse a bad one at its start."""
    if not isinstance(outcome, pd.Series | pd.DataFrame):
        raise InputError("The outcome must be a pandas Series indexed by sample.")
    fitted_along = pd.concat([data.modulator.sources, data.modulator.values], axis=1)
    return make_outcome(_labelled(outcome, data.samples), fitted_along, settings, data.units)


def _table_task(
    table: pd.DataFrame,
    outcome: Any,
    settings: XpredictionSettings,
    modulator: Any,
    expression: Any,
    units: Any,
) -> Task:
    def indexed(given: Any, what: str) -> pd.DataFrame:
        if isinstance(given, pd.Series | pd.DataFrame):
            return _by_sample(given.to_frame(given.name or what) if given.ndim == 1 else given, what)
        if np.ndim(given) == 0 or len(given) != len(table):
            raise InputError(f"The {what} needs sample names, or a row for each of the {len(table)} samples.")
        frame = pd.DataFrame(given, index=table.index)
        return _by_sample(frame.set_axis([what], axis=1) if frame.shape[1] == 1 else frame, what)

    features = indexed(table, "feature table")
    along = features.iloc[:, :0] if modulator is None else indexed(modulator, "modulator")
    genes = None if expression is None else indexed(expression, "expression")
    samples = features.index.intersection(along.dropna().index)
    samples = samples if genes is None else samples.intersection(genes.index)
    labelled = _labelled(indexed(outcome, "outcome"), samples)
    if units is not None:
        units = indexed(units, "units").reindex(labelled.index)
        if units.shape[1] != 1:
            raise InputError(f"The units must be one column, not {units.shape[1]}.")
        units = units.iloc[:, 0]
        if units.isna().any():
            raise InputError(
                f"These samples have an outcome but no unit: {examples(units.index[units.isna()])}."
            )
    found = make_outcome(labelled, along, settings, units)
    samples = found.values.index
    genes = None if genes is None else _numbers(genes.loc[samples], "expression")
    return Task(found, _numbers(features.loc[samples], "feature table"), _encode(along.loc[samples]), genes)


def _by_sample(table: Any, what: str) -> Any:
    table = table.set_axis(pd.Index(as_names(table.index), dtype="str"))
    if table.index.has_duplicates:
        raise InputError(
            f"The {what} has sample '{table.index[table.index.duplicated()][0]}' more than once."
        )
    return table


def _labelled(outcome: pd.Series | pd.DataFrame, samples: pd.Index) -> pd.Series:
    """Sorted by sample, so that the order of the rows changes no fold."""
    if isinstance(outcome, pd.DataFrame):
        if outcome.shape[1] != 1:
            raise InputError(f"The outcome must be one column, not {outcome.shape[1]}.")
        outcome = outcome.iloc[:, 0]
    cells = Column("The outcome", _by_sample(outcome, "outcome").rename(outcome.name or "outcome"))
    found = join(cells, samples, "the features", partial(interpret, source=cells.source), Notes())
    return found.dropna().sort_index().rename(cells.cells.name)


def _numbers(table: pd.DataFrame, what: str) -> pd.DataFrame:
    names = [" → ".join(map(str, name)) if isinstance(name, tuple) else str(name) for name in table.columns]
    table = table.set_axis(names, axis=1)
    if table.columns.empty:
        raise InputError(f"The {what} has no columns.")
    if table.columns.has_duplicates:
        raise InputError(f"The {what} has column '{table.columns[table.columns.duplicated()][0]}' twice.")
    if text := [name for name, dtype in table.dtypes.items() if not is_numeric_dtype(dtype)]:
        raise InputError(f"Column '{text[0]}' of the {what} is not numeric.")
    table = table.astype(float).sort_index(axis=1)
    if not (finite := np.isfinite(table.to_numpy()).all(axis=0)).all():
        raise InputError(
            f"Column '{table.columns[~finite][0]}' of the {what} has missing or infinite values."
        )
    return table


def _encode(modulator: pd.DataFrame) -> np.ndarray:
    columns = [np.empty((len(modulator), 0))]
    for _, column in modulator.items():
        if is_numeric_dtype(column):
            columns.append((2 * (column.rank().to_numpy(float)[:, None] - 0.5) / len(column)) - 1)
        else:
            columns.append(pd.get_dummies(column.astype(str), drop_first=True).to_numpy(float))
    return np.hstack(columns)
