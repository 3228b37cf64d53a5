"""`varinet screen`, from files to its tables and the networks of its best modulators."""

import shutil
import zipfile

import numpy as np
import pandas as pd
import pytest
import yaml
from many_modulators import HOSTILE, tables, write
from official_files import GDSC1, PRISM, Panel
from runs import ROOT, varinet

import varinet as library
from varinet.config.run import parse_run
from varinet.config.screen import ScreenInputs
from varinet.cost import Size
from varinet.errors import InputError
from varinet.inputs.official.screens import drug_of
from varinet.inputs.prepare import prepare_cohort
from varinet.store.scan import KINDS, read_scan
from varinet.text import read_result
from varinet.workflow.batches import LARGEST_BATCH, Batches
from varinet.workflow.screen import networks_command

KEYS = {"genes": ["gene"], "sets": ["set"], "pairs": ["regulator", "target"]}


@pytest.fixture(scope="module")
def screened(tmp_path_factory):
    folder = tmp_path_factory.mktemp("screen")
    arguments = write(folder, batch=3)
    varinet("screen", *arguments, "--fit", "1", cwd=folder)
    return folder, arguments


def by_name(table, name):
    return table.sort_values(["modulator", *KEYS[name]], ignore_index=True)


def test_planted_modulators_lead_and_the_best_gets_networks(screened):
    out = screened[0] / "out"
    ranks = read_result(out / "modulators.tsv")
    assert set(ranks["modulator"][ranks["evidence"] > 0]) == {HOSTILE, "twin", "mutation"}
    assert ranks["modulator"][0] == HOSTILE
    findings = read_result(out / "findings.tsv").set_index(["modulator", "kind"]).sort_index()
    assert findings.loc[[("mutation", "level")], "name"].iloc[0] == "g9"
    assert set(findings.loc[[(HOSTILE, "direct")], ["name", "partner"]].iloc[0]) == {"g10", "g11"}
    nearest = read_result(out / "neighbours.tsv").drop_duplicates("modulator").set_index("modulator")
    assert nearest.loc["twin", "neighbour"] == HOSTILE
    assert set(read_result(out / "networks/edges.tsv")["modulator"]) == {HOSTILE}
    assert not (screened[0] / "hacked").exists()


def test_unusable_columns_are_skipped_with_their_reasons(screened):
    reasons = read_result(screened[0] / "out/skipped.tsv").set_index("modulator")["reason"]
    expected = {"barcode": "IDs", "constant": "constant", "rare": "Too few", "typo": "text among the numbers"}
    assert reasons["constant"].startswith("samples.tsv: ")
    assert set(reasons.index) == set(expected)
    assert all(words in reasons[name] for name, words in expected.items())


def test_scores_are_those_of_a_run_on_the_modulator_alone(screened):
    out = screened[0] / "out"
    together, alone = read_scan(out / "scan"), library.load(out / "networks").scan_
    for name, keys in KEYS.items():
        scores = [score for table, score in KINDS.values() if table == name]
        table = together.tables[name].query("modulator == @HOSTILE")
        assert len(table)
        pd.testing.assert_frame_equal(
            by_name(table, name)[keys + scores], by_name(alone.tables[name], name)[keys + scores]
        )


def test_batches_give_the_q_values_of_one_scan_of_all(screened):
    expression, samples = tables()
    usable = read_result(screened[0] / "out/modulators.tsv")["modulator"].tolist()
    whole = library.scan(
        expression, samples[usable], covariates=samples["site"], sets=screened[0] / "sets.gmt"
    )
    stored = read_scan(screened[0] / "out/scan")
    for table, score in KINDS.values():
        ours, theirs = (by_name(own.tables[table], table)[f"q_{score}"] for own in (stored, whole))
        np.testing.assert_allclose(ours, theirs, rtol=1e-5)


def test_only_a_lost_batch_is_scanned_again(screened, tmp_path):
    folder, arguments = screened
    shutil.copytree(folder / "out", tmp_path / "out", ignore=shutil.ignore_patterns("networks"))
    out = tmp_path / "out"
    before = {path: path.stat().st_mtime_ns for path in out.glob("logs/batches/*")}
    shutil.rmtree(out / "work/batches/2")
    (out / "modulators.tsv").unlink()
    varinet("screen", *arguments, "--fit", "0", cwd=tmp_path)
    assert [path.stem for path, stamp in before.items() if path.stat().st_mtime_ns != stamp] == ["2"]
    assert (out / "findings.tsv").read_bytes() == (folder / "out/findings.tsv").read_bytes()


def test_other_values_are_scanned_and_fitted_again(screened, tmp_path):
    folder, arguments = screened
    shutil.copytree(folder / "out", tmp_path / "out")
    expression, _ = tables()
    expression.rename(columns={"g9": "g8", "g8": "g9"}).to_csv(tmp_path / "genes.tsv", sep="\t")
    varinet("screen", *arguments, "--expression", "genes.tsv", "--fit", "1", cwd=tmp_path)
    findings = read_result(tmp_path / "out/findings.tsv").query("modulator == 'mutation' and kind == 'level'")
    assert findings["name"].iloc[0] == "g8"
    fitted = library.load(tmp_path / "out/networks").data_.expression
    np.testing.assert_allclose(fitted["g8"], expression["g9"])


def test_check_counts_the_modulators(screened):
    folder, arguments = screened
    said = varinet("check", *arguments, cwd=folder).stdout
    assert "A screen of 6 modulators" in said
    assert "Skipped 'constant'" in said


def test_the_shipped_config_screens_the_official_files(tmp_path):
    panel, config = Panel(), yaml.safe_load((ROOT / "config/gdsc.yaml").read_text())
    paths = [tmp_path / name.split("/")[-1] for name in [config["expression"], *config["samples"]]]
    with zipfile.ZipFile(panel.sanger_rnaseq(tmp_path / "download.zip")) as archive:
        archive.extract(paths[0].name, tmp_path)
    panel.dose_response(paths[1], dataset="GDSC1")
    panel.dose_response(paths[2], dataset="GDSC2")
    panel.model_list(paths[3])
    settings = parse_run(config | {"expression": paths[0], "samples": paths[1:]})
    cohort = prepare_cohort(settings.inputs())
    names = {f"{drug}@{assay}:{number}" for number, drug in GDSC1.items() for assay in ("GDSC1", "GDSC2")}
    assert set(cohort.modulators) == names
    name = f"{GDSC1[133]}@GDSC2:133"
    own = cohort.modulators[name]
    assert drug_of(own.notes) == GDSC1[133]
    assert "FLT3, KIT; RTK signaling" in own.notes["reason"].tolist()
    expected = panel.response[133].set_axis(panel.lines["sanger"])[:-5]
    assert own.sources[name].dropna().to_dict() == expected.to_dict()
    # A run takes the name for the same column.
    named = prepare_cohort(settings.networks([own.settings]).inputs())
    pd.testing.assert_frame_equal(named.modulators[name].sources, own.sources)


def test_every_treatment_of_prism_is_screened(tmp_path):
    panel = Panel()
    matrix, treatments = panel.prism_19q4(tmp_path / "matrix.csv", tmp_path / "treatments.csv")
    given = {"expression": panel.depmap_expression(tmp_path / "expression.csv")}
    cohort = prepare_cohort(ScreenInputs.parse(given | {"samples": [matrix, treatments]}))
    assert sorted(drug_of(own.notes) for own in cohort.modulators.values()) == sorted([*PRISM, "docetaxel"])
    with pytest.raises(InputError, match="by ID alone"):
        prepare_cohort(ScreenInputs.parse(given | {"samples": [matrix]}))


def test_genes_are_not_screened_where_one_file_holds_all(tmp_path):
    pd.concat(tables(), axis=1).to_csv(path := tmp_path / "all.tsv", sep="\t")
    with pytest.raises(InputError, match="name the columns to screen"):
        prepare_cohort(ScreenInputs.parse({"expression": path, "samples": path}))


@pytest.mark.parametrize("count", [1, 2, 65, 697, 4686])
@pytest.mark.parametrize("genes", [20, 2000, 20_000])
def test_batches_hold_every_modulator_once(count, genes):
    names = [f"m{number}" for number in range(count)]
    batches = Batches.cut(Size(900, genes, genes, 900), names, None).names
    assert sorted(name for batch in batches for name in batch) == sorted(names)
    assert 0 < min(map(len, batches)) <= max(map(len, batches)) <= LARGEST_BATCH


def test_a_few_large_scans_are_shared_out_and_a_few_small_ones_are_not():
    names = [f"m{number}" for number in range(16)]
    assert len(Batches.cut(Size(800, 2000, 2000, 800), names, None).names) >= 4
    assert len(Batches.cut(Size(200, 20, 20, 200), names[:4], None).names) == 1


def test_the_networks_go_where_the_screen_went(tmp_path):
    assert networks_command(tmp_path, 4, ["screen", "--fit", "2"]).endswith("--cores 4")
    assert networks_command(tmp_path, 4, ["screen", "--profile=slurm", "-j", "9"]).endswith(
        "--profile slurm --jobs 9"
    )
