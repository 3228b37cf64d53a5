import numpy as np
import pandas as pd
import pytest
from small_inputs import noted

from varinet.errors import InputError
from varinet.inputs.align import align, align_new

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
