"""Other columns that explain much of the modulator, and how many findings survive each as a covariate."""

from dataclasses import replace

import numpy as np
import pandas as pd

from varinet.config.model import CALLED
from varinet.inputs.columns import is_class
from varinet.inputs.dataset import Dataset
from varinet.model.centring import Centring
from varinet.model.scan.scores import z_of
from varinet.networks.encoding import covariate_rows
from varinet.scanning.retest import retest
from varinet.store.scan import COLUMNS, KINDS, Scan

MUCH = 0.1  # of the modulator's variance that the covariates leave
MOST_COLUMNS = 3
COMPLETE = 0.5  # the share of the samples that a column must cover
SAMPLES_PER_CLASS = 5


def confounders(scan: Scan, data: Dataset) -> pd.DataFrame:
    rows = []
    if len(data.columns.columns) and len(findings := scan.findings()):
        shares = {
            name: _share(data, column) for name, column in data.columns.items() if _usable(data, column)
        }
        for name in sorted(shares, key=shares.__getitem__, reverse=True)[:MOST_COLUMNS]:
            if shares[name] >= MUCH:
                adjusted = replace(
                    data, covariates=data.covariates.assign(**{str(name): _filled(data.columns[name])})
                )
                again = retest(scan, adjusted)
                rows.append(
                    (name, shares[name], len(findings), (again["second"] >= _cuts(scan, again)).sum())
                )
    return pd.DataFrame(rows, columns=list(COLUMNS["confounders"]))


def _usable(data: Dataset, column: pd.Series) -> bool:
    is_taken = column.name in data.covariates or (data.units is not None and column.name == data.units.name)
    few_classes = not is_class(column) or column.nunique() * SAMPLES_PER_CLASS <= len(column)
    return not is_taken and few_classes and column.notna().mean() >= COMPLETE and column.nunique() > 1


def _filled(column: pd.Series) -> pd.Series:
    """Gaps become a class of their own, or the median."""
    return column.cat.codes.astype("category") if is_class(column) else column.fillna(column.median())


def explained_share(modulator: pd.DataFrame, given: pd.DataFrame, added: pd.DataFrame) -> float:
    """The adjusted R² of the modulator's ranks or classes on the `added` columns, beside those `given`."""
    ranked = pd.DataFrame({name: own if is_class(own) else own.rank() for name, own in modulator.items()})
    rows, variances = covariate_rows(ranked, ranked), []
    for z in (
        covariate_rows(given, given),
        np.vstack([covariate_rows(part, part) for part in (given, added)]),
    ):
        centring = Centring(np.ones(len(ranked)), z)
        variances.append((centring.centre(rows) ** 2).sum() / max(len(ranked) - len(centring.basis), 1))
    return max(0.0, float(1 - variances[1] / (variances[0] + 1e-300)))


def _share(data: Dataset, column: pd.Series) -> float:
    """Zero for the modulator under another name, which is no confounder."""
    share = explained_share(data.modulator.values, data.covariates, _filled(column).to_frame())
    known = column.notna()
    alone = explained_share(
        data.modulator.values[known], data.covariates.loc[known, []], column[known].to_frame()
    )
    return 0.0 if alone > 0.999 else share


def _cuts(scan: Scan, findings: pd.DataFrame) -> pd.Series:
    """For each finding, the score that its kind needed for a call."""
    summary, cuts = scan.tables["modulators"].iloc[0], {}
    for kind, (table, score) in KINDS.items():
        tested = summary["pairs_tested"] if table == "pairs" else scan.tables[table][score].count()
        cuts[kind] = z_of(np.array(CALLED * summary[kind] / max(tested, 1)))
    weakest = findings["z"].abs().groupby(findings["kind"]).transform("min")
    return np.minimum(findings["kind"].map(cuts).astype(float), weakest)
