"""Matching files to one another, on made-up and on real data."""

import numpy as np
import pandas as pd
import pytest
from small_inputs import GENES, IDS, assert_is_study, from_files, noted, study

from varinet.config.inputs import InputSettings
from varinet.errors import InputError
from varinet.inputs.align import align
from varinet.inputs.prepare import prepare, sample_column

EXPRESSION, SAMPLES = study()


def test_files_and_python_agree(tmp_path):
    expression = EXPRESSION.copy()
    expression.iloc[2, 1] = np.nan
    read = from_files(tmp_path, expression.T, covariates="lineage", targets={"most_variable": 3})
    given = align(expression, SAMPLES["ic50"], None, {"most_variable": 3}, SAMPLES[["lineage"]])
    pd.testing.assert_frame_equal(read.expression, given.expression, check_exact=True)
    pd.testing.assert_frame_equal(read.covariates, given.covariates)
    assert read.targets.equals(given.targets)
    assert not read.notes.map(lambda cell: str(tmp_path) in cell).any(axis=None)


def test_ids_and_columns_match_in_other_spellings(tmp_path):
    samples = SAMPLES.rename(index=lambda name: "X007" if name == "007" else name.lower().replace("-", "."))
    data = from_files(tmp_path, samples=samples.rename(columns={"ic50": " IC50"}))
    assert_is_study(data)
    assert noted(data, "matched") == {"samples.csv"}


def test_columns_come_from_several_tables_with_the_id_anywhere(tmp_path):
    SAMPLES[["ic50"]].to_csv(tmp_path / "a.csv")
    SAMPLES.reset_index()[["lineage", "sample"]][::-1].to_csv(tmp_path / "b.csv", index=False)
    data = from_files(tmp_path, samples=[tmp_path / "a.csv", tmp_path / "b.csv"], covariates="lineage")
    assert_is_study(data)
    assert list(data.covariates["lineage"]) == list(SAMPLES["lineage"])


def test_one_file_can_hold_everything(tmp_path):
    EXPRESSION.join(SAMPLES).assign(age=range(40, 64)).to_csv(tmp_path / "all.csv")
    path = tmp_path / "all.csv"
    assert_is_study(from_files(tmp_path, path, path, modulators=["ic50", "age"]))


def test_row_numbers_never_pair_tables_whose_ids_differ(tmp_path):
    samples = SAMPLES.rename(index=lambda name: f"P{name}").reset_index()
    with pytest.raises(
        InputError, match=r"samples\.csv and .*expression\.csv have no samples in common"
    ) as error:
        from_files(tmp_path, EXPRESSION.reset_index(), samples)
    assert "'P007'" in str(error.value)
    assert "'ACH-000001'" in str(error.value)


def test_numeric_ids_beside_row_numbers(tmp_path):
    ids = pd.Index(range(905900, 905924), name="COSMIC_ID")
    samples = SAMPLES.set_axis(ids.astype(float))[::-1].reset_index()
    data = from_files(tmp_path, EXPRESSION.set_axis(ids).reset_index(), samples)
    assert list(data.expression.columns) == GENES
    assert list(data.modulator.values["ic50"]) == list(SAMPLES["ic50"])


def test_sample_names_that_resemble_headings_are_samples(tmp_path):
    ids = [f"Patient{at}_organoid" for at in range(24)]
    data = from_files(tmp_path, EXPRESSION.set_axis(ids).T, SAMPLES.set_axis(ids))
    assert set(data.samples) == set(ids)


def test_sample_id_overrides_the_best_match(tmp_path):
    samples = SAMPLES.assign(partner=IDS[::-1])
    assert_is_study(from_files(tmp_path, samples=samples))
    data = from_files(tmp_path, samples=samples, sample_id="partner")
    assert list(data.modulator.values["ic50"]) == list(SAMPLES["ic50"])[::-1]


def test_an_orientation_that_nothing_shows_must_be_given(tmp_path):
    square = pd.DataFrame(np.random.default_rng(0).normal(size=(24, 24)), IDS, IDS)
    with pytest.raises(InputError, match="genes_in"):
        from_files(tmp_path, square)
    np.testing.assert_array_equal(from_files(tmp_path, square, genes_in="rows").expression, square.T)


@pytest.mark.parametrize("frame", [EXPRESSION, EXPRESSION.T.rename_axis("Gene")])
def test_a_pooled_fit_needs_no_sample_table(tmp_path, frame):
    data = from_files(tmp_path, frame, samples=[], modulators={"kind": "none"})
    pd.testing.assert_frame_equal(data.expression, EXPRESSION)
    assert data.modulator.values.shape == (24, 0)


def test_samples_without_a_partner_or_a_value_are_listed(tmp_path):
    samples = SAMPLES.astype(object).drop("007")
    samples.loc["ACH-000001", "ic50"] = "#N/A"
    samples.loc["extra"] = [1.0, "Lung"]
    again = pd.DataFrame({"ic50": [9.0, SAMPLES["ic50"].iloc[3]]}, ["ACH-000002", "ACH-000003"])
    data = from_files(tmp_path, samples=pd.concat([samples, again]))
    assert noted(data, "dropped", "sample") == {"007", "ACH-000001", "ACH-000002", "extra"}
    assert noted(data, "merged") == {"ACH-000003"}
    assert list(data.samples) == IDS[3:]


def changed(frame, row, column, value):
    frame = frame.astype(object)
    frame.iloc[row, column] = value
    return frame


@pytest.mark.parametrize(
    ("given", "message"),
    [
        (
            {"expression": changed(EXPRESSION, 1, 1, "low")},
            "expression.csv: gene 'MYC' in sample 'ACH-000001' is 'low'",
        ),
        ({"expression": changed(EXPRESSION, 1, 1, "4.2x").T}, "expression.csv: gene 'MYC' .* text among"),
        (
            {"expression": changed(EXPRESSION, 1, 1, "-Inf")},
            "expression.csv: gene 'MYC' .* an infinite value",
        ),
        ({"expression": EXPRESSION.T.to_csv(index=False)}, "expression.csv: no column holds"),
        (
            {"samples": changed(SAMPLES, 2, 0, "high")},
            "samples.csv: column 'ic50' is 'high' for sample 'ACH-000002'",
        ),
        ({"samples": changed(SAMPLES, 2, 0, "inf")}, "samples.csv: .* an infinite value"),
        ({"samples": SAMPLES.assign(ic50=1)}, "samples.csv: the modulator 'ic50' is constant"),
        ({"samples": SAMPLES.assign(ic50=np.nan)}, "Too few samples: 0 .*samples.csv"),
        ({"samples": SAMPLES[:9]}, "Too few samples: 9 .*samples.csv"),
        ({"samples": SAMPLES.set_axis(IDS[:3] + [f"P{at}" for at in range(21)])}, "only 3 samples in common"),
        ({"samples": pd.concat([SAMPLES, study(1)[1]])}, "one row per sample"),
        (
            {"samples": pd.concat([SAMPLES, study(1)[1]], axis=1)},
            "several different columns are named 'ic50'",
        ),
        ({"modulators": "ic5O"}, "samples.csv: no column 'ic5O'. Did you mean 'ic50'"),
        ({"samples": SAMPLES.T}, "no column 'ic50'. It is a row"),
        ({"expression": SAMPLES}, "Is this the expression table"),
        ({"samples": []}, "No sample table"),
        ({"covariates": "ic50"}, "both the modulator and a covariate"),
        (
            {"samples": SAMPLES.assign(um=np.exp(SAMPLES["ic50"])), "covariates": "um"},
            "'um' equals the modulator",
        ),
        ({"samples": changed(SAMPLES, 0, 1, "Eye"), "modulators": "lineage"}, "class 'Eye' has only 1"),
    ],
)
def test_each_mistake_has_its_own_message(tmp_path, given, message):
    with pytest.raises(InputError, match=message):
        from_files(tmp_path, **given)


def test_another_column_for_given_samples(tmp_path):
    SAMPLES[1:].to_csv(tmp_path / "s.csv")
    settings = InputSettings.parse(
        {"expression": "x.csv", "samples": tmp_path / "s.csv", "modulators": "ic50"}
    )
    column = sample_column(settings, "lineage", pd.Index(IDS))
    assert pd.isna(column["007"])
    assert list(column[1:]) == list(SAMPLES["lineage"][1:])


@pytest.mark.parametrize(
    ("cohort", "modulator", "shape"),
    [
        ("tcga_brca", "subtype", (218, 200)),
        ("tcga_brca", {"kind": "survival", "columns": ["os_days", "os_event"]}, (218, 200)),
        ("nki_breast", {"columns": "grade", "ordered": True}, (150, 861)),
        ("scode_mesc", "pseudotime", (456, 100)),
        ("beeline_gsd", "PseudoTime1", (1353, 19)),
        ("dream4_net1", {"kind": "none"}, (100, 100)),
    ],
)
def test_real_cohorts_keep_their_genes_and_their_values(shared, cohort, modulator, shape):
    folder = shared / "cohorts" / cohort
    expression = folder / "expression.tsv.gz"
    given = {"expression": expression, "samples": list(folder.glob("samples.tsv")), "modulators": modulator}
    settings = InputSettings.parse(given)
    data = prepare(settings, settings.modulators[0])
    plain = pd.read_csv(expression, sep="\t", index_col=0)
    plain = plain.loc[data.samples, data.expression.columns]
    assert data.expression.shape == shape
    np.testing.assert_array_equal(data.expression.where(plain.notna()), plain)
    assert np.isfinite(data.expression).all(axis=None)
    assert noted(data, "filled") == set(plain.columns[plain.isna().any()])


def test_gdsc_lines_match_the_workbook_by_cosmic_id(shared):
    settings = InputSettings.parse(
        {
            "expression": shared / "gdsc/expression_aml_genes.tsv.gz",
            "samples": shared / "gdsc/Cell_Lines_Details.xlsx",
            "modulators": "Growth Properties",
        }
    )
    growth = prepare(settings, settings.modulators[0]).modulator.values.iloc[:, 0]
    tidy = pd.read_csv(shared / "gdsc/cell_lines.tsv", sep="\t", index_col=0)["GROWTH"]
    assert len(growth) == 611
    assert list(growth) == [tidy[int(name.removeprefix("DATA."))] for name in growth.index]
