"""Every official layout gives back the numbers of the panel that it was written from."""

import numpy as np
import pandas as pd
import pytest
from official_files import AML, Panel

from varinet.config.inputs import InputSettings
from varinet.errors import InputError
from varinet.inputs.prepare import prepare, sample_column

EXPRESSION = {
    "rma.txt": "gdsc_expression",
    "rma.txt.zip": "gdsc_expression",
    "ensembl.txt.gz": "gdsc_by_ensembl",
    "24q4.csv": "depmap_expression",
    "2025.csv": "depmap_profiles",
}
PRISM_19Q4, PRISM_24Q2 = ["lfc.csv", "treatments.csv"], ["matrix.csv", "compounds.csv"]


@pytest.fixture(scope="module")
def panel():
    return Panel()


@pytest.fixture(scope="module")
def folder(panel, tmp_path_factory):
    folder = tmp_path_factory.mktemp("official")
    for name, writer in EXPRESSION.items():
        getattr(panel, writer)(folder / name)
    panel.depmap_profiles(folder / "2025 reordered.csv", order=[3, 4, 2, 1, 0])
    panel.dose_response(folder / "gdsc1.csv")
    panel.dose_response(folder / "gdsc2.csv", dataset="GDSC2")
    panel.dose_response(folder / "no cosmic.xlsx", cosmic=False)
    panel.line_details(folder / "details.xlsx")
    panel.model_list(folder / "model_list.csv.gz")
    panel.model(folder / "Model.csv")
    panel.sample_info(folder / "sample_info.csv")
    panel.prism_19q4(*(folder / name for name in PRISM_19Q4))
    panel.prism_24q2(*(folder / name for name in PRISM_24Q2))
    panel.kegg(folder / "kegg_hsa05221.tsv", "hsa05221", AML)
    return folder


def read(folder, expression, samples, modulator, **others):
    files = {"expression": folder / expression, "samples": [folder / name for name in samples]}
    settings = InputSettings.parse(files | {"modulators": [modulator]} | others)
    return prepare(settings, settings.modulators[0])


def check(data, panel, response):
    """The data set holds the panel's own numbers for every line that has the response."""
    ids = panel.lines["depmap" if data.samples[0].startswith("ACH") else "cosmic"]
    rows = pd.Index(ids).get_indexer(data.samples.str.removeprefix("DATA."))
    assert sorted(rows) == list(response.index)
    np.testing.assert_allclose(data.expression, panel.expression.loc[rows, data.expression.columns])
    np.testing.assert_allclose(data.modulator.values.iloc[:, 0], response[rows])
    if "lineage" in data.covariates:
        assert list(data.covariates["lineage"].str.title()) == list(panel.lines["lineage"][rows])


@pytest.mark.parametrize("expression", [*EXPRESSION, "2025 reordered.csv"])
@pytest.mark.parametrize(
    ("samples", "drug", "truth"),
    [
        (["no cosmic.xlsx", "model_list.csv.gz"], "quizartinib", 254),
        (["Model.csv", "gdsc1.csv"], "CYTARABINE", 1006),
        ([*PRISM_19Q4, "sample_info.csv"], "Mitomycin C", "mitomycin-c"),
        ([*PRISM_24Q2[::-1], "Model.csv"], "oxaliplatin", "oxaliplatin"),
    ],
)
def test_each_expression_file_joins_each_screen(folder, panel, expression, samples, drug, truth):
    data = read(folder, expression, samples, drug, covariates="lineage")
    assert set(data.expression.columns) == set(panel.expression.columns)
    check(data, panel, panel.response[truth])


def test_the_workbook_of_cell_lines_gives_the_lineage(folder, panel):
    samples, drugs = ["gdsc1.csv", "details.xlsx"], {"measure": "Z_SCORE"}
    data = read(folder, "rma.txt", samples, "midostaurin", covariates="lineage", drugs=drugs)
    check(data, panel, panel.response[153] / 2)


@pytest.mark.parametrize(("drug", "number"), [("midostaurin", 153), ("doxorubicin@133", 133)])
def test_two_drugs_of_one_file_keep_their_own_lines(folder, panel, tmp_path, drug, number):
    pd.read_csv(folder / "gdsc1.csv").sample(frac=1, random_state=0).to_csv(
        tmp_path / "long.csv", index=False
    )
    data = read(folder, "rma.txt", [tmp_path / "long.csv"], drug, covariates=["cytarabine", "TCGA_DESC"])
    check(data, panel, panel.response[number][: -5 if number == 133 else None])
    rows = pd.Index("DATA." + panel.lines["cosmic"]).get_indexer(data.samples)
    assert list(data.covariates["cytarabine"]) == list(panel.response[1006][rows])
    assert list(data.covariates["TCGA_DESC"]) == list(panel.lines["lineage"][rows].str.upper())


def test_a_name_with_several_screens_lists_them(folder):
    with pytest.raises(InputError) as error:
        read(folder, "rma.txt", ["gdsc1.csv"], "doxorubicin")
    assert "doxorubicin@GDSC1:133  (55 cell lines" in str(error.value)
    assert "doxorubicin@GDSC1:1386  (60 cell lines" in str(error.value)


def test_a_screen_is_picked_by_any_part_of_its_id(folder, panel):
    check(read(folder, "rma.txt", ["gdsc1.csv"], "doxorubicin@133"), panel, panel.response[133][:-5])
    check(read(folder, "24q4.csv", PRISM_19Q4, "docetaxel@MTS004"), panel, -panel.response["docetaxel"][:20])


def test_an_id_recurs_between_gdsc1_and_gdsc2(folder, panel):
    both = ["gdsc1.csv", "gdsc2.csv"]
    with pytest.raises(InputError, match=r"GDSC1:1006(.|\n)*GDSC2:1006"):
        read(folder, "rma.txt", both, "cytarabine@1006")
    check(read(folder, "rma.txt", both, "cytarabine@gdsc2"), panel, panel.response[1006])


def test_the_largest_screen_can_be_asked_for(folder, panel):
    data = read(folder, "24q4.csv", PRISM_19Q4, "docetaxel", drugs={"several": "largest"})
    check(data, panel, panel.response["docetaxel"])
    assert data.notes["reason"].str.endswith("::2.5::HTS").any()


def test_a_synonym_finds_the_drug(folder, panel):
    check(read(folder, "24q4.csv", PRISM_24Q2, "5-FU"), panel, panel.response["5-fluorouracil"])


def test_an_outcome_is_found_by_the_drugs_name(folder, panel):
    samples = [folder / name for name in [*PRISM_19Q4, "Model.csv"]]
    settings = InputSettings(expression=folder / "rma.txt", samples=samples, modulators="capecitabine")
    outcome = sample_column(settings, "oxaliplatin", pd.Index("DATA." + panel.lines["cosmic"]))
    np.testing.assert_allclose(outcome, panel.response["oxaliplatin"])


@pytest.mark.parametrize(
    ("expression", "samples", "drug", "message"),
    [
        ("rma.txt", ["gdsc1.csv"], "quizartinb", "Did you mean 'Quizartinib'"),
        ("rma.txt", ["gdsc1.csv"], "quizartinib@9", r"no screen '9'(.|\n)*GDSC1:254"),
        ("24q4.csv", PRISM_24Q2, "5-fluorouracil", "Did you mean 'FLUOROURACIL'"),
        ("24q4.csv", ["lfc.csv"], "oxaliplatin", "treatment table"),
        ("rma.txt", ["no cosmic.xlsx"], "quizartinib", r"has Sanger IDs.*COSMIC IDs.*Model\.csv"),
    ],
)
def test_mistakes_are_named(folder, expression, samples, drug, message):
    with pytest.raises(InputError, match=message):
        read(folder, expression, samples, drug)


def test_a_missing_file_and_a_saved_web_page_say_what_to_get(folder, tmp_path):
    with pytest.raises(InputError, match=r"no such file.*A run downloads it.*DepMap 22Q2"):
        read(folder, tmp_path / "CCLE_expression.csv", PRISM_19Q4, "oxaliplatin")
    (tmp_path / "CCLE_expression.csv").write_text("<!DOCTYPE html>\n<html>Please verify</html>")
    with pytest.raises(InputError, match=r"a web page.*DepMap 22Q2"):
        read(folder, tmp_path / "CCLE_expression.csv", PRISM_19Q4, "oxaliplatin")


@pytest.mark.parametrize("expression", ["rma.txt", "ensembl.txt.gz", "24q4.csv"])
def test_gene_lists_match_across_identifiers(folder, panel, expression):
    regulators = ["PU.1", "ENSG00000138795", "5970"]
    genes = {"targets": folder / "kegg_hsa05221.tsv", "regulators": regulators}
    data = read(folder, expression, ["gdsc1.csv", "Model.csv"], "quizartinib", **genes)
    assert (list(data.targets), list(data.regulators)) == (sorted(AML), ["LEF1", "RELA", "SPI1"])


def test_a_line_whose_id_stands_for_two_others_is_left_out(folder, panel, tmp_path):
    links = pd.read_csv(folder / "Model.csv")
    links.loc[1, "COSMICID"] = links.loc[0, "COSMICID"]
    links.to_csv(tmp_path / "Model.csv", index=False)
    data = read(folder, "rma.txt", [*PRISM_19Q4, tmp_path / "Model.csv"], "oxaliplatin")
    check(data, panel, panel.response["oxaliplatin"][2:])


def test_quizartinib_on_real_data(shared):
    samples = ["dose_response.tsv.gz", "Cell_Lines_Details.xlsx"]
    data = read(shared / "gdsc", "expression_aml_genes.tsv.gz", samples, "quizartinib", covariates="lineage")
    table = pd.read_csv(shared / "gdsc/dose_response.tsv.gz", sep="\t", index_col="COSMIC_ID")
    lines = data.samples.str.removeprefix("DATA.").astype(int)
    assert data.expression.shape == (594, 58)
    np.testing.assert_allclose(
        data.modulator.values.iloc[:, 0], table.query("DRUG_ID == 254")["LN_IC50"][lines]
    )


@pytest.mark.parametrize("expression", ["rma.txt", "2025.csv"])
def test_files_saved_again_with_other_headings_and_one_more_column(folder, panel, tmp_path, expression):
    for name in (expression, "gdsc1.csv", "Model.csv"):
        table = pd.read_csv(folder / name, sep="\t" if name == "rma.txt" else ",", dtype="str")
        table = table.rename(
            columns=lambda name: name if "(" in name or "." in name else name.lower().replace("_", " ")
        )
        table.assign(remark="checked").to_csv(tmp_path / name, sep=";", index=False)
    data = read(tmp_path, expression, ["gdsc1.csv", "Model.csv"], "quizartinib", covariates="lineage")
    check(data, panel, panel.response[254])
