"""AnnData in files and in memory: layers, old layouts, and sparse values."""

import tracemalloc

import anndata
import h5py
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from small_inputs import GENES, IDS, assert_is_study, from_files, study

from varinet.errors import InputError
from varinet.inputs.align import align, align_new

EXPRESSION, SAMPLES = study()


def annotated(values, genes=GENES, samples=IDS, **var):
    # anndata cannot write the Arrow strings that pandas makes by default.
    obs, genes = (pd.DataFrame(index=pd.Index(names, dtype=object)) for names in (samples, genes))
    for name, cells in var.items():
        genes[name] = pd.Series(cells, genes.index, dtype=object)
    if samples is IDS:
        obs["ic50"] = SAMPLES["ic50"].to_numpy()
    return anndata.AnnData(values, obs, genes)


@pytest.fixture
def layered():
    data = annotated(sparse.csr_matrix(EXPRESSION))
    data.raw = data
    data = data[:, :3].copy()
    data.layers["logs"] = data.X.copy()
    data.X = -data.X
    return data


@pytest.mark.parametrize(("layer", "genes", "sign"), [(None, 3, -1), ("logs", 3, 1), ("raw", 5, 1)])
def test_a_layer_or_raw(tmp_path, layered, layer, genes, sign):
    path, cleaning = tmp_path / "x.h5ad", {"layer": layer}
    layered.write_h5ad(path)
    backed = anndata.read_h5ad(path, backed="r")
    for data in (
        from_files(tmp_path, path, path, cleaning=cleaning),
        align(layered, "ic50", cleaning=cleaning),
        align(backed, backed.obs["ic50"], cleaning=cleaning),
    ):
        pd.testing.assert_frame_equal(data.expression, sign * EXPRESSION.iloc[:, :genes])
        assert data.modulator.values["ic50"].tolist() == SAMPLES["ic50"].tolist()
    new = align_new(data, layered[::-1], "ic50")[0]
    assert list(new.index) == IDS[::-1]
    np.testing.assert_array_equal(new, data.expression[::-1])


def test_a_layer_that_is_not_there(tmp_path, layered):
    with pytest.raises(InputError, match=r"no matrix 'counts'.*'X', 'raw', 'logs'"):
        align(layered, None, cleaning={"layer": "counts"})
    with pytest.raises(InputError, match="only an AnnData has layers"):
        from_files(tmp_path, cleaning={"layer": "counts"})


def test_symbols_in_var(tmp_path):
    path, ids = tmp_path / "x.h5ad", [f"ENSMUSG{at:011d}" for at in range(5)]
    annotated(EXPRESSION.to_numpy(), list("01234"), kind=["RNA"] * 5, gene_symbols=GENES).write_h5ad(path)
    assert_is_study(from_files(tmp_path, path, path))
    symbols = ["Spi1", "Gata1", "Klf1", "Mpo", "Elane"]
    annotated(EXPRESSION.to_numpy(), ids, feature_name=symbols).write_h5ad(path)
    (tmp_path / "genes.txt").write_text("Gata1\nSpi1\n")
    data = from_files(tmp_path, path, path, regulators=tmp_path / "genes.txt")
    assert list(data.regulators) == ids[:2]
    assert data.gene_labels == dict(zip(ids, symbols, strict=True))


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("is_sparse", [False, True])
def test_files_from_before_anndata_07(tmp_path, is_sparse):
    path, classes = tmp_path / "old.h5ad", SAMPLES["lineage"].astype("category").cat
    with h5py.File(path, "w") as file:
        file["obs"] = np.rec.fromarrays(
            [np.array(IDS, "S"), SAMPLES["ic50"], classes.codes], names=["index", "ic50", "lineage"]
        )
        file["uns/lineage_categories"] = np.array(classes.categories.tolist(), "S")
        for prefix in ("", "raw."):
            file[f"{prefix}var"] = np.rec.fromarrays([np.array(GENES, "S")], names=["index"])
            if is_sparse:
                group, stored = file.create_group(f"{prefix}X"), sparse.csr_matrix(EXPRESSION)
                group.attrs.update(h5sparse_format="csr", h5sparse_shape=stored.shape)
                group.update({name: getattr(stored, name) for name in ("data", "indices", "indptr")})
            else:
                file[f"{prefix}X"] = EXPRESSION.to_numpy()
    for layer in (None, "raw"):
        data = from_files(tmp_path, path, path, covariates="lineage", cleaning={"layer": layer})
        assert_is_study(data)
        assert data.covariates["lineage"].tolist() == SAMPLES["lineage"].tolist()


@pytest.mark.filterwarnings("ignore:.*names are not unique")
@settings(derandomize=True, deadline=None, max_examples=20)
@given(st.integers(0, 999), st.sampled_from(["counts", "logs", "gaps"]), st.sampled_from(["csr", "csc"]))
def test_sparse_values_give_what_a_frame_gives(seed, kind, form):
    random = np.random.default_rng(seed)
    values = random.poisson(random.lognormal(-1, 2, 1100) * random.uniform(0.5, 2, (30, 1))).astype("f4")
    values[7] = 0
    if kind != "counts":
        values = np.log1p(values)
    if kind == "gaps":
        values[random.random(values.shape) < 0.02] = np.nan
    samples, genes = ([f"{at}x" for at in random.integers(0, 3 * n, n)] for n in values.shape)
    choices = {"most_variable": 9}, {"genes": genes[:40], "most_variable": 12}
    dense = align(pd.DataFrame(values, samples, genes), None, *choices)
    given = annotated(sparse.coo_matrix(values).asformat(form), genes, samples)
    found = align(given, None, *choices)
    pd.testing.assert_frame_equal(found.expression, dense.expression)
    pd.testing.assert_frame_equal(found.covariates, dense.covariates)
    pd.testing.assert_frame_equal(found.notes, dense.notes)
    np.testing.assert_array_equal(given.X.toarray(), values)


def test_sparse_values_stay_sparse_past_the_limit_on_cells():
    cells, genes, random = 10_000, 30_000, np.random.default_rng(0)
    columns = np.hstack([np.tile(np.arange(20), (cells, 1)), random.integers(20, genes, (cells, 30))])
    counts = random.poisson(3, columns.size).astype("f4")
    stored = sparse.csr_matrix((counts, columns.ravel(), np.arange(cells + 1) * 50), (cells, genes))
    names = [f"G{at:05d}" for at in range(genes)]
    given = annotated(stored, names, [f"C{at:05d}" for at in range(cells)])
    tracemalloc.start()
    try:
        data = align(given, None, names[:20], names[:20])
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 150e6  # in full, the matrix takes 2,400 MB
    totals = counts.reshape(cells, 50).sum(axis=1, keepdims=True, dtype=float)
    np.testing.assert_allclose(data.expression, np.log2(stored[:, :20].toarray() / totals * 1e6 + 1))
