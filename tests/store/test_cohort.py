import numpy as np
import pandas as pd
import pytest
from screens import DRUG, tables

from varinet.config.inputs import InputSettings
from varinet.inputs.prepare import prepare_cohort
from varinet.store.cohort import StoredCohort, write_cohort
from varinet.store.dataset import read_dataset, write_dataset


@pytest.mark.parametrize("name", [DRUG, "grade", "pooled"])
def test_a_data_set_is_the_same_from_memory_and_from_the_stored_cohort(tmp_path, name):
    expression, samples = tables()
    expression.iloc[[3, 9, 40], 2] = np.nan
    samples.iloc[:7, 0] = np.nan
    samples = samples.assign(
        grade=["high", "low"] * 40, donor=[f"d{i // 2}" for i in range(80)], age=range(80)
    )
    expression.to_csv(tmp_path / "expression.csv")
    samples.to_csv(tmp_path / "samples.csv")
    grade = {"name": "grade", "classes": ["low", "high"], "ordered": True}
    keys = {"modulators": [DRUG, grade, {"kind": "none"}], "covariates": ["dose"], "unit": "donor"}
    files = {key: tmp_path / f"{key}.csv" for key in ("expression", "samples")}
    cohort = prepare_cohort(InputSettings.parse(files | keys))
    write_cohort(cohort, tmp_path / "cohort")
    stored = StoredCohort(tmp_path / "cohort")
    write_dataset(stored.read().dataset(name), tmp_path / "work/data", stored.matrix)

    def parts(data):
        own = data.modulator.values, data.modulator.sources, data.units.to_frame()
        return data.expression, data.covariates, data.columns, data.notes, *own

    for ours, theirs in zip(
        parts(read_dataset(tmp_path / "work/data")), parts(cohort.dataset(name)), strict=True
    ):
        pd.testing.assert_frame_equal(
            ours, theirs, check_exact=True, check_names=False, check_column_type=False
        )
