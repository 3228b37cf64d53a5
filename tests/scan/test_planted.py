"""Each kind of change is found where it was planted, and told apart from the others."""

import made_up
import numpy as np
import pandas as pd
import pytest
import scan_trials as trials
from real_data import cohort
from sklearn.metrics import average_precision_score

from varinet import scan


def calls(found, kind):
    own = found.findings().query("kind == @kind and q < 0.002")
    return {
        frozenset({name, partner} - {""}): shape
        for name, partner, shape in own[["name", "partner", "shape"]].to_numpy()
    }


def named(*genes):
    return frozenset(genes)


def test_level_spread_and_an_edge_are_told_apart(cells):
    expression, m, _ = cells(samples=800)
    expression["G0"] += m
    expression["G1"] -= 2 * m**2
    expression["G2"] *= 2**m
    expression["G4"] -= 0.6 * m * expression["G3"]
    found = scan(expression, m)
    assert calls(found, "level") == {named("G0"): "rises", named("G1"): "peaks"}
    assert calls(found, "spread") == {named("G2"): "rises"}
    assert calls(found, "direct") == calls(found, "coexpression") == {named("G3", "G4"): "falls"}
    pair = found.pairs().iloc[0]
    assert pair.direct < 0 and pair.low > 0.3 and pair.high < -0.3
    assert found.modulators().q_network.item() < 1e-6


def test_a_level_that_its_regulator_explains_is_told_from_its_own(cells):
    expression, m, _ = cells(samples=800)
    expression["G0"] += m
    expression["G1"] += expression["G0"]
    expression["G2"] += expression["G3"] + m
    genes = scan(expression, m, ["G0", "G3", "G4"]).genes().set_index("gene")
    assert (genes.q_level[["G1", "G2"]] < 1e-6).all()
    assert genes.explained["G1"] > 0.8 and genes.q_own["G1"] > 0.01 and genes.explained_by["G1"] == "G0"
    assert genes.explained["G2"] < 0.2 and genes.own["G2"] > 8


def test_with_classes_the_one_that_differs_is_named(cells):
    expression, _, rng = cells(samples=600)
    classes = pd.Series(rng.choice(["basal", "her2", "luminal"], 600), expression.index, name="subtype")
    expression["G0"] -= classes == "her2"
    expression["G2"] += (classes == "basal") * expression["G1"]
    found = scan(expression, classes)
    assert calls(found, "level") == {named("G0"): "lower in her2"}
    assert calls(found, "direct") == {named("G1", "G2"): "higher in basal"}
    two = scan(expression, classes[classes != "luminal"])
    assert calls(two, "level") == {named("G0"): "higher in basal"}


def test_sets_show_their_level_and_coherence_and_near_copies_stand_once(cells):
    expression, m, rng = cells(samples=600, genes=60)
    names = list(expression)
    expression[names[:10]] += 0.15 * m.to_numpy()[:, None]
    expression[names[10:20]] += ((0.6 - 0.3 * m) * rng.normal(size=600)).to_numpy()[:, None]
    expression["G20"] += 3 * m
    sets = {"up": names[:10], "up too": names[:9], "loosens": names[10:20], "one gene": names[20:26]}
    found = (
        scan(expression, m, sets=sets | {"still": names[30:45]})
        .sets()
        .query("source == 'sets'")
        .set_index("set")
    )
    assert list(found.index[found.q_level < 0.01]) == ["up"] and found.alike["up"] == "up too"
    assert list(found.index[found.q_coherence < 0.01]) == ["loosens"] and found.coherence["loosens"] < 0
    assert set(found.coherence_genes["loosens"].split(", ")) <= set(names[10:20])


def test_a_programme_is_found_without_the_modulator(cells):
    expression, m, rng = cells(genes=200)
    members = [f"G{number}" for number in range(50, 62)]
    expression[members] += (rng.normal(size=400) + 0.6 * m).to_numpy()[:, None]
    best = scan(expression, m).sets().iloc[0]
    assert best.source == "programme" and best["size"] == 12 and best.q_level < 1e-4
    assert set(best.level_genes.split(", ")) <= set(members)


def test_only_the_changed_pair_is_called_among_its_neighbours():
    given = [(made_up.one_change(np.random.default_rng(seed)), {"A", "B"}) for seed in range(15)]
    given += [made_up.random_network(np.random.default_rng(seed)) for seed in range(15)]
    right = [
        {call.regulator, call.target} == pair
        for own, pair in given
        for call in trials.direct_calls(scan(**own)).itertuples()
    ]
    assert np.mean(right) >= 0.85 and sum(right) >= 27


@pytest.mark.parametrize("both_ways", [False, True])
def test_each_edge_of_a_changing_hub_is_called_and_no_bystander(cells, both_ways):
    expression, m, rng = cells(samples=300, genes=24)
    regulators, targets = expression.columns[:16], expression.columns[16:]
    expression[regulators] += np.repeat(rng.normal(size=(300, 2)), 8, axis=1)
    expression[targets[:4]] += (m * expression["G0"]).to_numpy()[:, None]
    found = scan(expression, m, *(() if both_ways else (regulators, targets)))
    assert set(calls(found, "direct")) == {named("G0", target) for target in targets[:4]}


def test_regulators_that_cannot_be_told_apart_give_one_call_and_a_group(cells):
    expression, m, _ = cells(samples=500, genes=6)
    expression["G1"], expression["G2"] = (
        expression.G0 + 0.2 * expression.G1,
        expression.G0 + 1.2 * expression.G2,
    )
    expression["G5"] += expression.G0 * m
    (call,) = trials.direct_calls(scan(expression, m, targets=["G5"])).itertuples()
    assert {call.regulator, call.group} == {"G0", "G1"}


def test_the_smallest_change_is_one_that_would_be_found(cells):
    expression, m, _ = cells(genes=40)
    regulators, targets = expression.columns[:20], expression.columns[20:]
    size = scan(expression, m, regulators, targets).verdict()["smallest_change_noise"]
    found = []
    for seed in range(1, 31):
        expression, m, _ = cells(seed, genes=40)
        expression["G20"] += size / 2 * m * expression["G0"]
        found.append("G20" in set(trials.direct_calls(scan(expression, m, regulators, targets)).target))
    assert 0.6 <= np.mean(found) < 1


def test_changes_planted_on_real_expression_are_found(shared):
    made, right, found, planted = sum(trials.planted_edges(shared, seed) for seed in range(8))
    assert right / made >= 0.9
    assert found / planted >= 0.7


@pytest.mark.parametrize("mixed", [False, True])
def test_a_regulator_whose_edges_each_move_a_little_is_found(shared, mixed):
    found, others = sum(trials.planted_regulator(shared, seed, mixed) for seed in range(20))
    assert found >= 16 and others <= 4


def test_a_change_within_real_donors_is_found(shared):
    found, pair = trials.planted_within_donors(shared, 0, 0.5, genes=20)
    assert [{call.regulator, call.target} for call in trials.direct_calls(found).itertuples()] == [pair]


@pytest.mark.parametrize(("knocked_down", "best_published"), [("ADR1", 0.917), ("UME6", 0.449)])
def test_co_expression_matches_the_best_published_method(shared, knocked_down, best_published):
    truth = pd.read_csv(shared / "cohorts/dcanr_sim102/pairs.tsv.gz", sep="\t").query(
        "condition == @knocked_down"
    )
    modulator = cohort(shared, "dcanr_sim102", "samples.tsv")[f"{knocked_down}_knockdown"]
    pairs = scan(cohort(shared, "dcanr_sim102"), modulator).pairs()
    assert (
        average_precision_score(truth.association, trials.sizes(pairs, "coexpression", truth))
        >= best_published
    )
