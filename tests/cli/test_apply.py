from itertools import chain

import pytest
from official_files import Panel
from screens import DRUG, MODEL, Run, tables
from typer.testing import CliRunner

from varinet import NetworkProfiler
from varinet.cli import app
from varinet.text import read_result


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    expression, samples = tables(150)
    folder = tmp_path_factory.mktemp("model")
    NetworkProfiler(**MODEL).fit(expression, samples[DRUG], covariates=samples["dose"]).save(folder)
    return folder


def apply(saved, folder, expression, samples, *extra):
    config = Run.new(folder, expression, samples).config
    files = ["--expression", config["expression"], "--samples", config["samples"]]
    return CliRunner().invoke(app, ["apply", str(saved), *files, "--outdir", str(folder / "out"), *extra])


def test_a_second_cohort_with_another_column_name_and_a_gene_less(saved, tmp_path):
    expression, samples = tables(120, seed=1)
    samples = samples.rename(columns={DRUG: "IC50"}).drop(columns="dose")
    result = apply(
        saved, tmp_path, expression.drop(columns="NA"), samples, "--column", "IC50", "--no-covariates"
    )
    assert result.exit_code == 0, result.output
    table = read_result(tmp_path / "out" / "replication.tsv").set_index(["regulator", "target"])
    assert table.loc[("=SUM(A1)", "TP53"), "change"] == "replicates"
    assert table.loc[("NA", "a/b"), "edge"] == "not measured"
    predicted = read_result(tmp_path / "out" / "predictions.tsv").set_index("sample")
    assert "a/b" not in predicted
    assert predicted["TP53"].corr(expression["TP53"]) > 0.6

    again = apply(saved, tmp_path, expression, samples)
    assert (again.exit_code, "exists already" in again.output) == (1, True)


def test_the_fitted_samples_cannot_confirm_themselves(saved, tmp_path):
    result = apply(saved, tmp_path, *tables(150))
    assert (result.exit_code, "cannot confirm it" in result.output) == (1, True)
    assert not (tmp_path / "out").exists()
    assert "has the expression" in apply(saved, tmp_path, *tables(150), "--ids-reused").output
    assert "no independent confirmation" in apply(saved, tmp_path, *tables(150), "--keep-seen").output


def test_reused_ids(saved, tmp_path):
    ids = tables(150)[0].index
    second = [table.set_axis(ids) for table in tables(150, seed=1)]
    assert apply(saved, tmp_path, *second).exit_code == 1
    assert "150 samples" in apply(saved, tmp_path, *second, "--ids-reused").output


def test_words_for_the_fits_numbers(saved, tmp_path):
    expression, samples = tables(120, seed=1)
    samples[DRUG] = (samples[DRUG] > samples[DRUG].median()).map({True: "<b>high", False: "low"})
    assert "--class SECOND=FIRST" in apply(saved, tmp_path, expression, samples).output
    assert (
        apply(saved, tmp_path, expression, samples, "--class", "<b>high=1", "--class", "low=0").exit_code == 0
    )
    findings = read_result(tmp_path / "out" / "findings.tsv")
    assert "replicates" in set(findings["verdict"][findings["kind"] == "direct"])
    page = (tmp_path / "out" / "report.html").read_text()
    assert (
        f"{(findings['verdict'] == 'replicates').sum()} of {findings['second'].count()} tested findings"
        in page
    )


def test_lines_are_recognised_by_their_linked_ids(tmp_path):
    panel, again = Panel(), Panel(seed=1)
    again.lines = panel.lines
    first = panel.expression.set_axis("DATA." + panel.lines["cosmic"])[:40]
    NetworkProfiler(**MODEL).fit(first, panel.response[153].to_numpy()[:40]).save(tmp_path / "model")
    files = {
        "--expression": again.depmap_expression(tmp_path / "ccle.csv"),
        "--samples": again.dose_response(tmp_path / "gdsc.csv"),
        "--column": "midostaurin",
        "--outdir": tmp_path / "out",
    }
    arguments = [*chain(*files.items()), "--samples", again.model(tmp_path / "Model.csv")]
    result = CliRunner().invoke(app, ["apply", str(tmp_path / "model"), *map(str, arguments)])
    assert result.exit_code == 0, result.output
    assert set(read_result(tmp_path / "out/predictions.tsv")["sample"]) == set(panel.lines["depmap"][40:])


def test_the_advice_on_the_scale_can_be_followed(saved, tmp_path):
    expression, samples = tables(120, seed=1)
    counts = (2 ** (expression - expression.mean() + 8)).round()
    refused = apply(saved, tmp_path, counts, samples)
    assert (refused.exit_code, "transform" in refused.output) == (1, True)
    (tmp_path / "second.yaml").write_text("cleaning: {transform: log2}\noutdir: elsewhere\n")
    for at, extra in enumerate([["--transform", "log2"], ["--configfile", str(tmp_path / "second.yaml")]]):
        (tmp_path / str(at)).mkdir()
        assert "replicates" in apply(saved, tmp_path / str(at), counts, samples, *extra).output


def test_the_fits_unit_is_used_and_its_donors_cannot_confirm_it(tmp_path):
    (first, known), (second, new) = tables(150), tables(120, seed=1)
    donors = known[DRUG].rank().floordiv(3).map("D{:.0f}".format).rename("donor")
    NetworkProfiler(**MODEL).fit(first, known[DRUG], units=donors).save(tmp_path / "model")
    new["donor"] = ["D1"] * 4 + [f"E{at // 4}" for at in range(116)]
    result = apply(tmp_path / "model", tmp_path, second, new)
    assert "116 samples, from 29 units (donor)" in result.output
