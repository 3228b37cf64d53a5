"""Sequencing depth is adjusted for, and predicted with, unasked."""

import numpy as np
import pandas as pd
import pytest

from varinet import NetworkProfiler
from varinet.inputs.align import align, align_new
from varinet.inputs.depth import DETECTED, TOTAL

GENES = [f"G{at}" for at in range(12)]


def cells(seed=0, count=400):
    """Independent genes, in cells whose depth varies about twentyfold."""
    random = np.random.default_rng(seed)
    means = np.r_[np.full(12, 1.0), np.full(1188, 0.2)] * random.lognormal(0, 0.8, (count, 1))
    counts = pd.DataFrame(random.poisson(means)).add_prefix("G").rename("c{:03}".format)
    return counts, np.log1p(1e4 * counts.div(counts.sum(axis=1), axis=0))


@pytest.mark.parametrize(("form", "name"), [(0, TOTAL), (1, DETECTED)])
def test_depth_is_measured_alike_in_fitted_and_new_samples(form, name):
    counts, given = cells()[0], cells()[form]
    age = pd.Series(np.arange(400) / 7, counts.index, name="age")
    data = align(given, None, GENES, GENES, age)
    expected = np.log((counts if name == TOTAL else counts > 0).sum(axis=1))
    np.testing.assert_allclose(data.covariates[name], expected)
    for covariates in (None, age.rename("years")):
        np.testing.assert_allclose(align_new(data, given[::-3], None, covariates)[2][name], expected[::-3])
    assert align_new(data, data.expression)[2][name].isna().all()


def test_detected_genes_are_no_measure_among_other_genes_or_in_dense_values():
    logged = cells()[1]
    assert align_new(align(logged, None, GENES, GENES), logged.iloc[:, :1000])[2].isna().all(axis=None)
    assert align(logged + 1, None, GENES, GENES).covariates.shape[1] == 0


def test_depth_gives_way_to_a_modulator_or_covariate_that_is_the_depth():
    counts = cells()[0]
    total = counts.sum(axis=1).rename("umis")
    assert list(align(counts, total, GENES, GENES).covariates) == []
    assert list(align(counts, None, GENES, GENES, total).covariates) == ["umis"]


def test_genes_that_share_only_the_depth_get_no_edges_but_are_predicted():
    logged, new = cells(count=1500)[1], cells(1)[1]
    profiler = NetworkProfiler(subsamples=0, validate_fit=False, progress=False)
    assert (profiler.fit(logged[GENES]).edges()["pooled"].abs() > 0.04).sum() > 20
    model = profiler.fit(logged, None, GENES, GENES)
    assert (model.edges()["pooled"].abs() > 0.04).sum() <= 2
    possible = new[GENES].corrwith(np.log((new > 0).sum(axis=1)))
    np.testing.assert_allclose(model.predict(new).corrwith(new[GENES])[GENES], possible, atol=0.03)
