"""The analyses on real fits, for every kind of modulator, and on the demo."""

import numpy as np
import pandas as pd
import pytest

from varinet import NetSCCA, NetworkProfiler, load
from varinet.analysis.netscca.tables import run_netscca
from varinet.analysis.summaries.files import read_medians, write_model_summary
from varinet.config.netscca import NetSCCAStage
from varinet.config.summaries import SummarySettings
from varinet.studies.demo import DRUGS, MODULE, PROCESS
from varinet.text import read_result

N = 200


def fit(kind, **options):
    """Four co-expressed regulators drive five targets with mixed signs; r5's edge to t5 flips along m."""
    rng = np.random.default_rng(0)
    m = np.linspace(-1, 1, N)
    x = rng.standard_normal((N, 8))
    x[:, :4] += rng.standard_normal((N, 1))
    y = 0.5 * rng.standard_normal((N, 6))
    y[:, :5] += x[:, :4] @ np.outer([1, 1, -1, -1], [1, -1, 1, 1, -1])
    y[:, 5] += 2 * m * x[:, 5]
    regulators, targets = [f"r{j}" for j in range(8)], [f"t{j}" for j in range(6)]
    expression = pd.DataFrame(8 + 0.5 * np.c_[x, y], [f"s{i:03}" for i in range(N)], regulators + targets)
    columns = {"m": m, "other": m + rng.normal(0, 0.2, N), "class": np.where(m < 0, "early", "late")}
    chosen = {"value": ["m"], "values": ["m", "other"], "classes": ["class"], "pooled": None}[kind]
    modulator = chosen and pd.DataFrame(columns, expression.index)[chosen]
    profiler = NetworkProfiler(progress=False, subsamples=0, **options)
    return profiler.fit(expression, modulator, regulators, targets)


@pytest.mark.parametrize(
    ("kind", "groups"),
    [
        ("value", ["low", "high"]),
        ("values", ["low", "high"]),
        ("classes", ["early", "late"]),
        ("pooled", ["all"]),
    ],
)
def test_a_saved_fit_gives_back_what_was_planted(tmp_path, kind, groups):
    fit(kind).save(tmp_path / "store")
    model = load(tmp_path / "store")
    write_model_summary(model, tmp_path, SummarySettings())
    medians, change = read_medians(tmp_path / "medians.tsv"), read_result(tmp_path / "regulator_change.tsv")
    assert list(medians) == groups
    members = read_result(tmp_path / "groups.tsv").query("group == @groups[0]")["sample"]
    networks = [model.network(sample).set_index(["regulator", "target"])["strength"] for sample in members]
    expected = pd.concat(networks, axis=1).fillna(0).median(axis=1).reindex(medians.index, fill_value=0)
    np.testing.assert_allclose(medians[groups[0]], expected, atol=1e-6)

    loadings = run_netscca(model, NetSCCAStage()).loadings.query("component == 'C1'")
    module = loadings.query("part == 'all'").set_index("regulator")["loading"].sort_index()
    assert np.sign(module * module["r0"]).to_dict() == {"r0": 1, "r1": 1, "r2": -1, "r3": -1}
    if kind == "pooled":
        assert not change["change"].any() and set(loadings["part"]) == {"all"}
    else:
        assert change.loc[0, ["regulator", "significant", "top_target"]].tolist() == ["r5", 1, "t5"]
        assert medians.loc[("r5", "t5"), groups[0]] < 0 < medians.loc[("r5", "t5"), groups[1]]
        assert loadings.query("part == 'changing'")["regulator"].iloc[0] == "r5"


def test_unpenalised_loadings_are_the_eigenvectors_of_the_model_s_own_effects():
    model = fit("value")
    gram = sum(model.effects(target).T @ model.effects(target) for target in model.targets_)
    found = NetSCCA(2, lambda1=0, lambda2=0).fit(model).loadings_
    np.testing.assert_allclose(found.abs(), np.abs(np.linalg.eigh(gram)[1][:, :-3:-1]), atol=1e-4)


@pytest.mark.parametrize("folder", DRUGS)
def test_the_demo_s_planted_process_comes_out_on_top(demo_run, folder):
    table = read_result(demo_run / "analysis" / folder / "enrichment.tsv")
    best = table[table["term"] == PROCESS].iloc[0]
    # A narrower term with the very same genes ties with it.
    assert best[["p", "q"]].tolist() == table.loc[0, ["p", "q"]].tolist() and best["q"] < 0.05
    assert best["list"].startswith("changing edges")


def test_the_demo_s_planted_module_is_a_component(demo_run):
    loadings = read_result(demo_run / "analysis" / DRUGS[0] / "netscca_loadings.tsv").query("part == 'all'")
    members = loadings.groupby("component")["regulator"].agg(set)
    assert set(MODULE) in list(members)


def test_the_demo_s_consensus_is_the_mean_of_its_drugs(demo_run):
    one, other = (read_medians(demo_run / "analysis" / drug / "medians.tsv")["high"] for drug in DRUGS)
    found = read_medians(demo_run / "analysis" / "medians.tsv")["high"]
    expected = ((one + other) / 2)[one * other > 0]
    assert len(expected) > 50
    pd.testing.assert_series_equal(found[found != 0], expected, atol=1e-6)
