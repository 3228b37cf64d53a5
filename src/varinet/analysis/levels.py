"""Genes' levels along the modulator, as figures and the report draw them."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from varinet.networks.encoding import covariate_rows

if TYPE_CHECKING:
    from varinet.profiler import NetworkProfiler

MOST_STEPS, SAMPLES_PER_STEP = 10, 25


def adjusted(model: NetworkProfiler, genes: pd.Index | list[str]) -> pd.DataFrame:
    """Samples x genes, in standard deviations from the mean, with the covariates taken out."""
    data = model.data_
    design = np.column_stack([np.ones(len(data.samples)), covariate_rows(data.covariates, data.covariates).T])
    values = data.expression[genes]
    left = values - design @ (np.linalg.pinv(design) @ values.to_numpy())
    return left / left.std().clip(lower=1e-9)


def steps(places: pd.Series, are_classes: bool) -> pd.Series:
    """Each sample's step along the modulator: its class, or one of up to ten parts. Ties stay together."""
    if are_classes:
        return places
    count = int(np.clip(len(places) // SAMPLES_PER_STEP, 2, MOST_STEPS))
    return np.floor(count * (places.rank() - 0.5) / len(places))
