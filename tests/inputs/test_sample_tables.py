"""Sample tables as people have them: barcodes, paths, patients, codes, bounds and concentrations."""

import numpy as np
import pandas as pd
import pytest
from small_inputs import IDS, from_files, noted, study

from varinet.config.inputs import InputSettings
from varinet.errors import InputError
from varinet.inputs.align import align, align_new
from varinet.inputs.modulators import drug_module
from varinet.inputs.pairing import pair_samples
from varinet.inputs.prepare import prepare_cohort

EXPRESSION, SAMPLES = study()
PATIENTS = [f"TCGA-AB-{1000 + at}" for at in range(24)]
ONE = "TCGA-AB-1000"


@pytest.mark.parametrize(
    ("ids", "samples", "pairs"),
    [
        ([f"{ONE}-01", f"{ONE}-11"], [f"{ONE}-11A-01R", f"{ONE}-06A"], [(1, 0)]),
        ([f"{ONE}-11A", f"{ONE}-06A", f"{ONE}-01A"], [ONE], [(2, 0)]),
        ([f"{ONE}-11A"], [ONE], []),
        ([ONE, f"{ONE}-01"], ["TCGA.AB.1000.01A", "TCGA-AB-1001-01A"], [(1, 0)]),
        (["S1", "S10", "S1_b"], ["a/S10.bam", "a/S1_b.sorted.bam", "a/S1.bam"], [(0, 2), (1, 0), (2, 1)]),
        (["x-1", "y"], ["star/y/Aligned.out.bam", "X.data.x.1_Aligned.out.bam"], [(0, 1), (1, 0)]),
        (["1", "2", "3"], ["run_1/2/quant.sf", "run_1/3/quant.sf"], [(1, 0), (2, 1)]),
        (["A", "B"], ["A_L001.bam", "A_L002.bam", "B_L001.bam"], [(1, 2)]),
        (["A", "B"], ["A_rep1", "B_rep1"], []),
    ],
)
def test_barcodes_and_paths(ids, samples, pairs):
    assert pair_samples(ids, samples) == sorted((ids[given], samples[ours]) for given, ours in pairs)


def test_a_normal_sample_takes_its_patients_covariates_but_not_the_tumours_modulator(tmp_path):
    barcodes = [f"{patient}-{code}A-11R" for patient in PATIENTS[:12] for code in ("01", "11")]
    expression, patients = EXPRESSION.set_axis(barcodes).T, SAMPLES.set_axis(PATIENTS)
    tumours = from_files(tmp_path, expression, patients)
    assert list(tumours.samples) == barcodes[::2]
    assert list(tumours.modulator.values["ic50"]) == list(SAMPLES["ic50"][:12])
    assert set(tumours.notes["name"][tumours.notes["reason"].str.startswith("normal")]) == set(barcodes[1::2])

    types = pd.DataFrame({"type": ["tumour", "normal"] * 12}, [barcode[:15] for barcode in barcodes])
    types.to_csv(tmp_path / "types.csv")
    tables = [tmp_path / "samples.csv", tmp_path / "types.csv"]
    both = from_files(tmp_path, expression, tables, modulators="type", covariates="ic50")
    assert list(both.covariates["ic50"]) == list(SAMPLES["ic50"][:12].repeat(2))
    assert list(both.columns["patient"]) == list(np.repeat(PATIENTS[:12], 2))


def test_a_patient_with_two_samples_gives_both_its_row(tmp_path):
    patients = pd.Series(
        [f"P{at // 2}" for at in range(24)], pd.Index(IDS, name="SAMPLE_ID"), name="PATIENT_ID"
    )
    patients.to_csv(tmp_path / "sample.csv")
    SAMPLES[:12].set_axis(pd.Index(patients.unique(), name="PATIENT_ID")).to_csv(tmp_path / "patient.csv")
    data = from_files(
        tmp_path, samples=[tmp_path / "patient.csv", tmp_path / "sample.csv"], unit="PATIENT_ID"
    )
    assert list(data.modulator.values["ic50"]) == list(SAMPLES["ic50"][:12].repeat(2))
    assert list(data.units) == list(patients)


def test_a_path_is_labelled_with_its_id(tmp_path):
    data = from_files(tmp_path, EXPRESSION.rename("/data/bam/{}.bam".format).T)
    assert list(data.sample_labels.values()) == IDS


def coded(tmp_path, name, values, role, **keys):
    random = np.random.default_rng(0)
    expression = pd.DataFrame(random.normal(size=(len(values), 3)), columns=list("abc")).rename("S{}".format)
    samples = pd.DataFrame({"ic50": random.normal(size=len(values)), name: values}, expression.index)
    data = from_files(tmp_path, expression, samples, **{role: name}, **keys)
    return str((data.covariates if role == "covariates" else data.modulator.values)[name].dtype)


@pytest.mark.parametrize(
    ("name", "values", "role", "dtype"),
    [
        ("seurat_clusters", np.arange(140) % 14, "modulators", "category"),
        ("cluster", np.arange(40) % 4, "modulators", "category"),
        ("PlateID", 100 * (np.arange(48) % 12), "covariates", "category"),
        ("b", 1 + np.arange(120) % 12, "covariates", "category"),
        ("subject_number", np.arange(41) // 2, "covariates", "category"),
        ("subject", [f"P{at // 2}" for at in range(41)], "covariates", "category"),
        ("patient_age", 50 + np.arange(200) % 20, "covariates", "float64"),
        ("days", np.arange(140) % 14, "modulators", "float64"),
    ],
)
def test_codes_are_told_from_quantities(tmp_path, name, values, role, dtype):
    assert coded(tmp_path, name, values, role) == dtype


@pytest.mark.parametrize("role", ["modulators", "covariates"])
def test_unclear_codes_are_asked_about_and_either_can_be_declared(tmp_path, role):
    values = np.arange(48) % 12
    with pytest.raises(InputError, match="--as-classes or --as-numbers"):
        coded(tmp_path, "k", values, role)
    assert coded(tmp_path, "k", values, role, as_classes="k") == "category"
    assert coded(tmp_path, "batch", values, role, as_numbers="batch") == "float64"


def test_a_bound_counts_as_its_number_but_ranges_are_classes(tmp_path):
    values = 2 ** (3 * SAMPLES["ic50"] + 4)
    cells = values.astype(object).mask(values > 10, "> 10").mask(values < 0.5, "≤0.5")
    data = from_files(tmp_path, samples=cells.to_frame())
    np.testing.assert_allclose(data.modulator.values["ic50"], values.clip(0.5, 10))
    assert noted(data, "capped") == set(values.index[~values.between(0.5, 10)])
    for labels in (["<50", ">=50"], ["0", "1", ">1"]):
        modulator = align(EXPRESSION, pd.Series(np.resize(labels, 24), IDS)).modulator
        assert set(modulator.values.iloc[:, 0]) == set(labels)


def test_unlogged_concentrations_give_the_module_of_their_logs():
    random = np.random.default_rng(0)
    logs = pd.DataFrame(2 * random.normal(size=(24, 1)) + random.normal(size=(24, 3)), IDS, list("abc"))
    logs.iloc[0, 0] = 20
    mixed = np.exp(logs).assign(c=logs["c"])
    data = align(EXPRESSION, drug_module(mixed))
    np.testing.assert_allclose(data.modulator.values, drug_module(logs).values)
    assert noted(data, "logged") == {"a", "b"}
    np.testing.assert_allclose(align_new(data, EXPRESSION[:3], mixed[:3])[1], data.modulator.values[:3])


def test_two_real_drugs_of_one_file(shared):
    folder = shared / "gdsc"
    files = {"expression": folder / "expression_aml_genes.tsv.gz", "samples": folder / "dose_response.tsv.gz"}
    drugs = {"modulators": "trametinib@GDSC1", "covariates": "midostaurin@GDSC1"}
    data = prepare_cohort(InputSettings.parse(files | drugs)).dataset("trametinib@GDSC1")
    table = pd.read_csv(files["samples"], sep="\t").query("DATASET == 'GDSC1'").set_index("COSMIC_ID")
    lines = data.samples.str.removeprefix("DATA.").astype(int)
    for drug, stored in (("Trametinib", data.modulator.values), ("Midostaurin", data.covariates)):
        np.testing.assert_allclose(stored.iloc[:, 0], table[table["DRUG_NAME"] == drug]["LN_IC50"][lines])
