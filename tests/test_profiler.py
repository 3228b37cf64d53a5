import pickle
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from planted import QUICK
from real_data import cohort

from varinet import InputError, NetworkProfiler, drug_module, load, stages, survival
from varinet.config.model import Criterion
from varinet.model import planning

RNG = np.random.default_rng(0)
LINES = [f"L{i}" for i in range(240)]
M = pd.Series(RNG.uniform(-1, 1, 240), LINES, name="drug")
GENES = pd.DataFrame(RNG.normal(5, [1, 2, 1, 1, 1, 1], (240, 6)), LINES, [*"ABCDST"])
GENES["T"] += 1.5 * (GENES.A - 5) * M
GENES["S"] += 0.5 * GENES.B


@pytest.fixture(scope="module")
def model():
    return NetworkProfiler(progress=False).fit(GENES, M, regulators=[*"ABCD"], targets=[*"ST"])


def weight(network, regulator="A", target="T"):
    return network.weight[(network.regulator == regulator) & (network.target == target)].sum()


def test_finds_the_edge_that_varies_and_the_one_that_does_not(model):
    edges = model.edges().set_index(["regulator", "target"])
    assert edges.index[edges.q_varies < 0.05].tolist() == [("A", "T")]
    assert edges.low["B", "S"] == edges.pooled["B", "S"] == edges.high["B", "S"]
    assert edges.stability["A", "T"] == edges.stability["B", "S"] == 1
    assert [weight(model.network(at=at)) for at in (-0.6, 0.6)] == pytest.approx([-0.9, 0.9], abs=0.25)
    assert weight(model.network("L3"), "B", "S") == pytest.approx(0.5, abs=0.07)


def test_every_view_shows_the_same_numbers(model):
    pd.testing.assert_frame_equal(model.network("l3"), model.network(at=M.L3))
    ((edges, values),) = model.shards()
    assert values == pytest.approx(model.curves(edges))
    assert [len(part) for part, _ in model.shards(size=1)] == edges.target.value_counts(sort=False).tolist()
    strength = model.network("L3").set_index(["regulator", "target"]).strength["A", "T"]
    assert (
        pytest.approx(strength * (GENES.A.L3 - GENES.A.mean()) / GENES.A.std(ddof=0))
        == model.effects("T").A.L3
    )
    listed = model.edges()
    curves, position = model.curves(listed), model.position_
    assert listed.pooled.to_numpy() == pytest.approx(curves.mean(axis=1), abs=1e-6)
    assert listed.high.to_numpy() == pytest.approx(curves[:, position >= 0.9].mean(axis=1), abs=1e-6)


@pytest.mark.parametrize("settings", [{}, {"estimator": "local"}, {"preset": "published", "grid": 12}])
def test_predicts_new_samples_without_their_targets(settings):
    new = GENES.iloc[:179:-1]
    model = NetworkProfiler(**QUICK | settings).fit(GENES.iloc[:180], M, [*"ABCD"], [*"ST"])
    predicted = model.predict(new[[*"DCBA"]], M)
    assert predicted.index.equals(new.index)
    truth = 5 + 1.5 * (new.A - 5) * M[new.index]
    assert ((predicted["T"] - truth) ** 2).mean() < 0.25 * truth.var()
    pd.testing.assert_frame_equal(model.predict(new, M, targets=["T"]), predicted[["T"]])
    assert model.predict(new, M, targets=[]).shape == (len(new), 0)


def test_order_shards_and_threads_change_nothing(monkeypatch):
    whole = NetworkProfiler(subsamples=3, progress=False).fit(GENES, M)
    monkeypatch.setattr(stages, "TARGETS_PER_SHARD", 1)
    monkeypatch.setattr(stages, "THREADS_PAY_FROM", 0)
    split = NetworkProfiler(subsamples=3, cores=2, progress=False).fit(
        GENES.iloc[::-1, ::-1], M.sort_values()
    )
    pd.testing.assert_frame_equal(split.edges(), whole.edges(), rtol=1e-7)
    pd.testing.assert_frame_equal(split.network("L9"), whole.network("L9"), rtol=1e-7)


def test_large_runs_give_stability_to_called_edges_and_to_others_on_request(model, monkeypatch):
    monkeypatch.setattr(planning, "LEADING_TARGETS", 1)
    large = NetworkProfiler(progress=False).fit(
        GENES.assign(U=GENES.C + GENES.D.to_numpy()[::-1] / 9), M, [*"ABCD"], [*"STU"]
    )
    edges = large.edges()
    assert set(edges.target[edges.stability.isna()]) == {"S"}
    assert large.stability(model.edges()) == pytest.approx(model.edges().stability)


@pytest.mark.parametrize("criterion", Criterion.__args__)
@pytest.mark.parametrize("settings", [{"kernel": "adaptive"}, {"bandwidth_by": "criterion", "grid": 4}])
def test_every_criterion_finds_the_flip(criterion, settings):
    model = NetworkProfiler(criterion=criterion, alphas=(0.5, 1), **QUICK | settings).fit(
        GENES, M, targets=["T"]
    )
    assert weight(model.network(at=-1)) < -0.5 < 0.5 < weight(model.network(at=1))


def test_every_kind_of_modulator_finds_the_flip():
    other, hazard = pd.Series(RNG.normal(size=240), LINES, name="other"), np.exp(3 * M)
    thirds = pd.cut(M, 3, labels=["low", "mid", "high"])
    time = RNG.exponential(size=240) / hazard
    for modulator in (
        pd.concat([M, other], axis=1),
        drug_module(pd.concat([M, other / 5 + M], axis=1, keys=["a", "b"])),
        thirds,
        thirds.astype(str),
        pd.concat([M, (other > 0).map({True: "yes", False: "no"})], axis=1),
        survival(time.clip(upper=3).rename("time"), (time < 3).rename("event")),
    ):
        model = NetworkProfiler(subsamples=2, progress=False).fit(GENES, modulator, [*"ABCD"], ["T"])
        edges = model.edges()
        assert edges.regulator[edges.q_varies < 0.05].tolist() == ["A"]
        assert np.corrcoef(model.curves(edges[:1])[0], M[model.samples_])[0, 1] > 0.6
        assert model.verdict_["error_varying"] < model.verdict_["error_intercept"]
        assert weight(model.network(at=tuple(model.modulator_.values.loc["L3"]))) == weight(
            model.network("L3")
        )


def test_a_pooled_network_is_the_same_everywhere():
    model = NetworkProfiler(**QUICK).fit(GENES, None)
    pd.testing.assert_frame_equal(model.network("L1"), model.network())
    assert model.edges().p_varies.isna().all()
    assert (NetworkProfiler(kernel="pooled", **QUICK).fit(GENES, M).tuning_.varying_edges == 0).all()


def test_subtype_and_survival_on_real_cohorts(shared):
    genes, samples = cohort(shared, "tcga_brca"), cohort(shared, "tcga_brca", "samples.tsv")
    by_subtype = NetworkProfiler(**QUICK).fit(genes, samples.subtype, targets=genes.columns[:30])
    assert not by_subtype.network(at="Basal").equals(by_subtype.network(at="LumA"))
    genes, samples = cohort(shared, "nki_breast"), cohort(shared, "nki_breast", "samples.tsv")
    risk = survival(samples["t.dmfs"], samples["e.dmfs"])
    by_risk = NetworkProfiler(**QUICK).fit(genes, risk, {"most_variable": 60}, {"most_variable": 60})
    assert by_risk.verdict_["pairs_tested"] == 60 * 59 // 2
    assert by_risk.position_[samples["e.dmfs"] == 1].mean() > 0.7


@pytest.mark.parametrize("settings", [{}, {"preset": "published"}, {"estimator": "local"}])
def test_the_smallest_data_sets_run(settings):
    model = NetworkProfiler(subsamples=2, progress=False, **settings).fit(GENES.iloc[:10], M)
    assert np.isfinite(model.predict(GENES.iloc[10:15], M)).all(axis=None)


def test_progress_ends_at_its_total_and_a_second_fit_replaces_the_first():
    seen = []
    model = NetworkProfiler(subsamples=2, progress=lambda done, total: seen.append(done / total)).fit(
        GENES, M
    )
    assert seen == sorted(seen) and seen[-1] == 1
    model.effects("T")
    assert model.fit(GENES.iloc[:50], M).effects("T").shape == (50, 6)


def test_one_genes_edges_and_the_order_of_a_network(model):
    edges = model.edges()
    pd.testing.assert_frame_equal(model.edges(target="t"), edges[edges.target == "T"].reset_index(drop=True))
    assert model.edges("B", "S")[["regulator", "target"]].to_numpy().tolist() == [["B", "S"]]
    sizes = NetworkProfiler(**QUICK).fit(GENES, M).network(at=-0.5).strength.abs()
    assert len(sizes) > 2 and sizes.is_monotonic_decreasing


def test_survives_pickling(model):
    pd.testing.assert_frame_equal(pickle.loads(pickle.dumps(model)).network("L1"), model.network("L1"))


def test_mistakes_get_a_message(model):
    for mistake, message in (
        (lambda: NetworkProfiler(kernal="fixed"), "Did you mean 'kernel'"),
        (lambda: model.network("nobody"), "No sample 'nobody'"),
        (lambda: model.network(at=np.nan), "finite number"),
        (lambda: model.network(), "either a sample"),
        (lambda: model.effects("A"), "No target 'A'"),
    ):
        with pytest.raises(InputError, match=message):
            mistake()
    with pytest.raises(AttributeError, match="call fit first"):
        NetworkProfiler().edges()


def test_symbols_and_cell_line_names_stand_for_their_ids(model):
    labels = {"gene_labels": {"A": "SPI1", "B": "twin", "C": "twin"}, "sample_labels": {"L3": "MOLM-13"}}
    named = NetworkProfiler(**QUICK).fit_dataset(replace(model.data_, **labels))
    pd.testing.assert_frame_equal(named.network("molm-13"), named.network("L3"))
    names = ["regulator", "target", "regulator_symbol", "target_symbol"]
    assert named.edges("spi1", "T")[names].to_numpy().tolist() == [["A", "T", "SPI1", "T"]]
    assert named.network("L3").columns.tolist() == [*names, "weight", "strength"]
    assert "regulator_symbol" not in model.edges()
    with pytest.raises(InputError, match="may be B or C"):
        named.edges("twin")


def test_the_called_edges_are_the_first_of_all_edges(model):
    pd.testing.assert_frame_equal(model.edges(q=0.05), model.edges().query("q_varies < 0.05"))


def test_a_change_of_effect_is_split_into_the_regulators_level_and_the_edge():
    rng = np.random.default_rng(1)
    high = pd.Series(np.arange(2000) % 2 == 1)
    genes = pd.DataFrame(rng.normal(size=(2000, 4)), columns=[*"ABST"])
    genes["A"] += 2 * high
    genes["S"] += 0.5 * genes.A
    genes["T"] += np.where(high, 0.9, 0.1) * genes.B
    model = NetworkProfiler(**QUICK).fit(genes, high.map({False: "a", True: "b"}), [*"AB"], [*"ST"])
    pairs = pd.DataFrame({"regulator": [*"AB"], "target": [*"ST"]})
    parts = model.effect_changes(pairs)[["from_level", "from_edge"]].to_numpy()
    assert parts * genes[[*"ST"]].std().to_numpy()[:, None] == pytest.approx(np.diag([1, 0.8]), abs=0.1)
    assert len(model.effect_changes()) == len(model.edges())


def test_the_scan_is_saved_with_the_model(model, tmp_path):
    model.save(tmp_path / "first")
    load(tmp_path / "first").save(tmp_path / "second")
    pairs = load(tmp_path / "second").scan_.pairs()
    pd.testing.assert_frame_equal(pairs, model.scan_.pairs())
    assert pairs.q_direct.min() == pytest.approx(model.edges().q_varies.min())
