"""Whether per-sample scores go with the modulator, or with any other outcome."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from varinet.errors import InputError
from varinet.inputs.align import align
from varinet.inputs.dataset import Dataset
from varinet.inputs.frames import as_columns
from varinet.inputs.names import match
from varinet.inputs.units import GENES
from varinet.model.scan.scores import Scores
from varinet.model.scan.significance import p_of, q_values
from varinet.networks.encoding import covariate_rows, unit_codes
from varinet.scanning.scanner import Scanner


def _table(features: pd.Index, z: np.ndarray, **columns: Any) -> pd.DataFrame:
    p = p_of(z)
    table = pd.DataFrame({"feature": features, "z": z, "p": p, "q": q_values(p)} | columns)
    return table.sort_values("z", key=np.abs, ascending=False, kind="stable", ignore_index=True)


def along_modulator(scores: pd.DataFrame, data: Dataset, withheld: bool = False) -> pd.DataFrame:
    """The scan's test of a gene's level, on each column of `scores`. NaN where nothing can be tested."""
    names = scores.columns
    if not (withheld or names.empty or data.modulator.kind == "none"):
        scanner = Scanner(replace(data, expression=scores, regulators=names, targets=names[:1], prior=None))
        if scanner.contrasts:
            found = Scores.of(scanner.genes.level, scanner.contrasts)
            return _table(names, found.z, shape=scanner.shapes(found.contrast, found.sign, found.z))
    return _table(names, np.full(len(names), np.nan), shape="")


def with_outcome(
    scores: pd.DataFrame, fitted: Dataset, outcome: Any, covariates: pd.Series | pd.DataFrame | None
) -> pd.DataFrame:
    if outcome is None:
        raise InputError("outcome: give a Series of numbers or classes, or survival(time, event).")
    further = [column.cells for column in as_columns(covariates, "covariates", fitted.samples.tolist())]
    twice = match([str(column.name) for column in further], fitted.covariates).values()
    # Aligned as a modulator is, with some of the genes, which show whether samples are replicates.
    genes = fitted.expression.iloc[:, :: -(-fitted.expression.shape[1] // GENES)]
    as_they_are = {"transform": "none", "min_expressed": 0}
    given = pd.concat(further, axis=1) if further else None
    data = align(genes, outcome, covariates=given, cleaning=as_they_are, units=fitted.units)
    own = fitted.covariates.drop(columns=list(twice)).loc[data.samples]
    data = replace(data, covariates=own.join(data.covariates.drop(columns=list(own), errors="ignore")))
    scores = scores.loc[data.samples]
    if data.modulator.kind == "survival":
        from varinet.analysis.samples.cox import Cox  # statsmodels takes a second to import

        time, event = data.modulator.sources.to_numpy(float).T
        cox = Cox(time, event, covariate_rows(data.covariates, data.covariates), unit_codes(data))
        z, ratios = cox.test(scores.to_numpy())
        shape = np.select([z > 0, z < 0], ["higher hazard", "lower hazard"], "")
        return _table(scores.columns, z, shape=shape, hazard_ratio=ratios)
    table = along_modulator(scores, data)
    if len(table) and table["z"].isna().all():
        raise InputError("outcome: the covariates and units leave too little of it to test.")
    return table
