"""Regulators' activities from a prior alone, with no fit."""

from typing import Any

import numpy as np
import pandas as pd

from varinet.errors import InputError
from varinet.inputs.align import align_cohort
from varinet.inputs.frames import is_anndata
from varinet.inputs.names import as_names
from varinet.inputs.prior import GivenPrior, with_prior
from varinet.networks.regulons import FEWEST_TARGETS, Adjusted, refined_regulons


def activity(
    expression: pd.DataFrame,
    prior: GivenPrior,
    covariates: pd.Series | pd.DataFrame | None = None,
    *,
    cleaning: dict[str, Any] | None = None,
) -> pd.DataFrame:
    """Samples x regulators, in standard deviations among samples with the same covariates.

    Every gene of `expression` is used, and a regulator need not be one of them. Its targets count as far as
    they move together in this cohort. The rows are the caller's; a sample that had to be dropped is NaN.
    """
    if prior is None:
        raise InputError("prior: give a table of known edges. Without one, use Profiles(model).activity().")
    cohort = with_prior(align_cohort(expression, None, covariates=covariates, cleaning=cleaning), prior)
    assert cohort.prior
    adjusted = Adjusted(cohort)
    regulons = refined_regulons(cohort.prior.edges, adjusted)
    if regulons.names.empty:
        raise InputError(f"prior: no regulator has {FEWEST_TARGETS} targets among the expression's genes.")
    values = (regulons.loadings @ adjusted.rows).T.astype(float)
    table = pd.DataFrame(values / np.maximum(values.std(axis=0), 1e-9), cohort.samples, regulons.names)
    index = expression.obs.index if is_anndata(expression) else pd.DataFrame(expression).index
    rows = as_names(index)
    return table.reindex(rows).set_axis(index) if cohort.samples.isin(rows).all() else table
