import numpy as np
import pandas as pd
import statsmodels.api as sm

from varinet import load
from varinet.reference import gene_table, go_sets
from varinet.studies import demo
from varinet.text import read_result


def test_the_genes_are_real_and_only_the_changing_ones_belong_to_the_process():
    genes = {*demo.REGULATORS, *demo.TARGETS}
    assert genes <= set(gene_table()["symbol"])
    process = set(go_sets("BP").set_index("term").loc[demo.PROCESS, "genes"])
    assert genes & process == {gene for edge in demo.CHANGING for gene in edge[:2]}


def test_the_seed_draws_the_lines_and_not_the_network():
    first, second = demo.simulate(100, 0), demo.simulate(200, 1)
    pd.testing.assert_frame_equal(first.expression, demo.simulate(100, 0).expression)
    pd.testing.assert_frame_equal(first.truth.iloc[:, :4], second.truth.iloc[:, :4])
    assert first.samples.index.intersection(second.samples.index).empty


def test_the_truth_is_what_regression_finds_in_a_very_large_screen():
    screen = demo.simulate(20_000, 0)
    z = (screen.expression - screen.expression.mean()) / screen.expression.std()
    planted = screen.truth.query("modulator == 'palbociclib' and target == 'MCM2'").set_index("regulator")
    rank = screen.samples["palbociclib"].rank(pct=True)
    nuisance = pd.get_dummies(screen.samples["lineage"], dtype=float).join(
        screen.samples["gemcitabine"].rank()
    )
    for end, chosen in (("low", rank < 0.05), ("high", rank > 0.95)):
        fit = sm.OLS(z["MCM2"][chosen], z[planted.index].join(nuisance)[chosen]).fit()
        np.testing.assert_allclose(fit.params[planted.index], planted[end], atol=0.07)


def test_the_score_counts_hits_misses_and_false_calls():
    truth = demo.simulate(100, 0).truth
    edges = truth[truth["modulator"] == "palbociclib"]
    edges = edges.assign(q_varies=np.where(edges["shape"] == "constant", 1, 0.01)).iloc[1:]
    edges.loc[edges.index[-2:], "q_varies"] = 0.01
    row = demo.score(edges, truth).set_index("question").loc["changing edges"]
    assert list(row[["planted", "called", "correct"]]) == [9, 10, 8]


def test_the_demo_recovers_its_network_and_says_that_it_is_simulated(demo_run):
    scores = read_result(demo_run / "demo" / "score.tsv").set_index(["question", "modulator"])
    assert len(scores) == 4
    assert scores.loc["changing edges", ["recall", "precision"]].min(axis=None) >= 0.75
    assert scores.loc["edges", "recall"].min() >= 0.9
    assert scores.loc["edges", "precision"].min() >= 0.7
    report = (demo_run / "report.html").read_text()
    assert "Simulated data" in report
    assert "Score against the planted network" in report


def test_each_kind_of_change_is_planted_and_found(demo_run):
    kinds = read_result(demo_run / "demo" / "kinds.tsv")
    assert list(kinds["kind"]) == list(demo.KINDS) and kinds["found"].all() and (kinds["z"] > 0).all()
    # A fixed edge whose regulator spreads is a change in co-expression, and in nothing else.
    edges = load(demo_run, "palbociclib").edges("ESR1", "MUC1")
    assert edges["q_varies"].item() > 0.05


def test_the_edges_behind_relapse_lead_xprediction(demo_run):
    importance = read_result(demo_run / "analysis" / "palbociclib" / "xprediction_importance.tsv")
    leading = importance.head(2)[["regulator", "target"]].itertuples(index=False, name=None)
    assert set(leading) == {edge[:2] for edge in demo.CHANGING[:2]}
