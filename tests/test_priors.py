import networkx as nx
import numpy as np
import pandas as pd
import pytest
from real_data import cohort
from regulons import ACTIVE, regulated
from sklearn.metrics import average_precision_score

from varinet import NetworkProfiler, load, scan, to_networkx
from varinet.analysis.summaries.files import write_model_summary
from varinet.config.summaries import SummarySettings
from varinet.model.scan.significance import Favour, Ranking, p_of, q_values

QUICK = {"subsamples": 0, "validate_fit": False, "progress": False}
EDGE = ["regulator", "target"]


@pytest.fixture(scope="module")
def case():
    expression, prior, true, tissue = regulated()
    modulator = pd.Series(np.random.default_rng(1).uniform(-1, 1, len(true)), true.index, name="m")
    expression["R0t15"] += 1.5 * modulator * true["R0"]
    expression["R2t14"] += 1.5 * modulator * true["R1"]  # not in the prior
    prior.loc[prior["target"] == "R1t00", "weight"] = -1
    return expression, modulator, prior, tissue


def _fit(case, prior, settings=QUICK, **options):
    expression, modulator, _, tissue = case
    return NetworkProfiler(**settings).fit(
        expression, modulator, ["R0", "R1", "R2", "R3"], covariates=tissue, prior=prior, **options
    )


def test_weighted_ranking_is_weighted_benjamini_hochberg():
    z = np.random.default_rng(0).normal(size=2000) * np.r_[np.full(200, 3), np.ones(1800)]
    favour, places = Favour(np.arange(100, 300), 6.0), np.arange(2000)
    sizes = favour.weighted(z, places)
    ranking = Ranking(np.bincount((sizes * 1000).astype(int)), extra=5.0 * 200)
    weights = np.where(favour.holds(places), 6.0, 1.0)
    expected = q_values(p_of(z), weights / weights.mean())
    np.testing.assert_allclose(ranking.q(sizes)[expected < 0.1], expected[expected < 0.1], rtol=0.02)


def test_a_good_prior_lowers_its_pairs_q_values_and_leaves_their_scores(case):
    expression, modulator, prior, tissue = case
    plain, known = (
        scan(expression, modulator, covariates=tissue, prior=given).pairs().set_index(EDGE)
        for given in (None, prior)
    )
    for pair, is_known in ((("R0", "R0t15"), True), (("R1", "R2t14"), False)):
        pair = pair if pair in known.index else pair[::-1]
        assert known.loc[pair, "in_prior"] == is_known
        assert known.loc[pair, "coexpression"] == plain.loc[pair, "coexpression"]
        assert known.loc[pair, "q_coexpression"] < 0.05
        assert (known.loc[pair, "q_coexpression"] < plain.loc[pair, "q_coexpression"] / 2) == is_known


def test_a_shuffled_prior_changes_no_edge(case):
    expression = case[0]
    genes = np.random.default_rng(0).choice(expression.columns, (2, 64))
    shuffled = pd.DataFrame({"source": [f"R{j % 4}" for j in range(64)], "target": genes[1]})
    plain, model = _fit(case, None).edges(), _fit(case, shuffled)
    assert model.verdict_["prior_trust"] == 1
    pd.testing.assert_frame_equal(model.edges()[plain.columns], plain)


def test_edges_say_what_the_prior_says_and_keep_it_when_saved(case, tmp_path):
    model = _fit(case, case[2], QUICK | {"subsamples": 2})
    edges = model.edges().set_index(EDGE)
    assert edges["in_prior"].tolist() == [target.startswith(f"{name}t") for name, target in edges.index]
    assert edges.loc[[("R0", "R0t00"), ("R0", "R0t03"), ("R1", "R1t00")], "sign_agrees"].tolist() == [1, 1, 0]
    assert edges.loc[~edges["in_prior"], "sign_agrees"].isna().all()
    model.save(tmp_path / "saved")
    pd.testing.assert_frame_equal(load(tmp_path / "saved").edges(), model.edges())

    write_model_summary(model, tmp_path, SummarySettings())
    nx.write_graphml(to_networkx(model), tmp_path / "own.graphml")
    for name in ("network.graphml", "own.graphml"):
        edge = nx.read_graphml(tmp_path / name).edges["R0", "R0t00"]
        for column in ("q_varies", "stability", "in_prior", "sign_agrees"):
            assert edge[column] == pytest.approx(edges.loc[("R0", "R0t00"), column])
    own = model.network("s0003").set_index(EDGE)["strength"].to_dict()
    assert nx.get_edge_attributes(to_networkx(model, "s0003"), "strength") == own


@pytest.mark.parametrize("estimator", ["shared", "local"])
def test_prior_only_fits_and_tests_nothing_else(case, estimator):
    model = _fit(case, case[2], QUICK | {"estimator": estimator, "grid": 8}, prior_only=True)
    assert model.edges()["in_prior"].all()
    assert model.ranking()["in_prior"].all()
    assert model.edges(q=0.05)[EDGE].to_numpy().tolist() == [["R0", "R0t15"]]
    assert model.verdict_["pairs_tested"] == len(case[2])


def test_a_trusted_prior_lets_in_more_of_its_weak_edges():
    rng = np.random.default_rng(0)
    x = pd.DataFrame(rng.normal(size=(100, 40))).add_prefix("r")
    y = (x * np.r_[np.ones(15), np.full(25, 0.25)] + rng.normal(size=x.shape)).add_prefix("t")
    prior = pd.DataFrame({"source": x.columns, "target": y.columns})
    found = [
        NetworkProfiler(**QUICK).fit(x.join(y), None, x.columns, y.columns, prior=given).edges()
        for given in (None, prior)
    ]
    plain, known = ((edges["target"] == "t" + edges["regulator"]).sum() for edges in found)
    assert known > plain
    assert len(found[1]) - known <= len(found[0]) - plain


def test_a_regulon_that_falls_apart_leads_the_sets():
    expression, prior, true, tissue = regulated(400)
    mutant = pd.Series(np.arange(400) % 2, true.index, name="mutant")
    for k in range(ACTIVE):
        expression[f"R1t{k:02}"] -= mutant * true["R1"] * prior["weight"][k]
    sets = scan(expression, mutant, covariates=tissue, prior=prior).sets().query("source == 'regulon'")
    assert sets.loc[sets["q_coherence"] < 0.05, ["set", "size"]].to_numpy().tolist() == [["R1 regulon", 6]]
    assert sets["coherence"].iloc[0] < 0


@pytest.mark.parametrize("name", ["dream4_net1", "dream4_net2"])
def test_the_ranking_beats_correlation(shared, name):
    genes = cohort(shared, name)
    ranking = NetworkProfiler(**QUICK).fit(genes).ranking().set_index(EDGE)
    truth = ranking.index.isin(cohort(shared, name, "network.tsv").set_index("target", append=True).index)
    plain = genes.corr().abs().stack()[ranking.index]
    assert average_precision_score(truth, ranking["score"]) > average_precision_score(truth, plain)
