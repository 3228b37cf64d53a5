"""Sequencing depth as a covariate. Normalising evens out the means, but shallow samples keep more zeros."""

import numpy as np
import pandas as pd

TOTAL = "log total counts"
DETECTED = "log detected genes"
SPARSE = 0.5  # where the usual sample detects more of the genes than this, zeros say little about depth


def depth_measures(totals: pd.Series | None, detected: pd.Series | None) -> dict[str, pd.Series]:
    given = {TOTAL: totals, DETECTED: detected}
    return {
        name: np.log(sizes.clip(lower=1)).rename(name) for name, sizes in given.items() if sizes is not None
    }


def depth_covariate(totals: pd.Series | None, detected: pd.Series | None, genes: int) -> pd.Series | None:
    """Each sample's total where the values are counts; else its detected genes, where they are sparse."""
    measures = depth_measures(totals, detected)
    is_sparse = detected is not None and detected.median() < SPARSE * genes
    return measures.get(TOTAL, measures[DETECTED] if is_sparse else None)


def within_fitted_depth(covariates: pd.DataFrame, fitted: pd.DataFrame) -> pd.DataFrame:
    """New samples' depth, held to the fitted range. Where most lie outside, it was measured otherwise."""
    covariates = covariates.copy()
    for name in fitted.columns.intersection([TOTAL, DETECTED]).intersection(covariates.columns):
        depth, lowest, highest = covariates[name].astype(float), fitted[name].min(), fitted[name].max()
        comparable = 2 * depth.between(lowest, highest).sum() >= depth.count()
        covariates[name] = depth.clip(lowest, highest) if comparable else np.nan
    return covariates
