from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import stats

from varinet import NetworkProfiler, scan
from varinet.analysis.replication import replicate
from varinet.analysis.replication.edges import _pseudo_inverse, retest_edges
from varinet.analysis.replication.twins import twins
from varinet.errors import InputError
from varinet.inputs.align import align
from varinet.scanning.retest import retest
from varinet.store.scan import Scan

X, Y = ["A", "B", "C", "D"], ["T"]


def cohort(seed, n=300, flip=1.0, constant=0.6, noise=None, classes=False):
    """A → T flips along the modulator and B → T is constant. All genes drift with the modulator."""
    random = np.random.default_rng(seed)
    m = pd.Series(random.uniform(-1, 1, n), [f"s{seed}-{i}" for i in range(n)], name="m")
    x = pd.DataFrame(random.normal(size=(n, 4)) + m.to_numpy()[:, None], m.index, X)
    spread = 0.7 if noise is None else noise(x, m)
    x["T"] = flip * m * (x.A - m) + constant * x.B + 2 * m**2 + spread * random.normal(size=n)
    return x + 8, pd.cut(m, 3, labels=["low", "mid", "top"]).astype(str) if classes else m


def table(model, expression, modulator, **others):
    return replicate(model, expression, modulator, **others).edges().set_index("regulator")


@pytest.fixture(scope="module")
def model():
    return NetworkProfiler(subsamples=0, validate_fit=False).fit(*cohort(0, 500), X, Y)


@pytest.fixture(scope="module")
def p_values(model):
    """Of the change of A → T and of the edge B → T, without the other findings' tests."""
    tables = model.scan_.tables
    pairs = tables["pairs"].assign(q_coexpression=1.0)
    direct = Scan({name: table[:0] for name, table in tables.items()} | {"pairs": pairs})

    def found(data):
        (change,) = retest(direct, data)["second"]
        return stats.norm.sf(change), retest_edges(model, data).set_index("regulator").p_edge["B"]

    return found


def test_what_holds_replicates_in_any_units(model):
    expression, m = cohort(1)
    found = table(model, expression, m)
    assert list(found.loc["A", ["edge", "change"]]) == ["replicates", "replicates"]
    assert list(found.loc["B", ["edge", "change"]]) == ["replicates", ""]
    assert 0.7 < found.loc["A", "change_ratio"] < 1.4
    other_units = table(model, 0.5 * expression + 1, np.exp(3 * m))
    tests = ["p_change", "q_change"]  # whose trend may use the modulator's own values
    pd.testing.assert_frame_equal(other_units.drop(columns=tests), found.drop(columns=tests))


def test_what_is_reversed_is_called_opposite(model):
    found = table(model, *cohort(1, flip=-1, constant=-0.6))
    assert (found.loc["A", "change"], found.loc["B", "edge"]) == ("opposite", "opposite")


def test_p_values_hold_their_level_when_nothing_is_there(p_values):
    """Under drift, and noise that grows with the very product that is tested."""
    nulls = (cohort(seed, 100, 0, 0, lambda x, m: 0.3 + (m * (x.A - m)).abs()) for seed in range(1, 201))
    p = pd.DataFrame([p_values(align(*null, X, Y)) for null in nulls])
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
    assert len(replicate(fitted, expression, classes).second.samples) == (classes != "another").sum()
    assert table(fitted, expression, classes).loc["A", "change"] == "replicates"

    codes = classes.map({"LOW": 3, "another": 2, "TOP": 1})
    with pytest.raises(InputError, match="--class SECOND=FIRST"):
        replicate(fitted, expression, codes)
    for names, verdict in ((["top", "mid", "low"], "replicates"), (["low", "mid", "top"], "opposite")):
        mapping = dict(enumerate(names, 1))
        assert table(fitted, expression, codes, classes=mapping).loc["A", "change"] == verdict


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
def test_differences_between_donors_do_not_replicate_a_change(p_values, between):
    cohorts = [
        align(x, m, X, Y, units=donor) for x, m, donor in (cells(seed, between=between) for seed in range(50))
    ]
    respected = np.array([p_values(data) for data in cohorts])
    assert np.isfinite(respected).all()
    assert (respected < 0.05).mean(axis=0).max() <= 0.1
    ignored = np.array([p_values(replace(data, units=None)) for data in cohorts[:25]])
    assert (ignored < 0.05).mean() > 0.15


def test_a_change_between_donors_replicates_with_the_donor_as_a_covariate_too(model):
    expression, m, donor = cells(1, donors=30, flip=1.0)
    assert table(model, expression, m, covariates=donor, units=donor).loc["A", "change"] == "replicates"


def test_too_few_units_test_no_change(model):
    expression, m, donor = cells(1, donors=3, flip=1.0)
    found = replicate(model, expression, m, units=donor)
    assert "3 units are too few" in found.withheld
    assert set(found.findings()["verdict"]) == {"not tested"}


def test_the_error_with_units_is_that_of_leaving_each_unit_out():
    pooled = NetworkProfiler(subsamples=0, validate_fit=False).fit(cohort(0)[0], None, X, Y)
    expression, _, donor = cells(1)
    found = replicate(pooled, expression, units=donor).edges()
    z = (expression - expression.mean()) / expression.std()
    design = sm.add_constant(z[found["regulator"]])
    whole = sm.OLS(z["T"], design).fit().params
    moves = [sm.OLS(z["T"][donor != k], design[donor != k]).fit().params - whole for k in range(12)]
    t = (whole / np.sqrt(np.square(moves).sum(axis=0)))[found["regulator"]] * np.sign(
        found["pooled"].to_numpy()
    )
    np.testing.assert_allclose(found["p_edge"], stats.t.sf(t, 10))


def test_an_edge_and_its_pair_have_one_verdict(model):
    expression, m = cohort(1)
    found = replicate(model, expression.drop(columns="D"), m)
    findings, edge = found.findings(), found.edges().set_index("regulator").loc["A"]
    (direct,) = findings[findings["kind"] == "direct"].itertuples()
    assert (direct.verdict, direct.p_second, direct.q_second) == (edge.change, edge.p_change, edge.q_change)
    levels = findings[findings["kind"] == "level"].set_index("name")["verdict"].to_dict()
    assert levels == dict.fromkeys("ABCT", "replicates") | {"D": "not measured"}
    summary = found.summary().set_index("kind").loc["level"]
    assert list(summary[["findings", "replicates", "not measured", "same_sign"]]) == [5, 4, 1, 1]


def test_the_first_cohorts_samples_are_left_out_under_any_name(model):
    (first, known), (second, new) = cohort(0, 500), cohort(1, 50)
    expression, m = (
        pd.concat([old[:100].add_prefix("again ", axis=0), own])
        for old, own in ((first, second), (known, new))
    )
    assert set(replicate(model, expression, m).second.samples) == set(second.index)
    assert len(replicate(model, expression, m, keep_seen=True).second.samples) == 150


@pytest.mark.parametrize("likeness", [1.0, 1e-3, 1e-6, 0.0])
def test_the_pseudo_inverse_is_numpys_however_alike_two_columns_are(likeness):
    design = np.random.default_rng(0).normal(size=(40, 6))
    design[:, 5] = design[:, 0] + likeness * design[:, 5]
    (solver, span), expected = _pseudo_inverse(design), np.linalg.pinv(design, 1e-8)
    np.testing.assert_allclose(solver, expected, atol=1e-7 * abs(expected).max())
    np.testing.assert_allclose(span @ span.T, design @ expected, atol=1e-7)


def test_twins_across_platforms_but_not_within_a_subtype():
    random = np.random.default_rng(0)
    subtypes = 2 * random.normal(size=(8, 150))
    truth = pd.DataFrame(subtypes[random.integers(8, size=300)] + random.normal(size=(300, 150)))
    other = np.exp((truth + 0.7 * random.normal(size=truth.shape)) / 3) * random.uniform(1, 5, 150)
    found = twins(truth[:200], other[196:])
    assert list(found.loc[:199]) == [196, 197, 198, 199]
    assert (
        len(found.loc[200:]) <= 1
    )  # of 100 strangers; the limit on chance matches allows one in some cohorts


def test_real_lines_are_recognised_on_another_platform(shared):
    gdsc = pd.read_csv(shared / "gdsc/expression_rma.tsv.gz", sep="\t", index_col=0).T
    ccle = pd.read_csv(shared / "depmap/ccle_expression.tsv.gz", sep="\t", index_col=0)
    cosmic = pd.read_csv(shared / "depmap/Model.csv.gz", index_col=0)["COSMICID"].dropna()
    truth = cosmic.map("DATA.{:.0f}".format).reindex(ccle.index)
    truth, genes = truth[truth.isin(gdsc.index)], gdsc.columns.intersection(ccle.columns)
    assert (twins(gdsc[genes], ccle[genes]).reindex(truth.index) == truth).mean() > 0.97
    others = gdsc.drop(index=truth)
    assert len(twins(others[genes], ccle[genes])) < 0.05 * len(ccle)


def test_a_scan_replicates_by_the_name_of_its_modulator():
    (first, m), (second, new) = cohort(0, 500), cohort(1)
    found = scan(first, m.to_frame().assign(other=np.arange(500) / 7), X, Y)
    assert replicate(found, second, new).summary().set_index("kind").loc["direct", "replicates"] == 1
    with pytest.raises(InputError, match="name="):
        replicate(found, second, new.rename("IC50"))
    with pytest.raises(InputError, match="cannot confirm it"):
        replicate(found, first, m)


def test_a_set_is_not_tested_on_members_that_did_not_carry_it():
    def drawn(seed):
        random = np.random.default_rng(seed)
        m = pd.Series(random.normal(size=200), [f"s{seed}-{at}" for at in range(200)], name="m")
        slopes = np.r_[np.full(12, 1.0), np.full(5, -0.3), np.zeros(43)]
        return pd.DataFrame(np.outer(m, slopes) + random.normal(size=(200, 60)), m.index).add_prefix("G"), m

    found = scan(*drawn(0), sets={"mine": [f"G{at}" for at in range(17)]})
    expression, m = drawn(1)
    for given, verdict in ((expression, "replicates"), (expression.iloc[:, 12:], "not measured")):
        findings = replicate(found, given, m).findings().set_index(["kind", "name"])
        assert findings["verdict"].to_dict()["set_level", "mine"] == verdict
