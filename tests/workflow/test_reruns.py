"""A change reruns what it affects and nothing else, and what is outdated never stays in place."""

import os
import shutil
from pathlib import Path

import pandas as pd
import yaml
from runs import ROOT
from screens import DRUG, GENES, MODEL, Run, tables

from varinet import NetworkProfiler, load
from varinet.text import slug, write_json

READ = ["cohort", "dataset", "edges", "gather", "inputs", "layout", "scan"]
FIT = {"layout", "tune_dataset", "tune_targets", "fit_samples", "gather", "edges"}


def rules(jobs):
    return {job.split(".")[0] for job in jobs}


def test_a_setting_of_a_later_stage_reruns_that_stage_alone(run):
    targets = ("edges.tsv", f"effects/{slug(DRUG)}.parquet")
    assert run.jobs(targets=targets) == ["effects"]
    assert run.changed(effects={"max_values": 200}).jobs(targets=targets) == ["effects"]
    assert pd.read_parquet(run.out / targets[1]).size <= 200


def test_a_model_setting_refits_without_reading_again_and_keeps_the_users_files(run):
    (run.out / "store" / slug(DRUG) / "my notes.txt").write_text("mine")
    changed = run.changed(model=MODEL | {"kernel": "pooled"}, shards={})
    assert rules(changed.jobs()) == FIT
    assert len(list(run.work.glob("*/plan.shard"))) == 1
    kept = [path for path in (run.out / "previous").rglob("*") if path.is_file()]
    assert [path.read_text() for path in kept] == ["mine"]
    expression, samples = tables()
    model = NetworkProfiler(**changed.config["model"]).fit(expression, samples[DRUG])
    pd.testing.assert_frame_equal(changed.edges(), model.edges(), rtol=1e-5, atol=1e-7)


def test_an_edit_that_leaves_the_data_as_it_was_keeps_the_shards(run, tmp_path):
    tables()[1].assign(site="skin").to_csv(tmp_path / "edited.tsv", sep="\t")
    assert run.changed(samples="edited.tsv").jobs() == READ


def test_an_input_replaced_by_one_of_the_same_size_and_date_counts_as_changed(tmp_path):
    run = Run.new(tmp_path)
    run.start()
    before, path = run.edges(), Path(run.config["expression"])
    old, (heading, *rows) = path.stat(), path.read_text().splitlines()
    names, values = zip(*(row.split("\t", 1) for row in rows), strict=True)
    path.write_text("\n".join([heading, *map("\t".join, zip(names, values[::-1], strict=True)), ""]))
    os.utime(path, ns=(old.st_atime_ns, old.st_mtime_ns))
    assert path.stat().st_size == old.st_size
    assert rules(run.jobs()) == FIT | set(READ)
    assert before["q_varies"].min() < 0.05 < run.edges()["q_varies"].min()
    assert len(list(run.out.glob("cohort/expression*"))) == 1


def test_another_modulator_leaves_the_first_alone_and_shares_its_matrix(run):
    before = run.stamps(f"*/{slug(DRUG)}/**/*")
    both = run.changed(modulators=[DRUG, "dose"])
    both.start()
    assert "Nothing to be done" in both.start("--dry-run").stdout
    assert set(run.edges()["modulator"]) == {DRUG, "dose"}
    assert run.stamps(f"*/{slug(DRUG)}/**/*") == before
    assert sum(len(pd.read_parquet(path)) for path in run.out.rglob("expression*.parquet")) == len(GENES)
    for model in (load(run.out, "dose"), load(run.out / "store" / slug(DRUG))):
        assert model.data_.expression.loc["line 0.7x", "TP53"] == tables()[0].loc["line 0.7x", "TP53"]
    assert run.jobs() == ["edges"]
    assert set(run.edges()["modulator"]) == {DRUG}


def test_a_modulator_that_is_changed_and_changed_back_is_read_anew_and_hides_no_other_change(run):
    targets = ("edges.tsv", f"effects/{slug(DRUG)}.parquet")
    for kind, most in (("classes", 200), ("value", 300), ("classes", 400)):
        changed = run.changed(modulators=[DRUG, {"name": "dose", "kind": kind}], effects={"max_values": most})
        jobs = changed.jobs(targets=targets)
        assert ("effects" in jobs, jobs.count("gather")) == (True, 1)
        assert load(run.out, "dose").modulator_.kind == kind


def test_a_table_edited_by_hand_is_kept_and_not_taken_for_a_result(run):
    folder = f"analysis/{slug(DRUG)}"
    targets, table = [f"{folder}/enrichment.tsv"], run.out / folder / "gene_lists.tsv"
    run.start(targets=targets)
    written, old = table.read_text(), table.stat()
    table.write_text(edited := written.replace("TP53", "MINE"))
    os.utime(table, ns=(old.st_atime_ns, old.st_mtime_ns))
    assert run.jobs(targets=targets) == ["enrich", "summarise"]
    assert table.read_text() == written != edited
    assert [path.read_text() for path in run.out.glob("previous/**/*.*")] == [edited]
    assert run.jobs(targets=targets) == []


def test_another_version_reruns_everything(run, tmp_path):
    assert "Nothing to be done" in run.start("--dry-run").stdout
    (tmp_path / "sitecustomize.py").write_text("import varinet\nvarinet.__version__ = '99'\n")
    planned = run.start("--dry-run", env=os.environ | {"PYTHONPATH": str(tmp_path)}).stdout
    assert all(f"{rule}:" in planned for rule in ("cohort", "gather", "edges"))


def test_changes_are_noticed_after_the_work_folder_or_snakemakes_record_is_deleted(run):
    shutil.rmtree(run.out / "work")
    assert "Nothing to be done" in run.start("--dry-run").stdout
    for change in ({"model": {"seed": 1}}, {"covariates": ["dose"]}):
        assert "gather:" in run.changed(**change).start("--dry-run").stdout
    shutil.rmtree(run.out / ".snakemake")
    assert "gather:" in run.start("--dry-run").stdout


def test_a_failed_rerun_moves_the_outdated_results_aside_and_loses_none(run, tmp_path):
    table = (run.out / "edges.tsv").read_bytes()
    done = run.changed(covariates=["no such column"]).start(succeeds=False)
    assert not (run.out / "edges.tsv").exists()
    assert not (run.out / "store").exists()
    (kept,) = (run.out / "previous").iterdir()
    assert str(kept) in done.stderr
    assert (kept / "edges.tsv").read_bytes() == table
    assert load(kept).effects("TP53").any(axis=None)

    assert run.jobs() == READ
    assert (run.out / "edges.tsv").read_bytes() == table
    assert not (run.out / "previous").exists()


def test_a_run_in_the_folder_of_format_1_keeps_all_that_was_there(tmp_path):
    run, released = Run.new(tmp_path), ROOT / "tests/store/released/1"
    shutil.copytree(released / "store", run.out / "store" / slug(DRUG))
    shutil.copy(released / "edges.tsv", run.out)
    stat = (run.out / "edges.tsv").stat()
    ledger = {
        "outputs": ["edges.tsv", f"store/{slug(DRUG)}"],
        "stamps": [f"edges.tsv {stat.st_size} {stat.st_mtime_ns}"],
    }
    write_json(ledger, run.out / ".varinet/ledger.json")
    before = load(run.out).edges()
    run.start()
    (kept,) = (run.out / "previous").iterdir()
    pd.testing.assert_frame_equal(load(kept).edges(), before)
    assert (kept / "edges.tsv").read_bytes() == (released / "edges.tsv").read_bytes()
    assert set(run.edges()["modulator"]) == {DRUG}


def test_a_changed_setting_is_not_forgotten_when_the_run_stops_after_the_cohort(run):
    changed = run.changed(covariates=["dose"])
    assert changed.jobs(targets=["cohort/cohort.json"]) == ["cohort", "inputs"]
    changed.start()
    assert list(load(run.out).data_.covariates) == ["dose"]


def test_a_job_takes_more_arguments_than_a_command_line_holds(run):
    title = "A long title. " * 20_000
    run.changed(report={"title": title}).start(targets=["config.yaml"])
    assert yaml.safe_load((run.out / "config.yaml").read_text())["report"]["title"] == title
