"""New samples in the terms of a fitted data set, for prediction."""

from typing import Any

import pandas as pd

from varinet.errors import InputError
from varinet.inputs.columns import as_classes, as_events, as_numbers, is_class
from varinet.inputs.covariates import automatic_covariates
from varinet.inputs.dataset import Dataset, Modulator
from varinet.inputs.depth import new_depth, within_fitted_depth
from varinet.inputs.frames import as_columns, from_obs, is_anndata
from varinet.inputs.matrix import Matrix, new_matrix
from varinet.inputs.modulators import score_new
from varinet.inputs.names import find, match
from varinet.inputs.notes import examples
from varinet.inputs.pairing import pair_samples
from varinet.inputs.samples import Column


def align_new(
    data: Dataset,
    expression: pd.DataFrame,
    modulator: pd.Series | pd.DataFrame | Modulator | None = None,
    covariates: pd.Series | pd.DataFrame | None = None,
) -> tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame]:
    """The expression, modulator values and covariates of new samples, with the caller's index and order.

    The expression has the fitted regulators, whose gaps take the fitted mean, and any fitted targets.
    A module or survival score may be given as itself or as its source columns. A covariate that is
    missing, or has a level that the fit never saw, is NaN. One that the fit added unasked may be absent.
    """
    cleaned = new_matrix(data, expression)
    matrix = cleaned.values
    samples = list(matrix.index)
    modulator, covariates = from_obs(expression, modulator), from_obs(expression, covariates)
    values = _modulator_values(data.modulator, modulator, samples)
    adjusted = _covariates(data, as_columns(covariates, "covariates", samples), cleaned)
    rows = expression.obs if is_anndata(expression) else expression
    index = rows.index if isinstance(rows, pd.DataFrame) else pd.RangeIndex(len(samples))
    return matrix.set_axis(index), values.set_axis(index), adjusted.set_axis(index)


def _covariates(data: Dataset, given: list[Column], matrix: Matrix) -> pd.DataFrame:
    samples, names = list(matrix.values.index), [str(column.cells.name) for column in given]
    adjusted = data.covariates.iloc[:0].reindex(samples)
    unasked = [name for name in automatic_covariates(data) if not find(name, names)]
    if given:
        for name, column in _like(data.covariates.drop(columns=unasked), given, samples).items():
            adjusted[name] = column.array
    depth = new_depth(data, matrix)
    if depth is not None and depth.name in unasked:
        adjusted[depth.name] = depth.to_numpy()
    return within_fitted_depth(adjusted, data.covariates)


def _modulator_values(fitted: Modulator, given: Any, samples: list[str]) -> pd.DataFrame:
    if fitted.kind == "none":
        return pd.DataFrame(index=samples)
    if given is None:
        raise InputError(f"modulator: the networks change with {fitted.name!r}, so each sample needs it.")
    scored = fitted.kind in ("module", "survival")
    if isinstance(given, Modulator):
        given = given.sources if scored else given.values
    columns = as_columns(given, "modulator", samples)
    if scored and len(columns) > 1:
        sources = _like(fitted.sources, columns, samples, events=fitted.kind == "survival")
        values = score_new(fitted, sources).to_frame(fitted.values.columns[0])
    else:
        values = _like(fitted.values, columns, samples)
    for name, column in values.items():
        if column.isna().any():
            known = (
                f" The fitted classes are {examples(column.cat.categories, 12)}." if is_class(column) else ""
            )
            raise InputError(
                f"modulator: no usable {name!r} for {examples(values.index[column.isna()])}.{known}"
            )
    return values


def _like(
    fitted: pd.DataFrame, given: list[Column], samples: list[str], events: bool = False
) -> pd.DataFrame:
    """The given columns with the names and types of the fitted ones, a row for each of `samples`."""
    by_name = {str(column.cells.name): column for column in given}
    result = {}
    for at, (name, model) in enumerate(fitted.items()):
        found = next(iter(by_name)) if len(given) == fitted.shape[1] == 1 else find(name, by_name)
        if found is None:
            raise InputError(f"{given[0].source}: no column {name!r} among {examples(by_name)}.")
        source, cells = by_name[found].source, _rows(by_name[found], samples)
        if is_class(model):
            labels = as_classes(cells)
            pairs = match(labels.cat.categories, model.cat.categories)
            result[name] = labels.astype(object).map(pairs).astype(model.dtype).array
        else:
            result[name] = (as_events if events and at == 1 else as_numbers)(cells, source).array
    return pd.DataFrame(result, index=samples)


def _rows(column: Column, samples: list[str]) -> pd.Series:
    cells = column.cells
    if list(cells.index) == samples:
        return cells
    pairs = {sample: given for given, sample in pair_samples(list(cells.index), samples)}
    if not pairs:
        raise InputError(
            f"{column.source} and expression have no samples in common. The first has the IDs "
            f"{examples(cells.index)}; the second has {examples(samples)}."
        )
    cells = cells[cells.index.isin(pairs.values())]
    distinct = cells.groupby(level=0).nunique()
    if (distinct > 1).any():
        raise InputError(f"{column.source}: {examples(distinct.index[distinct > 1])} have several values.")
    cells = cells.dropna()
    return cells[~cells.index.duplicated()].reindex([pairs.get(name) for name in samples]).set_axis(samples)
