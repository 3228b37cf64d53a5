"""Planted truths, and the traps of the method."""

import numpy as np
import pandas as pd
import pytest
from planted import QUICK, band_coverage
from real_data import cohort, gdsc_expression, gdsc_lines, standardise
from sklearn.linear_model import Lasso, LassoCV

from varinet import NetworkProfiler
from varinet.model.compare import Chooser
from varinet.model.window import Window
from varinet.studies.simulation.generate import simulate


def fit_simulation(simulation, **settings):
    genes = simulation.expression
    model = NetworkProfiler(**QUICK | settings).fit(genes, simulation.modulator, targets=["y"])
    return model, model.curves(
        pd.DataFrame({"regulator": genes.columns[:-1], "target": "y"}), units="weight"
    ).T


def noise(n, genes, seed=0):
    rng = np.random.default_rng(seed)
    return pd.DataFrame(rng.normal(size=(n, len(genes))), columns=list(genes)), pd.Series(
        rng.uniform(-1, 1, n)
    )


@pytest.mark.parametrize(
    ("scenario", "regulators", "wanted"), [("1", 50, 0.95), ("4", 100, 0.98), ("2", 500, 0.94)]
)
def test_selects_the_right_edges(scenario, regulators, wanted):
    accuracies = []
    for seed in range(1000, 1004):
        simulation = simulate(scenario, regulators, seed)
        found, truth = fit_simulation(simulation)[1] != 0, simulation.beta != 0
        accuracies.append((found[truth].mean() + 1 - found[~truth].mean()) / 2)
    assert np.mean(accuracies) >= wanted


@pytest.mark.parametrize("scenario", ["1", "flip", "peak"])
def test_halves_the_error_of_a_cross_validated_kernel_lasso(scenario):
    ours = theirs = 0
    for seed in range(1000, 1004):
        simulation = simulate(scenario, 100, seed)
        beta, m = fit_simulation(simulation)[1], simulation.modulator.m.to_numpy()
        for i in simulation.evaluated[::4]:
            peer = Chooser([Window(simulation.x.T, np.exp(-((m - m[i]) ** 2) / 0.1))], ["cv"]).best(
                simulation.y
            )
            ours += np.abs(beta[i] - simulation.beta[i]).sum()
            theirs += np.abs(peer.coef - simulation.beta[i]).sum()
    assert ours <= 0.5 * theirs


def test_real_data_get_a_dense_fit_that_predicts_as_well_as_lasso_cv(shared):
    response = gdsc_lines(shared).quizartinib.reindex(gdsc_expression(shared).index).dropna()
    genes = standardise(gdsc_expression(shared).loc[response.index])
    train, test = genes.drop(genes.index[::3]), genes.iloc[::3]
    model = NetworkProfiler(**QUICK).fit(train, response)
    ours = ((model.predict(test, response) - test) ** 2).to_numpy().mean()
    peer = LassoCV(alphas=30, precompute=True)
    theirs = [
        peer.fit(train.drop(columns=g), train[g]).predict(test.drop(columns=g)) - test[g] for g in genes
    ]
    assert model.plan_.rounds == 0
    assert ours <= 1.01 * np.mean(np.square(theirs))


def test_a_common_curve_does_not_feed_on_the_regulators_that_it_picked(shared):
    genes = gdsc_expression(shared, "expression_rma")
    lines = gdsc_lines(shared).reindex(genes.index).dropna(subset="quizartinib")
    genes = genes.loc[lines.index, genes.var().nlargest(2000).index]
    # Picked by their gradients, 700 regulators seem to halve these genes' leave-one-out error.
    targets = ["PRKCDBP", "CXADR", "HMSD", "FRMD5", "MEF2C", "GRAMD3"]
    model = NetworkProfiler(test_variation=False, **QUICK).fit(
        genes, lines.quizartinib, targets=targets, covariates=lines.lineage
    )
    assert (model.tuning_.loo_error > 0.8 * model.tuning_.pooled_error).all()


def test_the_verdict_sees_strong_change_along_pseudotime(shared):
    pseudotime = cohort(shared, "beeline_gsd", "samples.tsv").PseudoTime1
    verdict = (
        NetworkProfiler(subsamples=0, progress=False).fit(cohort(shared, "beeline_gsd"), pseudotime).verdict_
    )
    assert (
        verdict["error_varying"] + 2 * verdict["error_se"]
        < verdict["error_intercept"]
        < verdict["error_pooled"]
    )
    assert verdict["error_varying"] < 0.92 * verdict["error_pooled"]


@pytest.mark.parametrize("settings", [{}, {"estimator": "local", "grid": 9}])
def test_genes_that_merely_drift_get_no_edge(settings):
    genes, m = noise(500, "ABCD")
    genes[["A", "B"]] += np.outer(2 * m, [1, 1])
    pair = pd.DataFrame({"regulator": ["A"], "target": ["B"]})
    assert NetworkProfiler(**QUICK).fit(genes, None).curves(pair).mean() > 0.4
    assert abs(NetworkProfiler(**QUICK | settings).fit(genes, m).curves(pair).mean()) < 0.08


@pytest.mark.parametrize("settings", [{}, {"estimator": "local", "grid": 9}])
def test_a_lineage_is_not_an_edge(settings):
    genes, m = noise(400, "ABCD")
    lineage = pd.Series(np.r_[np.arange(399) % 3, 9]).astype(str)  # one level has a single sample
    genes[["A", "B"]] += np.outer(3 * (lineage == "1"), [1, 1])
    model = NetworkProfiler(**QUICK | settings).fit(genes, m + (lineage == "1"), covariates=lineage)
    assert np.abs(model.curves(pd.DataFrame({"regulator": ["A"], "target": ["B"]}))).max() < 0.15
    assert model.verdict_["covariate_share"] == pytest.approx(0.4, abs=0.08)


def test_strength_does_not_favour_quiet_genes():
    genes, m = noise(300, "ABT")
    genes["T"] += genes.A + 0.4 * genes.B
    loud, quiet = (
        NetworkProfiler(**QUICK).fit(genes * [1, k, 1], m, targets=["T"]).network(at=0) for k in (1, 0.1)
    )
    assert quiet.regulator.tolist() == ["A", "B"]
    assert quiet.strength.to_numpy() == pytest.approx(loud.strength)
    assert quiet.weight.to_numpy() == pytest.approx(loud.weight * [1, 10])


@pytest.mark.parametrize("settings", [{}, {"estimator": "local"}, {"preset": "published"}])
def test_duplicates_and_genes_constant_in_a_window_stay_finite(settings):
    genes, m = noise(80, "ABCT")
    genes["A"] *= m > 0
    genes["D"] = genes.B
    genes["T"] += genes.A + genes.B
    model = NetworkProfiler(**QUICK | settings).fit(genes, m)
    assert max(np.abs(values).max() for _, values in model.shards()) < 5
    assert model.tuning_.violation.max() < 1e-6


def test_a_likelihood_takes_the_narrowest_bandwidth_where_leave_one_out_pools():
    simulation = simulate("constant", 50, 0)
    m = simulation.modulator.m.to_numpy()
    windows = [Window(simulation.x.T, np.exp(-(m**2) / b)) for b in (1.0, 0.3, 0.05)]
    assert {
        choice.window for choice in Chooser(windows, ["gic_lqa", "aic"]).choose(simulation.y).values()
    } == {2}
    assert fit_simulation(simulation, estimator="local", grid=5)[0].tuning_.n_eff.y > 200
    assert fit_simulation(simulate("flip", 50, 0), estimator="local", grid=5)[0].tuning_.n_eff.y < 160


def test_the_local_estimator_is_a_weighted_lasso_at_each_sample():
    genes, m = noise(120, "ABCT")
    genes["T"] += genes.A * m + genes.B
    genes = standardise(genes)
    model = NetworkProfiler(estimator="local", scale="values", bandwidths=0.3, **QUICK).fit(
        genes, m, targets=["T"]
    )
    x, w = genes[[*"ABC"]], np.exp(-((m - m[7]) ** 2) / 0.3)
    beta = model.network(7).set_index("regulator").strength.reindex(x.columns, fill_value=0)
    lam = abs(np.cov(x.B, genes["T"] - x @ beta, aweights=w, ddof=0)[0, 1])
    assert beta.to_numpy() == pytest.approx(
        Lasso(lam, tol=1e-12).fit(x, genes["T"], sample_weight=w).coef_, abs=1e-5
    )


@pytest.mark.parametrize("scenario", ["2", "flip", "switch", "peak"])
def test_a_grid_of_points_keeps_the_interpolation_error_small(scenario):
    simulation = simulate(scenario, 50, 0, n=1000)
    exact, gridded = (fit_simulation(simulation, grid=grid)[1] for grid in (None, 192))
    assert 0 < np.abs(exact - gridded).max() < 0.02 * np.abs(exact).max()


def test_bands_cover_the_truth():
    covered = [
        band_coverage(scenario, seed) for seed in range(6) for scenario in ("flip", "constant", "classes")
    ]
    assert 0.92 < np.mean(covered) < 0.995


def test_the_smallest_change_is_found_about_four_times_in_five():
    genes, m = noise(400, [f"R{j}" for j in range(20)] + ["T"])
    smallest = NetworkProfiler(**QUICK).fit(genes, m, targets=["T"]).verdict_["smallest_change_noise"]
    found = []
    for seed in range(50):
        genes, m = noise(400, genes.columns, seed)
        genes["T"] += smallest / 2 * m * genes.R0
        found.append(NetworkProfiler(**QUICK).fit(genes, m, targets=["T"]).verdict_["edges_varying"] > 0)
    assert 0.6 <= np.mean(found) <= 0.95
