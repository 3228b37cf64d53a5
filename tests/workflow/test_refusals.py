"""Bad input, too little memory and a folder in use: one message, and nothing that looks finished."""

import fcntl
import resource
from pathlib import Path

import numpy as np
import pandas as pd
from runs import ROOT, snakemake
from screens import DRUG, Run, tables

FINISHED = ("report.html", "edges.tsv", "provenance.json", "store", "effects", "analysis", "figures")


def refusal(run, *extra, **options):
    done = run.start(*extra, succeeds=False, targets=(), **options)
    assert done.stderr.count("Error") == 1, done.stderr
    assert "Traceback" not in done.stderr
    assert [name for name in FINISHED if (run.out / name).exists()] == []
    return done.stderr[done.stderr.index("Error") :]


def test_a_missing_file(tmp_path):
    assert "nowhere.csv: no such file" in refusal(Run.new(tmp_path).changed(expression="nowhere.csv"))


def test_no_samples_in_common_is_said_once_for_two_modulators(tmp_path):
    run = Run.new(
        tmp_path, samples=tables()[1].rename(index=lambda name: name[::-1]), modulators=[DRUG, "dose"]
    )
    message = refusal(run)
    assert message.count("in common") == 1
    assert Path(run.config["samples"]).name in message


def test_a_constant_modulator(tmp_path):
    run = Run.new(tmp_path, samples=tables()[1].assign(level=1.5), modulators=["level"])
    message = refusal(run)
    assert all(word in message for word in ("level", "1.5", Path(run.config["samples"]).name))


def test_text_among_the_numbers_through_snakemake_itself(tmp_path):
    expression = tables()[0].astype(object)
    expression.iloc[5, -1] = "twelve"
    run = Run.new(tmp_path, expression)
    run.arguments()
    done = snakemake(
        "-s", ROOT / "Snakefile", "-c1", "--configfile", "run.yaml", cwd=tmp_path, succeeds=False
    )
    last = done.stderr.strip().splitlines()[-1]
    assert last.startswith("Error: ")
    assert all(word in last for word in ("twelve", "TP53", Path(run.config["expression"]).name))
    assert not (run.out / "edges.tsv").exists()


def test_bad_groups_and_gene_sets_are_refused_before_the_fit(tmp_path):
    (tmp_path / "sets.gmt").write_text("no tabs here\n")
    run = Run.new(tmp_path, summaries={"groups": {"mine": ["line 0.1x", "nobody"]}})
    assert "unknown samples: 'nobody'" in refusal(run, cores=1)
    assert "sets.gmt" in refusal(run.changed(summaries={}, enrichment={"gmt": "sets.gmt"}), cores=1)
    assert not list(run.work.rglob("*.shard"))


def test_too_little_memory_is_refused_before_the_fit(tmp_path):
    run = Run.new(tmp_path)
    assert "100 MB are available" in refusal(run, "--resources", "mem_mb=100")
    assert not list(run.work.rglob("*.shard"))


def test_a_ulimit_counts_as_the_memory_available(tmp_path):
    """With 16,000 regulators, one Gram matrix alone is a gigabyte."""
    expression, _ = tables()
    wide = pd.DataFrame(np.random.default_rng(0).normal(8, 1, (20, 16_000)).round(2), expression.index[:20])
    run = Run.new(tmp_path, wide.add_prefix("G"))
    limit = 1500 * 10**6
    message = refusal(run, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (limit, limit)))
    assert "1,500 MB are available" in message
    assert not list(run.work.rglob("*.shard"))


def test_a_second_run_in_the_folder_is_refused(run):
    before = run.stamps("**/*.*")
    with (run.out / ".varinet" / "lock").open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        done = run.changed(model={"seed": 1}).start(succeeds=False)
    assert "Another run is using" in done.stderr
    assert run.stamps("**/*.*") == before


def test_a_file_of_the_users_is_not_replaced(tmp_path):
    run = Run.new(tmp_path, outdir=".")
    (tmp_path / "config.yaml").write_text("mine")
    assert "config.yaml exists and was not written by varinet" in refusal(run)
    assert (tmp_path / "config.yaml").read_text() == "mine"


def test_a_lock_from_another_host_stays_until_the_user_removes_it(run):
    """On some file systems a run on another host holds no flock that this one could see."""
    locks = run.out / ".snakemake" / "locks"
    locks.mkdir(exist_ok=True)
    (locks / "0.output.lock").write_text("edges.tsv\n")
    (locks / "host").write_text("another-node")
    assert "A run on another-node has locked" in run.start(succeeds=False).stderr
    assert (locks / "0.output.lock").exists()
    run.start("--unlock")
    assert run.jobs() == []
