import numpy as np
import pandas as pd
import pytest
from regulons import ACTIVE, regulated
from statsmodels.duration.hazard_regression import PHReg

from varinet import InputError, NetworkProfiler, Profiles, activity, survival
from varinet.analysis.samples.cox import Cox

QUICK = {"subsamples": 0, "validate_fit": False, "progress": False}
FITTED, OFF = 400, ["s0001", "s0002", "s0401"]


@pytest.fixture(scope="module")
def cohort():
    expression, prior, true, tissue = regulated(800)
    for k in range(ACTIVE):  # its own level stays
        expression.loc[OFF, f"R2t{k:02}"] -= (5 + true.loc[OFF, "R2"]) * prior["weight"][k]
    return expression, prior, true, tissue


def _profiles(cohort, prior):
    expression, _, true, tissue = cohort
    modulator = (true["R0"] + np.random.default_rng(0).normal(size=800)).rename("m")
    model = NetworkProfiler(**QUICK).fit(
        expression[:FITTED], modulator, true.columns, covariates=tissue, prior=prior
    )
    return Profiles(model, sets={"idle": [f"R3t{k}" for k in range(10, 16)]})


@pytest.fixture(scope="module")
def profiles(cohort):
    return _profiles(cohort, cohort[1])


@pytest.mark.parametrize("signed", [True, False])
def test_activity_follows_the_truth_in_the_callers_order(signed):
    expression, prior, true, tissue = regulated()
    expression = expression[::-1].drop(columns=true.columns)
    found = activity(expression, prior if signed else prior[["source", "target"]], tissue)
    assert found.index.equals(expression.index)
    # The active targets' mean reaches 0.94, and that of all listed ones 0.89.
    assert found.corrwith(true).min() > 0.92
    assert found.groupby(tissue).mean().abs().max(axis=None) < 1e-5


@pytest.mark.parametrize("source", ["prior", "network"])
def test_only_the_driven_regulator_follows_the_modulator(cohort, profiles, source):
    profiles = profiles if source == "prior" else _profiles(cohort, None)
    changes = profiles.activity_changes()
    assert profiles.source == source
    assert changes.loc[changes["q"] < 0.01, ["regulator", "shape"]].to_numpy().tolist() == [["R0", "rises"]]
    leading = profiles.regulons().query("regulator == 'R0'")["target"][:ACTIVE]
    assert set(leading) == {f"R0t{k:02}" for k in range(ACTIVE)}


def test_a_switched_off_regulator_shows_in_fitted_and_new_samples(cohort, profiles):
    expression, _, _, tissue = cohort
    for found in (profiles.sample(OFF[0]), profiles.unusual(expression.loc[OFF[2:]], tissue)):
        lead = found[found["kind"] == "regulator"].iloc[0]
        assert (lead["name"], lead["z"] < -3, lead["p_any"] < 0.02) == ("R2", True, True)
        assert set(found.loc[found["kind"] == "edge", "name"][:4]) == {"R2"}


def test_new_samples_are_flagged_at_the_stated_rate(cohort, profiles):
    expression, _, _, tissue = cohort
    found = profiles.unusual(expression[FITTED:], tissue)
    assert len(found) / 400 / len(profiles.features()) == pytest.approx(0.05, abs=0.012)
    assert found[found["p_any"] <= 0.05].groupby("kind")["sample"].nunique().max() / 400 < 0.09
    again = profiles.scores(expression[:FITTED], tissue)
    np.testing.assert_allclose(again, profiles.scores(), atol=1e-4)
    np.testing.assert_allclose(profiles.map(expression[:5], tissue), profiles.map()[:5], atol=1e-3)


def test_a_new_sample_gets_no_score_without_its_peers_or_its_genes(cohort, profiles):
    expression, _, _, tissue = cohort
    with pytest.raises(InputError, match="'tissue'"):
        profiles.scores(expression[-3:])
    scores = profiles.scores(expression[-3:].drop(columns="R0t00"), tissue.mask(tissue.index == "s0799", "z"))
    assert scores.iloc[2].isna().all()
    assert scores["edge: R0 → R0t00"].isna().all()
    assert scores["edge: R0 → R0t01"].iloc[:2].notna().all()


def test_association_with_numbers_classes_and_survival(cohort, profiles):
    _, _, true, tissue = cohort
    rng = np.random.default_rng(0)
    risk = 0.7 * true["R1"] + (tissue == "a")
    death, end = rng.exponential(size=800) / np.exp(risk), rng.exponential(size=800)
    lived = survival(np.minimum(death, end).rename("time"), (death < end).rename("event"))
    for outcome in (risk + rng.normal(size=800), (risk > 0.5).map({False: "no", True: "yes"}), lived):
        found = profiles.associate(outcome).query("kind == 'regulator'")
        assert found.loc[found["q"] < 0.01, "name"].tolist() == ["R1"]
        assert found["z"].iloc[0] > 0
    assert found["hazard_ratio"].iloc[0] == pytest.approx(np.exp(0.7), rel=0.2)
    given = profiles.associate(lived, true["R1"].rename("known"))
    assert given["q"].min() > 0.05


def test_cox_agrees_with_statsmodels_and_counts_units():
    rng = np.random.default_rng(0)
    x, z = rng.normal(size=(500, 3)), rng.normal(size=(2, 500))
    x[:, 0] += z[0]
    time = np.ceil(10 * rng.exponential(size=500) / np.exp(0.15 * x[:, 0] + 0.5 * z[0]))
    event = (rng.random(500) < 0.7).astype(float)
    scores, ratios = Cox(time, event, z, None).test(x)
    fits = [PHReg(time, np.c_[column, z.T], event).fit() for column in x.T]
    np.testing.assert_allclose(scores, [fit.tvalues[0] for fit in fits], rtol=0.1)
    np.testing.assert_allclose(np.log(ratios), [fit.params[0] for fit in fits], atol=1e-3)
    units = np.arange(500).repeat(4)
    repeated = Cox(time[units], event[units], z[:, units], units).test(x[units])[0]
    np.testing.assert_allclose(repeated, scores, rtol=0.15)


def test_results_survive_an_h5ad_file(cohort, profiles, tmp_path):
    anndata = pytest.importorskip("anndata")
    given = cohort[0][::-1]
    given = given.set_axis(given.index.astype(object)).set_axis(given.columns.astype(object), axis=1)
    profiles.to_anndata(anndata.AnnData(given)).write_h5ad(tmp_path / "cohort.h5ad")
    stored = anndata.read_h5ad(tmp_path / "cohort.h5ad").obsm
    assert stored["varinet_activity"].loc["s0007", "R1"] == profiles.activity().loc["s0007", "R1"]
    assert np.isnan(stored["X_varinet"][:FITTED]).all()
    assert stored["varinet_scores"].shape == (800, len(profiles.features()))


def test_a_fit_with_no_edges_has_empty_profiles():
    noise = pd.DataFrame(np.random.default_rng(0).normal(size=(30, 2)), columns=["a", "b"])
    profiles = Profiles(NetworkProfiler(**QUICK).fit(noise, noise["a"].to_numpy()[::-1]))
    assert profiles.scores().shape == (30, 0)
    assert profiles.unusual().empty and profiles.activity_changes().empty and profiles.regulons().empty
    assert not profiles.map().any(axis=None)
