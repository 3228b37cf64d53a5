"""Other columns that explain much of the modulator, and how many findings survive each as a covariate."""

from dataclasses import replace

import numpy as np
import pandas as pd

from varinet.config.model import CALLED
from varinet.inputs.columns import is_class
from varinet.inputs.dataset import Dataset
from varinet.model.centring import Centring
from varinet.model.scan.significance import z_of
from varinet.networks.encoding import covariate_rows
from varinet.scanning.retest import retest
from varinet.store.scan import COLUMNS, KINDS, Scan

MUCH = 0.1  # of the modulator's variance that the covariates leave
MOST_COLUMNS = 3
RETESTED = 100  # of each kind of finding, evenly spread from the best to the last: enough for a share
COMPLETE = 0.5  # the share of the samples that a column must cover
SAMPLES_PER_CLASS = 5


def confounders(scan: Scan, data: Dataset) -> pd.DataFrame:
    rows: list[tuple[str, float, int, int]] = []
    for name, share in (
        _shares(data) if scan.tables["modulators"][list(KINDS)].any(axis=None) else {}
    ).items():
        if len(rows) < MOST_COLUMNS and share >= MUCH and not _is_the_modulator(data, data.columns[name]):
            added = data.covariates.assign(**{name: _filled(data.columns[name])})
            again = retest(scan, replace(data, covariates=added), RETESTED)
            rows.append((name, share, len(again), (again["second"] >= _cuts(scan, again)).sum()))
    return pd.DataFrame(rows, columns=list(COLUMNS["confounders"]))


def _usable(data: Dataset, column: pd.Series) -> bool:
    is_taken = column.name in data.covariates or (data.units is not None and column.name == data.units.name)
    few_classes = not is_class(column) or column.nunique() * SAMPLES_PER_CLASS <= len(column)
    return not is_taken and few_classes and column.notna().mean() >= COMPLETE and column.nunique() > 1


def _filled(column: pd.Series) -> pd.Series:
    """Gaps become a class of their own, or the median."""
    return column.cat.codes.astype("category") if is_class(column) else column.fillna(column.median())


def _rows(column: pd.Series) -> np.ndarray:
    if is_class(column):
        codes = column.cat.codes.to_numpy()
        return (np.unique(codes)[:, None] == codes).astype(float)
    values = column.to_numpy(float)
    values = np.nan_to_num(values - np.nanmedian(values))
    return values[None] / (values.std() or 1)


def _explained(rows: np.ndarray, terms: np.ndarray, free: int) -> float:
    """Adjusted R², of centred `rows` that have `free` degrees of freedom."""
    sizes, axes = np.linalg.eigh(terms @ terms.T)
    along = (axes[:, sizes > 1e-9] / np.sqrt(sizes[sizes > 1e-9])).T @ (terms @ rows.T)
    left = 1 - (along**2).sum() / ((rows**2).sum() + 1e-300)
    return float(1 - left * free / max(free - len(along), 1))


def _modulator_rows(data: Dataset) -> np.ndarray:
    return np.vstack(
        [_rows(own if is_class(own) else own.rank()) for _, own in data.modulator.values.items()]
    )


def _shares(data: Dataset) -> dict[str, float]:
    """How much each column explains of what the covariates leave of the modulator's ranks; largest first."""
    usable = {str(name): column for name, column in data.columns.items() if _usable(data, column)}
    if not usable:
        return {}
    centring = Centring(np.ones(len(data.samples)), covariate_rows(data.covariates, data.covariates))
    rows, free = centring.centre(_modulator_rows(data)), len(data.samples) - len(centring.basis)
    shares = {name: _explained(rows, centring.centre(_rows(column)), free) for name, column in usable.items()}
    return dict(sorted(shares.items(), key=lambda item: -item[1]))


def _is_the_modulator(data: Dataset, column: pd.Series) -> bool:
    """Under another name, in other units, or in finer classes: then no finding could survive it."""
    known = column.notna().to_numpy()
    centre, own = Centring(np.ones(known.sum())).centre, column[known]
    terms = centre(_rows(own if is_class(own) else own.rank()))
    return _explained(centre(_modulator_rows(data)[:, known]), terms, known.sum() - 1) > 0.999


def _cuts(scan: Scan, findings: pd.DataFrame) -> pd.Series:
    """For each finding, the score that its kind needed for a call."""
    summary, cuts = scan.tables["modulators"].iloc[0], {}
    for kind, (table, score) in KINDS.items():
        tested = summary["pairs_tested"] if table == "pairs" else scan.tables[table][score].count()
        cuts[kind] = z_of(CALLED * summary[kind] / max(tested, 1))
    weakest = findings["z"].abs().groupby(findings["kind"]).transform("min")
    return np.minimum(findings["kind"].map(cuts).astype(float), weakest)
