"""The three cases from end to end: as shipped, on made-up official files, and on real data."""

import json

import pandas as pd
import pytest
import yaml
from official_files import AML, GASTRIC, Panel, md5, serving
from runs import ROOT, varinet

from varinet.text import read_result

NOT_TESTABLE = "not testable on these files"
FIGURES = {
    "aml": ["figure2", "figure5", "figure6", "figure7", "default_networks", "hub_draws", "hub_deviation"],
    "gastric": ["figure8", "figure9", "figure10", "ranking"],
    "xelox": ["figure1", "figure2", "figure3", "netscca"],
}
FEW_REPEATS = {
    "aml": {"case": {"repeats": 2, "control_repeats": 2, "jobs": 1, "scored_lines": 1, "median_lines": 1}},
    "gastric": {"case": {"repeats": 3, "jobs": 1}},
    "xelox": {
        "case": {"model": {"grid": 3}, "xprediction": {"repeats": 2, "max_tested": 5}},
        "xprediction": {"permutations": 3, "jobs": 1},
    },
}


def run(case, folder, changes, overlays=(), targets=(), succeeds=True):
    """The shipped config, any overlays, and then fewer repeats. Overlays name files from the checkout."""
    quick = {"outdir": str(folder / "out"), "model": {"subsamples": 0}}
    for name, keys in {"quick": FEW_REPEATS[case] | quick, "changes": changes}.items():
        (folder / f"{name}.yaml").write_text(yaml.safe_dump(keys))
    configs = [ROOT / f"config/{case}.yaml", *overlays, folder / "quick.yaml", folder / "changes.yaml"]
    cwd = ROOT if overlays else folder
    return varinet("run", *targets, "--configfile", *configs, "--cores", 2, cwd=cwd, succeeds=succeeds)


def claims_of(case, folder):
    """The claims, once every figure and table that the report's section names is known to be there."""
    section = json.loads((folder / "out/case/section.json").read_text())
    assert {figure["name"] for figure in section["figures"]} == {f"case/{name}" for name in FIGURES[case]}
    files = [f"figures/case/{name}.{kind}" for name in FIGURES[case] for kind in ("png", "svg", "pdf", "tsv")]
    assert all(
        (folder / "out" / path).stat().st_size for path in files + [t["path"] for t in section["tables"]]
    )
    return read_result(folder / "out/claims.tsv").set_index("claim")


@pytest.fixture(scope="module")
def official(tmp_path_factory):
    """The contents of each file that the shipped configs name."""
    folder, panel = tmp_path_factory.mktemp("official"), Panel(lines=220, genes=90)
    panel.sanger_rnaseq(folder / "rnaseq_merged_20260323.zip")
    panel.dose_response(folder / "GDSC1_fitted_dose_response_27Oct23.xlsx", cosmic=False)
    panel.model_list(folder / "model_list_latest.csv.gz")
    panel.depmap_expression(folder / "OmicsExpressionProteinCodingGenesTPMLogp1.csv")
    panel.depmap_expression(folder / "CCLE_expression.csv")
    panel.model(folder / "Model.csv")
    panel.sample_info(folder / "sample_info.csv")
    prism = "primary-screen-replicate-collapsed"
    panel.prism_19q4(folder / f"{prism}-logfold-change.csv", folder / f"{prism}-treatment-info.csv")
    panel.kegg(folder / "kegg_hsa05221.tsv", "hsa05221", AML)
    panel.kegg(folder / "kegg_hsa05226.tsv", "hsa05226", GASTRIC)
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def mirrored(mirror, files):
    return {"downloads": {"mirror": mirror, "checksums": {name: md5(files[name]) for name in files}}}


@pytest.mark.parametrize(("case", "downloads", "findings"), [("aml", 4, 14), ("xelox", 4, 6)])
def test_a_shipped_config_runs_from_its_downloads(official, tmp_path, case, downloads, findings):
    with serving(official.get) as (mirror, asked):
        done = run(case, tmp_path, mirrored(mirror, official), targets=["claims.tsv"])
    said = " ".join((done.stdout + done.stderr).split())
    fetched = {path.name: path.read_bytes() for path in (tmp_path / "resources/downloads").iterdir()}
    assert len(asked) == len(fetched) == downloads
    assert all(fetched[name] == official[name] for name in asked if not name.endswith(".zip"))
    assert all(("academic users only" in said, "needs the Wellcome" in said)) == (case == "aml")
    claims = claims_of(case, tmp_path)
    assert len(claims) == findings and NOT_TESTABLE not in set(claims["verdict"])


def test_a_refused_download_is_finished_by_hand(official, tmp_path):
    """The gastric config, when a web page comes in place of one file."""
    page = {"Model.csv": b"<!DOCTYPE html><p>Are you human?"}
    with serving((official | page).get) as (mirror, asked):
        changes, path = mirrored(mirror, official), tmp_path / "resources/downloads/Model.csv"
        said = run("gastric", tmp_path, changes, succeeds=False).stderr
        assert "a web page came" in said and f"save it as {path}" in said and not path.exists()
        path.write_bytes(official["Model.csv"])
        run("gastric", tmp_path, changes)
        report = tmp_path / "out/report.html"
        finished = report.stat().st_mtime_ns
        run("gastric", tmp_path, changes)
    assert len(asked) == len(set(asked)) == 5 and report.stat().st_mtime_ns == finished
    assert NOT_TESTABLE not in set(claims_of("gastric", tmp_path)["verdict"])
    assert "CSNK1A1L changes most along the module" in report.read_text()


def on_real_data(case, folder, /, **changes):
    run(case, folder, changes, [ROOT / f"tests/cases/{case}.yaml"], ["claims.tsv"])
    return claims_of(case, folder)


def says_analogue(folder):
    figures, tables = folder / "out/figures/case", folder / "out/case/tables"
    written = [folder / "out/claims.tsv", *tables.iterdir(), *figures.glob("*.svg"), *figures.glob("*.tsv")]
    return all("Analogue, not the" in text for path in written if (text := path.read_text()).count("\n") > 1)


def test_aml_on_real_data(shared, tmp_path):
    claims = on_real_data("aml", tmp_path, case={"model": {"alphas": [1]}})
    assert NOT_TESTABLE not in set(claims["verdict"]) and "caveat" not in claims
    correlations = read_result(tmp_path / "out/figures/case/figure2.tsv").set_index(["modulator", "group"])
    genes = pd.read_csv(shared / "gdsc/expression_aml_genes.tsv.gz", sep="\t", index_col=0).T
    screened = pd.read_csv(shared / "gdsc/dose_response.tsv.gz", sep="\t").query("DRUG_ID == 254")
    z = screened.set_index("DATA." + screened["COSMIC_ID"].astype(str))["Z_SCORE"].reindex(genes.index)
    sensitive = genes.loc[z.nsmallest(round(z.count() / 4)).index]
    expected = sensitive["LEF1"].corr(sensitive["RUNX1"])
    assert correlations["r"]["quizartinib", "sensitive"] == pytest.approx(expected)


def test_gastric_on_real_data(shared, tmp_path):
    claims = on_real_data("gastric", tmp_path)
    assert list(claims["verdict"] == NOT_TESTABLE) == [True] * 4 + [False] * 5
    rho = read_result(tmp_path / "out/case/tables/ranking.tsv").set_index("ranking")["with_deviation"]
    assert max(rho["published"], rho["module shuffled"]) < -0.8 and abs(rho["standardised"]) < 0.4
    assert says_analogue(tmp_path)


def test_xelox_on_real_data(shared, tmp_path):
    genes = {"most_variable": 40}
    claims = on_real_data("xelox", tmp_path, regulators=genes, targets=genes)
    assert claims["verdict"]["SPRY2 → ETV1 is weaker in resistant lines"] == NOT_TESTABLE
    assert claims["verdict"]["A fixed bandwidth leaves few lines in a sparse region"] == "reproduced"
    published = read_result(tmp_path / "out/case/steps/prediction/predictions.tsv").set_index("sample")
    default = read_result(tmp_path / "out/analysis/capecitabine-analogue/xprediction_predictions.tsv")
    summary = read_result(tmp_path / "out/case/steps/prediction/summary.tsv").iloc[0]
    assert (summary["model"], summary["preset"]) == ("network", "published")
    assert published["outcome"].equals(default.set_index("sample")["outcome"])
    assert says_analogue(tmp_path)
