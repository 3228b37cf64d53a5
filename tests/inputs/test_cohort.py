"""One cohort for all modulators: its genes, its units, its covariates and its account of the samples."""

import numpy as np
import pandas as pd
import pytest
from official_files import Panel
from small_inputs import IDS, from_files, noted, study

from varinet.config.inputs import InputSettings
from varinet.errors import InputError
from varinet.inputs.align import align, align_cohort
from varinet.inputs.names import find_named
from varinet.inputs.prepare import prepare_cohort

EXPRESSION, SAMPLES = study()
DONOR = pd.Series(np.repeat(list("abcdefgh"), 3), IDS, name="donor")
GROUP = DONOR.isin(list("abcd")).rename("group")


def reasons(data, sample):
    return list(data.notes["reason"][data.notes["name"] == sample])


def test_another_modulator_changes_nothing():
    random = np.random.default_rng(0)
    expression = pd.DataFrame(random.normal(size=(60, 30))).mask(random.random((60, 30)) < 0.03)
    drugs = pd.DataFrame(random.normal(size=(60, 3)), columns=list("abc")).mask(random.random((60, 3)) < 0.3)
    one, three = (
        align_cohort(expression, given, targets={"most_variable": 5}) for given in (drugs["a"], drugs)
    )
    assert one.expression.equals(three.expression)
    assert one.dataset("a").expression.equals(three.dataset("a").expression)
    for name in drugs:
        data = three.dataset(name)
        assert set(data.samples) == set(drugs[name].dropna().index.astype(str))
        assert data.targets.equals(one.targets)
        measured = expression.rename(index=str, columns=str).loc[data.samples, data.expression.columns]
        assert data.expression.where(measured.notna()).equals(measured)


def test_an_unusable_modulator_gives_its_reason_and_spares_the_others():
    drugs = SAMPLES.assign(flat=1, rare=SAMPLES["ic50"][:5], typo=[*range(23), "x"], name=IDS)
    cohort = align_cohort(EXPRESSION, drugs)
    problems = {name: cohort.problem(name) for name in cohort.modulators}
    assert (problems.pop("ic50"), problems.pop("lineage")) == ("", "")
    expected = ["is constant", "Too few samples: 5", "text among the numbers", "24 different classes"]
    assert all(words in problem for words, problem in zip(expected, problems.values(), strict=True))
    with pytest.raises(InputError, match="text among"):
        cohort.dataset("typo")


def test_a_gene_is_left_out_only_for_the_modulator_that_it_is():
    cohort = align_cohort(EXPRESSION, EXPRESSION[["TP53"]].assign(tpm=2 ** EXPRESSION["MYC"] - 1))
    absent = {name: set(EXPRESSION) - set(cohort.dataset(name).expression) for name in cohort.modulators}
    assert absent == {"TP53": {"TP53"}, "tpm": {"MYC"}}


def test_a_gene_that_is_constant_in_a_modulators_samples_stays_and_gets_no_edge():
    from varinet import NetworkProfiler

    expression = EXPRESSION.assign(MYC=EXPRESSION["MYC"].where(GROUP & (DONOR != "d"), 3.0))
    data = align(expression, SAMPLES["ic50"].mask(GROUP & (DONOR != "d")))
    assert ("MYC" in data.targets, noted(data, "kept")) == (True, {"MYC"})
    model = NetworkProfiler(progress=False).fit_dataset(data)
    assert "MYC" not in model.edges()[["regulator", "target"]].to_numpy()


def test_units_from_python_and_from_files(tmp_path):
    donors = DONOR.mask(DONOR.index == "007")
    given = align(EXPRESSION, GROUP, covariates=donors, units=donors[::-1])
    read = from_files(tmp_path, samples=pd.concat([GROUP, donors], axis=1), modulators="group", unit="donor")
    for data in (given, read):
        assert data.units.astype(str).equals(DONOR[1:])
        assert data.units.name == "donor"
    assert list(read.subset(read.samples[2:]).units.cat.categories) == list("bcdefgh")


def test_replicates_are_found_in_the_sample_table_unless_declared_independent(tmp_path):
    expression = EXPRESSION / 4 + study(1)[0].groupby(DONOR).transform("first")
    files = {"expression": expression, "samples": pd.concat([GROUP, DONOR], axis=1), "modulators": "group"}
    for keys in ({}, {"covariates": "donor"}):
        assert list(from_files(tmp_path, **files, **keys).units.cat.codes) == list(np.arange(24) // 3)
    assert from_files(tmp_path, **files, unit=False).units.is_unique
    assert align(expression, GROUP, units=False).units.is_unique


@pytest.mark.parametrize(
    ("given", "message"),
    [
        (
            {"covariates": DONOR.replace({"b": "a", "f": "e"}).rename("batch"), "units": DONOR},
            "each 'batch'.*--unit",
        ),
        ({"units": GROUP.rename("pool")}, "a single 'pool'"),
        ({"units": pd.Series("a", IDS)}, "in every sample"),
        ({"units": SAMPLES}, "one Series"),
    ],
)
def test_what_cannot_be_told_from_the_modulator_is_refused(given, message):
    with pytest.raises(InputError, match=message):
        align(EXPRESSION, GROUP, **given)


def test_only_columns_that_could_be_units_or_confounders_are_kept(tmp_path):
    samples = SAMPLES.assign(
        donor=DONOR,
        age=np.arange(24) + 0.5,
        name=[f"Person {at}" for at in range(24)],
        record_id=np.arange(24) + 5000,
        site="A",
        rare=SAMPLES["ic50"][:5],
        batch=[1, 2, 3] * 8,
    )
    columns = from_files(tmp_path, samples=samples[::-1], covariates="lineage").columns
    assert columns.dtypes.astype(str).to_dict() == {
        "donor": "category",
        "age": "float64",
        "batch": "category",
    }
    assert list(columns["donor"]) == list(DONOR)


def test_each_sample_is_left_out_for_its_true_reason(tmp_path):
    samples = SAMPLES.drop("007").assign(lineage=SAMPLES["lineage"].mask(SAMPLES.index == IDS[1]))
    data = from_files(tmp_path, samples=samples, modulators={"name": "lineage", "classes": ["Lung", "Skin"]})
    assert reasons(data, "007") == ["has no row in samples.csv"]
    assert reasons(data, IDS[1]) == ["has no value of 'lineage' in samples.csv"]
    assert reasons(data, IDS[3]) == ["its 'lineage' is 'Blood cell', which was not chosen"]
    assert noted(data, "dropped", "sample") == set(IDS) - set(data.samples)


@pytest.fixture(scope="module")
def lines(tmp_path_factory):
    """A panel in which five lines have no lineage, and one has a lineage of its own."""
    folder, panel = tmp_path_factory.mktemp("lines"), Panel()
    panel.lines["lineage"] = ["", "", "", "", "", "Eye", *panel.lines["lineage"][6:]]
    panel.model(folder / "Model.csv")
    tissue = panel.lines["lineage"].replace({"": None, "Eye": None})
    own = pd.DataFrame({"id": panel.lines["depmap"], "organ": tissue, "blood": tissue == "Myeloid"})
    own.to_csv(folder / "own.csv", index=False)
    tables = [panel.dose_response(folder / "gdsc.csv"), folder / "Model.csv", folder / "own.csv"]
    files = {"expression": panel.gdsc_expression(folder / "rma.txt"), "samples": tables}
    return panel, lambda **keys: prepare_cohort(InputSettings.parse(files | keys))


def test_lineage_is_adjusted_for_unasked_and_costs_no_sample(lines):
    panel, read = lines
    cohort = read(modulators=["cytarabine", "organ", "blood", "doxorubicin@133"])
    lineage = cohort.dataset("cytarabine").covariates["lineage"]["DATA." + panel.lines["cosmic"]]
    assert list(lineage) == ["other"] * 6 + list(panel.lines["lineage"][6:])
    assert cohort.dataset("organ").covariates.shape == (54, 0)
    assert cohort.dataset("blood").covariates.shape == (60, 0)
    last = "DATA." + panel.lines["cosmic"].iloc[-1]
    assert reasons(cohort.dataset("doxorubicin@133"), last) == [
        "has no value of 'doxorubicin@133' in gdsc.csv"
    ]


@pytest.mark.parametrize(
    ("keys", "shape"),
    [({"lineage": False}, (60, 0)), ({"covariates": "organ"}, (54, 1)), ({"covariates": "lineage"}, (55, 1))],
)
def test_lineage_declined_or_asked_for(lines, keys, shape):
    assert lines[1](modulators="cytarabine", **keys).dataset("cytarabine").covariates.shape == shape


def test_cell_lines_have_their_names(lines):
    panel, read = lines
    data = read(modulators="cytarabine").dataset("cytarabine")
    ids = list("DATA." + panel.lines["cosmic"])
    assert data.sample_labels == dict(zip(ids, panel.lines["name"], strict=True))
    wanted = ["TT", "t-t", "LINE 0", int(panel.lines["cosmic"][3]), ids[4], "nobody"]
    found = find_named(wanted, data.samples, data.sample_labels)
    assert [found.get(str(name)) for name in wanted] == [*ids[:5], None]


def test_a_label_never_hides_an_id_and_a_shared_one_finds_nothing():
    labels = {"a": "b", "c": "twin", "d": "twin"}
    assert find_named(["b", "twin"], list("abcd"), labels) == {"b": "b"}
