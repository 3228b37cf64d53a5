"""Summaries of real fits rank what was planted, and nothing where nothing was."""

import numpy as np
import pandas as pd
import pytest

from varinet import InputError, NetSCCA, NetworkProfiler
from varinet.analysis.evidence import one_per_pair, supported_edges
from varinet.analysis.summaries import hubs, median_networks, regulator_change
from varinet.config.summaries import SummarySettings

N, P, TARGETS = 200, 40, 20
EVERYTHING = SummarySettings(supported_only=False)


def fit(seed, hub=0.0, change=0.0, **settings):
    """Co-expressed regulators. `hub` lets r9 drive ten targets; `change` flips edges of r0, r16 and r24."""
    rng = np.random.default_rng(seed)
    m, x, y = rng.uniform(-1, 1, N), rng.standard_normal((N, P)), rng.standard_normal((N, TARGETS))
    x += np.repeat(rng.standard_normal((N, P // 8)), 8, axis=1)
    y[:, :10] += hub * x[:, [9]]
    y[:, 10:13] += change * m[:, None] * x[:, [0, 16, 24]]
    regulators, targets = [f"r{j}" for j in range(P)], [f"t{j}" for j in range(TARGETS)]
    expression = pd.DataFrame(8 + np.c_[x, y] / 2, columns=regulators + targets)
    profiler = NetworkProfiler(progress=False, validate_fit=False, **{"subsamples": 0} | settings)
    return profiler.fit(expression, pd.Series(m, name="m"), regulators, targets)


@pytest.mark.parametrize("settings", [{}, {"estimator": "local", "bandwidths": 0.1, "grid": 8}])
def test_targets_of_pure_noise_give_no_ranking(settings):
    models = [fit(seed, **settings) for seed in range(5)]
    fitted, kept = (
        sum(len(median_networks(model, settings=s)) for model in models) for s in (EVERYTHING, None)
    )
    assert kept <= 2 < fitted / 5
    assert sum(regulator_change(model)["change"].any() for model in models) <= 1
    for part in ("all", "changing"):
        assert sum(NetSCCA(part=part).fit(model).n_above_noise_ > 0 for model in models) <= 1


@pytest.mark.parametrize("seed", range(3))
def test_a_planted_hub_and_a_planted_change_lead(seed):
    model = fit(seed, hub=0.4, change=1.0)
    first = hubs(median_networks(model)).query("group == 'low'").set_index("gene")
    assert first.loc["r9", "targets"] >= 9 and first.index[0] == "r9"
    assert set(regulator_change(model)["regulator"][:3]) == {"r0", "r16", "r24"}
    assert NetSCCA(part="changing").fit(model).loadings_["C1"].idxmax() in {"r0", "r16", "r24"}


def test_a_strong_edge_that_half_samples_do_not_repeat_is_left_out(shared):
    folder = shared / "cohorts/tcga_brca"
    expression = pd.read_csv(folder / "expression.tsv.gz", sep="\t", index_col=0)
    subtype = pd.read_csv(folder / "samples.tsv", sep="\t", index_col=0)["subtype"]
    profiler = NetworkProfiler(progress=False, validate_fit=False)
    model = profiler.fit(expression, subtype, targets=["SEMA4A", "SQLE", *expression.columns[:8]])
    kept = supported_edges(model).query("not q_varies < 0.05")
    assert 0 < len(kept) < len(model.edges()) / 5 and kept["stability"].min() >= 0.6


def test_a_pair_is_one_finding():
    edges = pd.DataFrame({"regulator": list("abac"), "target": list("bacb")})
    edges = edges.assign(p_varies=[0.1, 0.1, 0.3, 0.2], low=0, high=[0, -1, 1, 1])
    assert list(one_per_pair(edges).index) == [1, 3, 2] and one_per_pair(edges[:0]).empty


def test_a_looser_cut_than_the_fit_kept_edges_for_is_refused():
    with pytest.raises(InputError, match=r"q: can be at most 0\.05"):
        SummarySettings.parse({"q": 0.2})


def test_replicates_do_not_make_chance_edges_stand_out():
    kept = 0
    for seed in range(5):
        rng = np.random.default_rng(seed)
        line = np.repeat(np.arange(30), 6)
        values = rng.standard_normal((30, 12))[line] + 0.2 * rng.standard_normal((len(line), 12))
        expression = pd.DataFrame(8 + values / 2, columns=[f"g{j}" for j in range(12)])
        profiler = NetworkProfiler(progress=False, validate_fit=False, subsamples=0)
        response = pd.Series(rng.uniform(-1, 1, 30)[line], name="m")
        kept += len(supported_edges(profiler.fit(expression, response, units=pd.Series(line, name="line"))))
    assert kept <= 4
