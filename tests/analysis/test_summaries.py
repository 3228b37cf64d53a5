from dataclasses import replace

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from known_networks import KnownNetworks, random_curves

from varinet import InputError
from varinet.analysis.summaries import (
    consensus,
    hubs,
    median_networks,
    modulator_groups,
    regulator_change,
    strongest_edges,
    write_graphml,
)
from varinet.analysis.summaries.files import read_medians, write_consensus, write_model_summary
from varinet.config.summaries import SummarySettings
from varinet.text import read_result

PUBLISHED = SummarySettings(preset="published")
quick = settings(derandomize=True, max_examples=15, deadline=None)


def networks(**groups):
    """From {"ab": 1.0} for the edge a -> b."""
    frame = pd.DataFrame(
        {name: {tuple(edge): v for edge, v in edges.items()} for name, edges in groups.items()}
    )
    return frame.fillna(0.0).rename_axis(["regulator", "target"])


def places(model, **options):
    groups = modulator_groups(model, SummarySettings(**options))
    return {name: list(model.samples_.get_indexer(samples)) for name, samples in groups.items()}


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ([8, 7, 6, 5, 4, 3, 2, 1], {"low": [6, 7], "high": [0, 1]}),
        ([1, 2, 3, 4, 9, 9, 9, 9], {"low": [0, 1], "high": [4, 5, 6, 7]}),
        ([1, 9, 9, 9, 9, 9, 9, 9], {"low": [0], "high": [1, 2, 3, 4, 5, 6, 7]}),
        ([0, 0, 0, 0, 0, 0, 0, 1], {"low": [0, 1, 2, 3, 4, 5, 6], "high": [7]}),
        (pd.Categorical(list("bbaaccaa"), list("cbaz")), {"c": [4, 5], "b": [0, 1], "a": [2, 3, 6, 7]}),
    ],
)
def test_groups_follow_the_modulator(values, expected):
    found = places(KnownNetworks(np.ones((1, 1, 8)), modulator={"m": values}))
    assert list(found.items()) == list(expected.items())


def test_the_two_halves_share_no_sample():
    found = places(KnownNetworks(np.ones((1, 1, 5))), tail=0.5)
    assert found == {"low": [0, 1], "high": [3, 4]}


def test_groups_of_a_pooled_model_a_covariate_or_a_list():
    model = KnownNetworks(np.ones((1, 1, 4)), modulator={})
    notes = pd.DataFrame([["sample", "906826", "dropped", "no modulator"]], columns=model.data_.notes.columns)
    model.data_ = replace(model.data_, notes=notes)
    assert places(model) == {"all": [0, 1, 2, 3]}
    assert places(model, groups="batch") == {"0": [0, 2], "1": [1, 3]}
    assert places(model, groups={"mine": ["s003", "s001", "s001", 906826]}) == {"mine": [1, 3]}
    for groups, message in [
        ("tissue", "batch"),
        ({"a": ["s9"]}, "unknown samples"),
        ({"a": []}, "no fitted"),
    ]:
        with pytest.raises(InputError, match=message):
            places(model, groups=groups)


@quick
@given(st.integers(0, 10_000), st.integers(1, 7))
def test_medians_and_changes_match_the_full_array(seed, shard):
    model = KnownNetworks(random_curves(seed), shard=shard)
    everything = pd.MultiIndex.from_product([model.regulators_, model.targets_])
    found = median_networks(model)
    assert found.any(axis=1).all()
    for group, samples in {"low": slice(6), "high": slice(18, 24)}.items():
        expected = np.median(model.dense[:, :, samples], axis=2).ravel()
        np.testing.assert_allclose(found[group].reindex(everything, fill_value=0), expected)
    pd.testing.assert_frame_equal(median_networks(model, settings=PUBLISHED), 2 * found)

    ranges = np.ptp(model.dense, axis=2)
    change = regulator_change(model)
    assert change["change"].is_monotonic_decreasing
    change = change.set_index("regulator").loc[model.regulators_]
    np.testing.assert_allclose(change["change"], ranges.sum(axis=1), rtol=1e-6)
    assert list(change["targets"]) == list((ranges > 0).sum(axis=1))
    assert list(change["top_target"]) == [model.targets_[row.argmax()] if row.any() else "" for row in ranges]


def test_groups_as_labels():
    model = KnownNetworks(np.arange(4.0).reshape(1, 1, 4))
    labels = pd.Series({"s003": "x", "s000": "y", "s002": "x", "s001": None, "elsewhere": "z"})
    assert median_networks(model, labels).iloc[0].to_dict() == {"x": 2.5, "y": 0}


def test_published_change_is_the_range_of_weights_at_ten_samples():
    curves = np.zeros((2, 1, 19))
    curves[0, 0, 2], curves[1, 0, 3] = 1, 5  # the ten are every second sample
    model = KnownNetworks(curves, q={("r000", "t000"): 0.01, ("r001", "t000"): 0.2})
    assert regulator_change(model, PUBLISHED)[["change", "significant"]].to_numpy().tolist() == [
        [2, 1],
        [0, 0],
    ]
    assert list(regulator_change(model)["change"]) == [1, 0]
    everything = SummarySettings(supported_only=False)
    assert list(regulator_change(model, everything, samples=["s003", "s004"])["change"]) == [5, 0]


def test_a_significant_edge_that_the_fit_holds_constant_still_counts_as_change():
    curves = np.ones((2, 2, 8))
    curves[0, 0, 0] = 3
    model = KnownNetworks(curves, q={("r000", "t000"): 0.01, ("r001", "t001"): 0.01, ("r001", "t000"): 0.5})
    assert regulator_change(model).to_numpy().tolist() == [
        ["r000", 2, 1, 1, "t000"],
        ["r001", 0.75, 1, 1, "t001"],
    ]


def test_consensus_keeps_what_every_drug_has():
    one = networks(low={"ab": 1, "ac": 2, "bc": 1, "cd": 1}, high={"ab": 1})
    other = networks(low={"ab": 3, "ac": -1, "cd": 0}, high={"ab": 0, "cd": 2})
    assert consensus([one, other]).to_dict() == {"low": {("a", "b"): 2}, "high": {("a", "b"): 0}}
    assert consensus([one, other], PUBLISHED)["low"].to_dict() == {("a", "b"): 2, ("a", "c"): 0.5}
    with pytest.raises(InputError, match="in common"):
        consensus([one, networks(basal={"ab": 1})])


@pytest.mark.parametrize(
    ("edges", "options", "count"),
    [
        (100, {}, 20),
        (10, {}, 10),
        (100, {"preset": "published"}, 5),
        (100, {"strongest": 0.5, "at_most": 30}, 30),
    ],
)
def test_strongest_edges(edges, options, count):
    frame = networks(g={("a", f"t{i}"): i * (-1) ** i for i in range(edges + 1)})
    found = strongest_edges(frame, SummarySettings(**options))
    assert list(found["median"].abs()) == list(range(edges, edges - count, -1))


def test_hubs_by_total_or_by_degree_among_the_strongest():
    frame = networks(g={"ab": 1, "ac": -1, "da": 1, "ef": -9, "fb": 0.1, "fc": 0.1, "fd": 0.1})
    by_total = hubs(frame).set_index("gene")
    assert list(by_total.index[:3]) == ["f", "e", "a"]
    assert by_total.loc["a", ["rank", "total", "degree", "targets", "regulators"]].tolist() == [3, 3, 3, 2, 1]
    by_degree = hubs(frame, SummarySettings(preset="published", strongest=0.5))
    assert by_degree["gene"][0] == "a" and list(by_degree["rank"]) == [1, 2, 2, 2, 2, 2]


def test_graphml_keeps_odd_names_as_text(tmp_path):
    names = ["007", "1e5", "NA", '<a b="c">&', "=SUM(A1)", "β\nx", "bell\x07"]
    frame = networks(**{"a&b": {(name, "true"): -1.0 - i for i, name in enumerate(names)}})
    write_graphml(frame, tmp_path / "n.graphml")
    graph = nx.read_graphml(tmp_path / "n.graphml")
    assert {name for _, name in graph.nodes(data="name")} == {*names[:-1], "bell\\x07", "true"}
    assert graph.edges["007", "true"] == {"sign": -1, "median_a&b": -1.0}
    write_graphml(frame, tmp_path / "n.graphml", SummarySettings(graphml_edges=1))
    assert list(nx.read_graphml(tmp_path / "n.graphml").edges) == [("bell\\x07", "true")]


@pytest.mark.parametrize("density", [0, 0.6])
def test_files_of_two_drugs_and_a_class_modulator(tmp_path, density):
    names = ["007", "NA", "=x", "r3", "r4", "r5"], [f"{i}" for i in range(7)]
    curves = random_curves(1, density=density)
    models = {
        "a": KnownNetworks(curves, names=names),
        "b": KnownNetworks(3 * curves[:, :6], names=(names[0], names[1][:6])),
        "classes": KnownNetworks(curves, names=names, modulator={"m": pd.Categorical(["x", "target"] * 12)}),
    }
    for name, model in models.items():
        write_model_summary(model, tmp_path / name, SummarySettings())
    write_consensus([tmp_path / name for name in models], tmp_path, SummarySettings())
    expected = 2 * median_networks(models["a"]).query("target != '6'")
    found = read_medians(tmp_path / "medians.tsv")
    assert list(found.index) == list(expected.index)
    np.testing.assert_allclose(found, expected, rtol=1e-6)
    assert set(read_result(tmp_path / "gene_lists.tsv")["gene"]) == {*names[0], *names[1][:6]}
    assert nx.read_graphml(tmp_path / "network.graphml").number_of_edges() == len(expected)
