"""From one-sided p-values to verdicts."""

import numpy as np
import pandas as pd
from statsmodels.stats.multitest import multipletests

from varinet.config.model import CALLED

VERDICTS = ("replicates", "opposite", "not shown", "not tested", "not measured")


def verdicts(p: pd.Series, is_measured: pd.Series) -> tuple[pd.Series, np.ndarray]:
    """The q-values, and one of `VERDICTS` for each."""
    q, opposite = (_q_values(side).reindex(p.index) for side in (p.dropna(), 1 - p.dropna()))
    cases = [~is_measured, p.isna(), q < CALLED, opposite < CALLED]
    return q, np.select(cases, ["not measured", "not tested", "replicates", "opposite"], "not shown")


def _q_values(p: pd.Series) -> pd.Series:
    """In two stages, since most findings are true. A q is never under its p: each needs its own evidence."""
    return np.maximum(p, multipletests(p, CALLED, "fdr_tsbky")[1]) if len(p) else p
