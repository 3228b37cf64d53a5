"""From a data set's names and categories to the model's arrays."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from varinet.config.model import ModelSettings
from varinet.errors import InputError
from varinet.inputs.columns import is_class
from varinet.inputs.dataset import Dataset
from varinet.model.problem import Problem
from varinet.model.space import Space
from varinet.networks.names import locate


def positions(values: pd.DataFrame) -> np.ndarray:
    """The modulator's numbers, then one code for its classes."""
    factors = [column for _, column in values.items() if is_class(column)]
    numbers = [column.to_numpy(float) for _, column in values.items() if not is_class(column)]
    return np.column_stack([*numbers, factors[0].cat.codes if factors else np.zeros(len(values))]).astype(
        float
    )


def position_of(at: Any, fitted: pd.DataFrame) -> np.ndarray:
    """One position, from a value, a class, or a tuple or mapping with one for each column of `fitted`."""
    given = [at.get(name) for name in fitted] if isinstance(at, dict) else list(np.array(at, object).ravel())
    if len(given) != fitted.shape[1]:
        raise InputError(f"at= needs one value for each column of the modulator: {list(fitted)}.")
    row = {}
    for (name, column), value in zip(fitted.items(), given, strict=True):
        if is_class(column):
            code = locate([value], column.cat.categories, "class")
            row[name] = pd.Categorical.from_codes(code, dtype=column.dtype)
        else:
            row[name] = [pd.to_numeric(value, errors="coerce")]
            if not np.isfinite(row[name][0]):
                raise InputError(f"at= needs a finite number for '{name}', not {value!r}.")
    return positions(pd.DataFrame(row))


def space_of(data: Dataset, settings: ModelSettings) -> Space:
    values = data.modulator.values
    ordered = any(is_class(column) and column.cat.ordered for _, column in values.items())
    return Space(positions(values), ordered, settings.scale == "ranks" and settings.kernel != "adaptive")


def covariate_rows(fitted: pd.DataFrame, covariates: pd.DataFrame) -> np.ndarray:
    """Covariates x samples, on the scale of the `fitted` samples. A gap gets their average effect."""
    rows = [np.empty((0, len(covariates)))]
    for name, known in fitted.items():
        if is_class(known):
            shares = known.value_counts(normalize=True, sort=False)
            shares = shares[shares > 0]
            level = shares.index.astype(object).get_indexer(covariates[name].astype(object))
            rows.append(
                np.where(level < 0, shares.to_numpy()[:, None], np.arange(len(shares))[:, None] == level)
            )
        else:
            rows.append(
                np.nan_to_num((covariates[name].to_numpy(float) - known.mean()) / (known.std(ddof=0) or 1))
            )
    return np.vstack(rows)


def standardise(expression: pd.DataFrame) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    values = np.array(expression.to_numpy().T, dtype=float, order="C")
    mean = values.mean(axis=1)
    values -= mean[:, None]
    deviation = np.sqrt(np.einsum("ij,ij->i", values, values) / values.shape[1])
    deviation[deviation <= 1e-12 * np.abs(mean)] = 1  # constant in a subset of the samples
    values /= deviation[:, None]
    return values, mean, deviation


def gene_scales(data: Dataset) -> pd.DataFrame:
    _, mean, deviation = standardise(data.expression)
    return pd.DataFrame({"gene": data.expression.columns, "mean": mean, "deviation": deviation})


def unit_codes(data: Dataset) -> np.ndarray | None:
    """Numbered in the order of their first samples; None if no two samples share a unit, or all do."""
    if data.units is None or data.units.nunique() in (1, len(data.units)):
        return None
    return pd.factorize(data.units)[0]


def known_edges(data: Dataset) -> sparse.csr_array | None:
    """Targets x regulators: the prior's edges, as 1 or −1, or as 2 where their sign is unknown."""
    if data.prior is None:
        return None
    edges = data.prior.edges
    rows, columns = data.targets.get_indexer(edges["target"]), data.regulators.get_indexer(edges["regulator"])
    keep, signs = (rows >= 0) & (columns >= 0), np.sign(edges["weight"]).fillna(2).to_numpy(np.int8)
    return sparse.csr_array(
        (signs[keep], (rows[keep], columns[keep])), (len(data.targets), len(data.regulators))
    )


def problem_of(data: Dataset, settings: ModelSettings) -> Problem:
    x = standardise(data.expression[data.regulators])[0]
    return Problem(
        x,
        x if data.targets.equals(data.regulators) else standardise(data.expression[data.targets])[0],
        data.regulators.get_indexer(data.targets),
        space_of(data, settings),
        covariate_rows(data.covariates, data.covariates),
        unit_codes(data),
        known_edges(data),
        bool(data.prior and data.prior.only),
    )
