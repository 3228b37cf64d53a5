import json
import pickle
import shutil
from dataclasses import replace
from pathlib import Path

import fastparquet
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from varinet import InputError, NetworkProfiler, load, stages
from varinet.errors import DamagedError
from varinet.networks import reading
from varinet.scanning.gene_sets import choose_sets
from varinet.scanning.run import scan_dataset
from varinet.store import curves, dataset, matrix, result
from varinet.store.files import write_wide
from varinet.store.shards import read_shard, write_shard
from varinet.text import read_result

RELEASED = Path(__file__).parent / "released"


@pytest.fixture(scope="module")
def model():
    rng = np.random.default_rng(0)
    genes = pd.DataFrame(
        rng.normal(size=(90, 5)), [f"{i:03}" for i in range(90)], ["NA", "=B", "c d", "E/F", "T"]
    )
    samples = pd.DataFrame(
        {"m": rng.uniform(-1, 1, 90), "grade": pd.Categorical([*"ba"] * 45, [*"ba"], True)}, genes.index
    )
    genes["T"] += 2 * genes["NA"] * samples.m + genes["=B"]
    lineage = pd.Series([*"xyz"] * 30, genes.index, name="lineage")
    return NetworkProfiler(subsamples=2, progress=False).fit(genes, samples, covariates=lineage)


def assert_same(one, other):
    pd.testing.assert_frame_equal(one.edges(), other.edges())
    pd.testing.assert_frame_equal(one.network("007"), other.network("007"))
    pd.testing.assert_frame_equal(one.tuning_, other.tuning_)
    new = one.data_.expression, one.modulator_.values, one.data_.covariates
    pd.testing.assert_frame_equal(one.predict(*new), other.predict(*new))
    assert one.plan_ == other.plan_


def test_a_saved_model_is_the_same_model(model, tmp_path, monkeypatch):
    monkeypatch.setattr(curves, "ROWS_PER_GROUP", 1)
    monkeypatch.setattr(matrix, "GENES_PER_GROUP", 2)
    model.save(tmp_path / "a b")
    load(tmp_path / "a b").save(tmp_path / "a b")
    assert_same(model, load(tmp_path / "a b"))


def test_a_large_store_is_read_in_parts_and_outlives_its_files(model, tmp_path, monkeypatch):
    network = model.network("007")
    monkeypatch.setattr(result, "READ_WHOLE", 0)
    monkeypatch.setattr(reading, "PIECE", 2)
    model.save(tmp_path / "a")
    load(tmp_path / "a").save(tmp_path / "a")
    assert_same(model, load(tmp_path / "a"))
    assert_same(model, pickle.loads(pickle.dumps(load(tmp_path / "a"))))
    opened = load(tmp_path / "a")
    pd.testing.assert_frame_equal(opened.network("007"), network)
    shutil.rmtree(tmp_path / "a")
    pd.testing.assert_frame_equal(opened.edges(), model.edges())


@given(st.lists(st.tuples(st.sampled_from([0, -0.0, 1e-9, 0.5, -0.5, -3, 7]), st.integers(0, 3))))
@settings(derandomize=True, deadline=None)
def test_the_quick_order_is_a_stable_sort(rows):
    values, within = np.array(rows).reshape(-1, 2).T
    np.testing.assert_equal(reading.largest_first(values), np.argsort(-abs(values), kind="stable"))
    np.testing.assert_equal(reading.largest_first(values, within), np.lexsort((-abs(values), within)))


def test_stages_through_files_give_the_same_model(model, tmp_path):
    def through_file(shard):
        write_shard(shard, tmp_path / "shard")
        return read_shard(tmp_path / "shard")

    dataset.write_dataset(model.data_, tmp_path / "data")
    plan, parts = through_file(stages.tune_dataset(model.data_, model.settings)), []
    for targets in (slice(0, 1), slice(1, 5)):
        part = dataset.read_dataset(tmp_path / "data", targets)
        tuned = through_file(stages.tune_targets(part, plan))
        parts.append(
            (tuned, [through_file(stages.fit_points(part, plan, tuned, s)) for s in (slice(1), slice(1, 90))])
        )
    scanned = scan_dataset(model.data_, choose_sets(model.data_))
    stages.gather(model.data_, plan, parts, scanned, tmp_path / "store")
    pd.testing.assert_frame_equal(load(tmp_path / "store").edges(), model.edges())

    for wrong in (parts[:1], parts[::-1], [(tuned, fitted[:1]) for tuned, fitted in parts]):
        with pytest.raises(DamagedError):
            stages.gather(model.data_, plan, wrong, scanned, tmp_path / "store")
        with pytest.raises(DamagedError):
            load(tmp_path / "store")


@pytest.fixture
def data(model):
    data, samples = model.data_, model.samples_
    return replace(
        data,
        units=pd.Series(pd.Categorical([f"{i // 2:02}" for i in range(90)]), samples, name="donor: id"),
        columns=pd.DataFrame({"age": [np.nan, *range(89)], "sex": pd.Categorical(["f", None] * 45)}, samples),
        gene_labels={"NA": "TP53"},
        sample_labels={"007": "HeLa"},
    )


def assert_same_data(one, other):
    for part in ("expression", "covariates", "columns"):
        pd.testing.assert_frame_equal(getattr(one, part), getattr(other, part), check_names=False)
    pd.testing.assert_series_equal(one.units, other.units, check_index=False)
    assert (one.gene_labels, one.sample_labels) == (other.gene_labels, other.sample_labels)


def test_units_columns_and_labels_are_kept(data, tmp_path):
    dataset.write_dataset(data, tmp_path)
    assert_same_data(dataset.read_dataset(tmp_path), data)


def test_a_data_set_in_a_run_holds_only_what_differs_from_the_cohort(data, tmp_path):
    shared = matrix.SharedMatrix.write(data.expression, data.regulators, tmp_path / "run/cohort")
    some = data.subset(data.samples[5::2])
    some.expression.loc["007", "T"] += 1
    dataset.write_dataset(some, tmp_path / "run/store/a", shared)
    assert pd.read_parquet(tmp_path / "run/store/a/expression.parquet")["gene"].tolist() == ["T"]
    run = (tmp_path / "run").rename(tmp_path / "moved")
    assert_same_data(dataset.read_dataset(run / "store/a"), some)
    with pytest.raises(DamagedError, match=r"\.save\(folder\)"):
        dataset.read_dataset(shutil.copytree(run / "store/a", tmp_path / "alone"))
    flip(run / "cohort" / shared.file, 0.5)
    with pytest.raises(DamagedError, match="has changed"):
        dataset.read_dataset(run / "store/a")


def test_another_parquet_reader_finds_the_same_values(model, data, tmp_path):
    model.save(tmp_path / "model")
    dataset.write_dataset(data, tmp_path / "data")
    files = list(tmp_path.glob("*/*.parquet"))
    assert len(files) > 8
    for path in files:
        with path.open("rb") as file:
            theirs, ours = fastparquet.ParquetFile(file).to_pandas(), pd.read_parquet(path)
        assert list(theirs) == list(ours)
        for name in ours:
            np.testing.assert_equal(*(frame[name].dropna().tolist() for frame in (theirs, ours)))


@pytest.mark.parametrize("columns", [["007", "b"], ["a", "target"], []])
@pytest.mark.parametrize("rows", [0, 3])
def test_a_wide_table_reads_as_pandas_own_file_does(tmp_path, columns, rows):
    index = pd.MultiIndex.from_arrays([[*"xxy"], [*"pqp"]], names=["target", "regulator"])
    values = np.arange(3 * len(columns), dtype=np.float32).reshape(3, -1)
    frame = pd.DataFrame(values, index, pd.Index(columns, dtype="str", name="feature"))[:rows]
    frame.attrs = {"units": "strength"}
    write_wide(frame, tmp_path / "ours")
    frame.to_parquet(tmp_path / "theirs")
    ours = pd.read_parquet(tmp_path / "ours")
    pd.testing.assert_frame_equal(ours, pd.read_parquet(tmp_path / "theirs"))
    assert ours.attrs == frame.attrs
    with (tmp_path / "ours").open("rb") as file:
        other = fastparquet.ParquetFile(file).to_pandas()
    assert (other.index.tolist(), other.to_numpy().tolist()) == (
        index[:rows].tolist(),
        values[:rows].tolist(),
    )


def flip(path, share):
    content = bytearray(path.read_bytes())
    content[int(share * len(content))] ^= 1
    path.write_bytes(content)


@pytest.mark.parametrize(
    "damage", [lambda path: flip(path, 0.5), lambda path: path.write_bytes(b""), Path.unlink]
)
def test_damage_to_any_file_is_noticed(model, tmp_path, damage):
    model.save(tmp_path / "whole")
    for file in (tmp_path / "whole").iterdir():
        copy = shutil.copytree(tmp_path / "whole", tmp_path / file.name)
        damage(copy / file.name)
        with pytest.raises(InputError):
            load(copy).effects("T")
    write_shard(model.plan_, tmp_path / "plan")
    damage(tmp_path / "plan")
    with pytest.raises(DamagedError):
        read_shard(tmp_path / "plan")


def test_saving_never_replaces_the_users_files(model, tmp_path):
    (tmp_path / "manifest.json").write_text("mine")
    with pytest.raises(InputError, match="not a saved model"):
        model.save(tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_a_newer_format_is_refused(model, tmp_path):
    model.save(tmp_path)
    manifest = tmp_path / "manifest.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"format": 99}))
    with pytest.raises(InputError, match="Upgrade varinet"):
        load(tmp_path)


@pytest.mark.parametrize("version", ["1", "2"])
def test_stores_of_every_released_format_open_whole(version):
    """Each folder holds a store, and the tables that the release which wrote it read from it."""
    model, folder = load(RELEASED / version / "store"), RELEASED / version
    predicted = model.predict(model.data_.expression, model.modulator_.values, model.data_.covariates)
    tables = {
        "edges": model.edges(),
        "network": model.network("007"),
        "predicted": predicted.reset_index(drop=True),
    }
    for name, table in tables.items():
        pd.testing.assert_frame_equal(
            table, read_result(folder / f"{name}.tsv"), check_dtype=False, check_names=False
        )
