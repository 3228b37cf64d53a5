import numpy as np
import pandas as pd
import pytest
from small_inputs import noted

from varinet.config.genes import CleaningSettings
from varinet.errors import InputError
from varinet.inputs.align import align, align_new
from varinet.inputs.frames import as_table
from varinet.inputs.genes import GeneChoice
from varinet.inputs.layout import Layout
from varinet.inputs.matrix import clean_matrix
from varinet.inputs.notes import Notes

RANDOM = np.random.default_rng(0)
NAMES = {"index": [f"S{at:02d}" for at in range(20)], "columns": [f"G{at:04d}" for at in range(1200)]}
LOGGED = pd.DataFrame(np.abs(RANDOM.normal(5, 2, 1200) + RANDOM.normal(size=(20, 1200))), **NAMES)
TPM = 2**LOGGED - 1
COUNTS = pd.DataFrame(RANDOM.poisson(TPM * RANDOM.uniform(10, 50, (20, 1))), **NAMES)


@pytest.mark.parametrize("counts", [COUNTS, COUNTS + 0.25], ids=["whole", "estimated"])
def test_counts_become_log_cpm_from_all_genes(counts):
    genes = list(counts.columns[:5])
    data = align(counts, None, genes, genes)
    np.testing.assert_allclose(
        data.expression, np.log2(counts.div(counts.sum(axis=1), axis=0) * 1e6 + 1)[genes]
    )
    assert noted(data, "applied") == {"cpm"}


@pytest.mark.parametrize("genes", [10, 1200])
def test_unlogged_values_are_logged(genes):
    data = align(TPM.iloc[:, :genes], None)
    np.testing.assert_allclose(data.expression, LOGGED.iloc[:, :genes])
    assert noted(data, "applied") == {"log2"}


def test_real_tpm_is_recognised(shared):
    logged = pd.read_csv(shared / "depmap/ccle_expression.tsv.gz", sep="\t", index_col=0).iloc[:, :46]
    np.testing.assert_allclose(
        align(2**logged - 1, None).expression, align(logged, None).expression, atol=1e-9
    )


@pytest.mark.parametrize(
    "values",
    [LOGGED, LOGGED - 5, LOGGED + 20, (LOGGED - 5) * 100, LOGGED + 100, TPM / TPM.max()],
    ids=["log", "centred", "proteomics", "rescaled", "shifted", "simulated"],
)
def test_other_values_pass_untouched(values):
    values = values.iloc[:, :50]
    np.testing.assert_array_equal(align(values, None).expression, values)


def with_cell(frame, value):
    frame = frame.copy()
    frame.iloc[3, 4] = value
    return frame


@pytest.mark.parametrize(
    ("values", "message"),
    [
        (COUNTS.iloc[:, :50], "raw counts, and 50 genes are too few"),
        (with_cell(LOGGED, 9999), "'G0004' in sample 'S03' is 9999"),
        (with_cell(LOGGED - 5, -999), "'G0004' in sample 'S03' is -999"),
        (TPM - 5, "unlogged intensities, but some are negative"),
        (TPM / 100, "too far out for a log value"),
    ],
)
def test_doubtful_values_are_refused_until_a_transform_is_named(values, message):
    with pytest.raises(InputError, match=message):
        align(values, None)
    data = align(values, None, cleaning={"transform": "none", "min_expressed": 0})
    np.testing.assert_array_equal(data.expression, values)


def test_new_samples_get_the_fitted_transform():
    data = align(COUNTS, None, ["G0001", "G0002"], ["G0003"])
    np.testing.assert_array_equal(align_new(data, COUNTS[:1])[0], data.expression[:1])
    np.testing.assert_array_equal(align_new(data, data.expression)[0], data.expression)
    with pytest.raises(InputError, match="fitted on log values"):
        align_new(align(LOGGED, None), TPM)


def cleaned(values, **cleaning):
    table = as_table(values)
    every = GeneChoice("genes")
    layout, sheet = Layout(0, list(values.index)), values.iloc[:, :0]
    return clean_matrix(table, layout, sheet, every, every, CleaningSettings(**cleaning), Notes())


SHALLOW = pd.DataFrame(RANDOM.poisson(TPM * RANDOM.uniform(0.3, 2, (20, 1))), **NAMES)
SHARED_OUT = SHALLOW * np.where(RANDOM.random(SHALLOW.shape) < 0.4, RANDOM.uniform(0.8, 1, SHALLOW.shape), 1)


@pytest.mark.parametrize(
    "counts",
    [SHALLOW, SHARED_OUT, SHALLOW * RANDOM.uniform(0.9, 1.1, 1200)],
    ids=["whole", "salmon", "tximport"],
)
def test_shallow_counts_are_corrected_for_their_depth(counts):
    totals, found = counts.sum(axis=1), cleaned(counts)
    assert totals.max() < 1e6
    expected = np.log2(counts.div(totals, axis=0) * 1e6 + 1)
    np.testing.assert_allclose(found.values, expected[found.values.columns])
    np.testing.assert_allclose(found.totals, totals)
    np.testing.assert_array_equal(found.detected, (counts > 0).sum(axis=1))


@pytest.mark.parametrize("total", [1e4, 1e6])
def test_values_scaled_to_one_total_are_only_logged(total):
    scaled = SHALLOW.div(SHALLOW.sum(axis=1), axis=0) * total
    found = cleaned(scaled)
    np.testing.assert_allclose(found.values, np.log2(scaled + 1)[found.values.columns])
    assert found.totals is None


def test_a_sample_without_counts_is_left_out():
    counts = COUNTS.copy()
    counts.iloc[3] = 0
    assert noted(align(counts, None), "dropped", "sample") == {"S03"}


def test_estimated_counts_of_few_genes_are_asked_about():
    with pytest.raises(InputError, match="estimated counts, and 50 genes are too few"):
        align(SHARED_OUT.iloc[:, :50], None)


@pytest.mark.parametrize(
    "values", [TPM / TPM.max(axis=None) * 25, TPM / TPM.median()], ids=["small units", "fold changes"]
)
def test_unlogged_values_under_30_are_asked_about(values):
    values = values.loc[:, values.max() < 30].iloc[:, :100]
    with pytest.raises(InputError, match="skewed like unlogged values"):
        align(values, None)
    found = cleaned(values, transform="log2", min_expressed=0)
    np.testing.assert_allclose(found.values, np.log2(values + 1))


@pytest.mark.parametrize("log", [np.log1p, lambda x: np.log2(x + 1)])
@pytest.mark.parametrize("normalised", [False, True])
def test_sparse_single_cell_logs_run_unasked(log, normalised):
    random = np.random.default_rng(1)
    counts = pd.DataFrame(random.poisson(random.lognormal(-2, 2, 1100) * random.lognormal(0, 0.5, (200, 1))))
    values = log(counts.div(counts.sum(axis=1), axis=0) * 1e4 if normalised else counts)
    data = align(values, None, targets={"most_variable": 5}, regulators={"most_variable": 5})
    np.testing.assert_array_equal(
        data.expression, values.rename(index=str, columns=str).loc[data.samples, data.targets]
    )


@pytest.mark.parametrize("digits", [0, 1])
def test_a_floor_for_negative_intensities_holds_for_new_samples_too(digits):
    values = (TPM * 10 + np.random.default_rng(2).normal(0, 40, TPM.shape)).round(digits).iloc[:, :50]
    for cleaning in ({}, {"transform": "log2"}):
        with pytest.raises(InputError, match=r"negative.*`cleaning: \{floor: 1\}`"):
            align(values, None, cleaning=cleaning)
    data = align(values, None, cleaning={"floor": 1, "min_expressed": 0})
    np.testing.assert_allclose(data.expression, np.log2(values.clip(lower=1) + 1))
    np.testing.assert_array_equal(align_new(data, values)[0], data.expression)


@pytest.mark.parametrize(
    "name",
    ["beeline_gsd", "dcanr_sim102", "dream4_net2", "metabric", "nki_breast", "scode_mesc", "tcga_brca"],
)
def test_real_logs_and_simulations_run_unasked(shared, name):
    values = pd.read_csv(shared / "cohorts" / name / "expression.tsv.gz", sep="\t", index_col=0)
    assert "transform" not in set(align(values.dropna(axis=1), None).notes["kind"])
