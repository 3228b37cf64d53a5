"""Sequencing depth as a covariate. Normalising evens out the means, but shallow samples keep more zeros."""

import numpy as np
import pandas as pd

from varinet.inputs.dataset import Dataset
from varinet.inputs.matrix import Matrix
from varinet.inputs.notes import Notes

TOTAL = "log total counts"
DETECTED = "log detected genes"
SPARSE = 0.5  # where the usual sample detects more of the genes than this, zeros say little about depth


def depth_covariate(matrix: Matrix, notes: Notes) -> pd.Series | None:
    """Each sample's total where the values are counts; else its detected genes, where they are sparse."""
    if matrix.totals is not None:
        return _logged(matrix.totals, TOTAL)
    if matrix.detected is None or matrix.detected.median() >= SPARSE * matrix.measured:
        return None
    notes.add("depth", str(matrix.measured), "measured", "as the detected genes among this many")
    return _logged(matrix.detected, DETECTED)


def new_depth(data: Dataset, matrix: Matrix) -> pd.Series | None:
    """New samples' depth by the fit's measure, if their values allow it."""
    if TOTAL in data.covariates and matrix.totals is not None:
        return _logged(matrix.totals, TOTAL)
    among = data.notes["name"][data.notes["kind"] == "depth"].astype(int)
    same_genes = among.between(0.9 * matrix.measured, 1.1 * matrix.measured).any()
    if DETECTED in data.covariates and matrix.detected is not None and same_genes:
        return _logged(matrix.detected, DETECTED)
    return None


def within_fitted_depth(covariates: pd.DataFrame, fitted: pd.DataFrame) -> pd.DataFrame:
    """The effect of depth is known only over the fitted range, and is not carried beyond it."""
    names = fitted.columns.intersection([TOTAL, DETECTED])
    return covariates.assign(
        **{name: covariates[name].clip(fitted[name].min(), fitted[name].max()) for name in names}
    )


def _logged(sizes: pd.Series, name: str) -> pd.Series:
    return pd.Series(np.log(sizes.to_numpy(float).clip(min=1)), sizes.index, name=name)
