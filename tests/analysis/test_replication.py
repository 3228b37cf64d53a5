from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import stats

from varinet import NetworkProfiler
from varinet.analysis.replication import comparable, replicate
from varinet.inputs.align import align
from varinet.inputs.notes import Notes

X, Y = ["A", "B", "C", "D"], ["T"]


def cohort(seed, n=300, flip=1.0, constant=0.6, noise=None, classes=False):
    """A → T flips along the modulator and B → T is constant. All genes drift with the modulator."""
    random = np.random.default_rng(seed)
    m = pd.Series(random.uniform(-1, 1, n), [f"s{seed}-{i}" for i in range(n)], name="m")
    x = pd.DataFrame(random.normal(size=(n, 4)) + m.to_numpy()[:, None], m.index, X)
    spread = 0.7 if noise is None else noise(x, m)
    x["T"] = flip * m * (x.A - m) + constant * x.B + 2 * m**2 + spread * random.normal(size=n)
    return x + 8, pd.cut(m, 3, labels=["low", "mid", "top"]).astype(str) if classes else m


def table(model, expression, modulator):
    data = comparable(model, align(expression, modulator), Notes())
    return replicate(model, data).set_index("regulator")


@pytest.fixture(scope="module")
def model():
    return NetworkProfiler(subsamples=0, validate_fit=False).fit(*cohort(0, 500), X, Y)


def test_what_holds_replicates_in_any_units(model):
    expression, m = cohort(1)
    found = table(model, expression, m)
    assert list(found.loc["A", ["edge", "change"]]) == ["replicates", "replicates"]
    assert list(found.loc["B", ["edge", "change"]]) == ["replicates", ""]
    assert 0.7 < found.loc["A", "change_ratio"] < 1.4
    pd.testing.assert_frame_equal(table(model, 0.5 * expression + 1, np.exp(3 * m)), found)


def test_what_is_reversed_is_called_opposite(model):
    found = table(model, *cohort(1, flip=-1, constant=-0.6))
    assert (found.loc["A", "change"], found.loc["B", "edge"]) == ("opposite", "opposite")


def test_p_values_hold_their_level_when_nothing_is_there(model):
    """Under drift, and noise that grows with the very product that is tested."""
    nulls = (cohort(seed, 100, 0, 0, lambda x, m: 0.3 + (m * (x.A - m)).abs()) for seed in range(1, 201))
    p = pd.DataFrame(
        [(found.p_change["A"], found.p_edge["B"]) for found in (table(model, *null) for null in nulls)]
    )
    assert (p < 0.05).mean().max() < 0.09
    assert (p.mean() - 0.5).abs().max() < 0.06


def test_a_pooled_model_agrees_with_statsmodels():
    pooled = NetworkProfiler(subsamples=0, validate_fit=False).fit(cohort(0)[0], None, X, Y)
    expression = cohort(1, 60)[0]
    found = table(pooled, expression, None)
    z = (expression - expression.mean()) / expression.std()
    fit = sm.OLS(z["T"], sm.add_constant(z[found.index])).fit(cov_type="HC3", use_t=True)
    np.testing.assert_allclose(found["second"], fit.params[found.index])
    half = fit.pvalues[found.index] / 2
    np.testing.assert_allclose(found["p_edge"], half.where(found["second"] * found["pooled"] > 0, 1 - half))


def test_classes_are_matched_by_name_and_unknown_ones_left_out():
    fitted = NetworkProfiler(subsamples=0, validate_fit=False).fit(*cohort(0, 500, classes=True), X, Y)
    expression, classes = cohort(1, classes=True)
    classes = classes.str.upper().replace("MID", "another")
    assert (
        len(comparable(fitted, align(expression, classes), Notes()).samples) == (classes != "another").sum()
    )
    assert table(fitted, expression, classes).loc["A", "change"] == "replicates"


def test_edges_that_the_cohort_cannot_test_are_said_to_be_untested(model):
    expression, m = cohort(1)
    assert table(model, expression.assign(B=2 * expression.A - 8), m).loc["B", "edge"] == "not tested"
    few = table(model, *cohort(1, 12))
    assert (np.isfinite(few.loc["A", "p_change"]), few.loc["B", "edge"]) == (True, "not tested")


def cells(seed, donors=12, flip=0.0, between=True):
    """Each donor has its own slopes, which no modulator explains."""
    random = np.random.default_rng(seed)
    donor = np.repeat(np.arange(donors), random.integers(10, 40, donors))
    index = [f"c{seed}-{i}" for i in range(len(donor))]
    m = random.uniform(-1, 1, donors)[donor] if between else random.uniform(-1, 1, len(donor))
    x = pd.DataFrame(random.normal(size=(len(donor), 4)) + random.normal(size=(donors, 4))[donor], index, X)
    a, b, c = 0.4 * random.normal(size=(3, donors))[:, donor]
    x["T"] = (a + (c + flip) * m) * x.A + b * x.B + 0.5 * random.normal(size=len(donor))
    return x + 8, pd.Series(m, index, name="m"), pd.Series(donor, index, name="donor")


@pytest.mark.parametrize("between", [True, False])
def test_differences_between_donors_do_not_replicate_a_change(model, between):
    found = {True: [], False: []}
    for seed in range(1, 101):
        expression, m, donor = cells(seed, between=between)
        data = comparable(model, align(expression, m, units=donor), Notes())
        for respected in found:
            tests = replicate(model, data if respected else replace(data, units=None)).set_index("regulator")
            found[respected].append((tests.p_change["A"], tests.p_edge["B"]))
    assert (np.array(found[True]) < 0.05).mean(axis=0).max() <= 0.1
    assert (np.array(found[False]) < 0.05).mean(axis=0).min() > 0.15


def test_a_change_between_donors_replicates_with_the_donor_as_a_covariate_too(model):
    expression, m, donor = cells(1, donors=30, flip=1.0)
    data = comparable(model, align(expression, m, covariates=donor, units=donor), Notes())
    assert replicate(model, data).set_index("regulator").loc["A", "change"] == "replicates"


def test_the_error_with_units_is_that_of_leaving_each_unit_out():
    pooled = NetworkProfiler(subsamples=0, validate_fit=False).fit(cohort(0)[0], None, X, Y)
    expression, _, donor = cells(1)
    found = replicate(pooled, comparable(pooled, align(expression, None, units=donor), Notes()))
    z = (expression - expression.mean()) / expression.std()
    design = sm.add_constant(z[found["regulator"]])
    whole = sm.OLS(z["T"], design).fit().params
    moves = [sm.OLS(z["T"][donor != k], design[donor != k]).fit().params - whole for k in range(12)]
    t = (whole / np.sqrt(np.square(moves).sum(axis=0)))[found["regulator"]] * np.sign(
        found["pooled"].to_numpy()
    )
    np.testing.assert_allclose(found["p_edge"], stats.t.sf(t, 10))
