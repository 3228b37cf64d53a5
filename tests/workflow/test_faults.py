"""A run that is killed, runs out of disk or finds a damaged shard finishes the same when it is run again."""

import fcntl
import os
import resource
import shutil
import signal
import subprocess
import sys
import time
from dataclasses import replace

HOLD = """
import os, sys, time
def hold(event, arguments):
    if event == "open" and str(arguments[0]).endswith("scripts/{stage}.py"):
        open({marker!r}, "w").close()
        time.sleep(600)
sys.addaudithook(hold)
"""


def kill_during(run, stage):
    """Kill varinet alone, as `kill -9` does, in a job of this stage, which is made to wait for it."""
    marker = run.folder / f"in {stage}"
    hold = HOLD.format(stage=stage, marker=str(marker))
    (run.folder / "sitecustomize.py").write_text(hold)
    process = subprocess.Popen(
        [sys.executable, "-m", "varinet", *run.arguments()],
        cwd=run.folder,
        env=os.environ | {"PYTHONPATH": str(run.folder), "PYTHONDONTWRITEBYTECODE": "1"},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    while not marker.exists():
        assert process.poll() is None, f"the run ended before {stage}"
        time.sleep(0.05)
    process.send_signal(signal.SIGKILL)
    process.wait()


def test_a_run_killed_at_every_stage_finishes_the_same_and_keeps_its_finished_shards(finished, tmp_path):
    run, kept = replace(finished, folder=tmp_path), {}
    for stage in ("cohort", "layout", "tune_dataset", "tune_targets", "fit_samples", "gather", "edges"):
        kill_during(run, stage)
        assert not (run.out / "edges.tsv").exists()
        if stage == "gather":
            kept = run.stamps("work/**/*.shard")
    assert run.jobs() == ["edges"]
    assert len(kept) == 7
    assert run.stamps("work/**/*.shard") == kept
    assert (run.out / "edges.tsv").read_bytes() == (finished.out / "edges.tsv").read_bytes()


def forget_the_results(run):
    shutil.rmtree(run.out / "store")
    (run.out / "edges.tsv").unlink()


def test_a_full_disk(finished, run):
    """A cap on file size fails a write as a full disk does, and needs no root."""
    forget_the_results(run)
    size = max(path.stat().st_size for path in finished.out.glob("store/*/*")) - 1
    done = run.start(
        succeeds=False, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))
    )
    assert "is full" in done.stderr
    assert not (run.out / "store").exists()
    assert run.jobs() == ["edges", "gather"]
    assert (run.out / "edges.tsv").read_bytes() == (finished.out / "edges.tsv").read_bytes()


def test_damaged_shards_are_noticed_and_only_they_are_computed_again(finished, run):
    forget_the_results(run)
    emptied, *_, altered = sorted(run.work.glob("*/fitted/*.shard"))
    content = bytearray(altered.read_bytes())
    content[len(content) // 2] ^= 1
    for shard, damage in ((emptied, b""), (altered, content)):
        stamp = shard.stat().st_mtime_ns
        shard.write_bytes(damage)
        os.utime(shard, ns=(stamp, stamp))
    assert f"{emptied.name} was damaged" in run.start(succeeds=False).stderr
    assert not (run.out / "edges.tsv").exists()
    assert run.jobs() == ["edges", f"fit_samples.{emptied.stem}", f"fit_samples.{altered.stem}", "gather"]
    assert (run.out / "edges.tsv").read_bytes() == (finished.out / "edges.tsv").read_bytes()


def test_a_job_ends_when_its_run_dies(tmp_path):
    code = "import sys, time; from varinet.workflow.lock import *; end_with_the_run(Path(sys.argv[1])); "
    with (tmp_path / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        command = [sys.executable, "-uc", code + "print('working'); time.sleep(600)", lock.name]
        job = subprocess.Popen(command, stdout=subprocess.PIPE)
        assert job.stdout.readline() == b"working\n"
        assert job.poll() is None
    assert job.wait(timeout=60) == 1


def test_a_damaged_matrix_is_read_again_and_the_shards_are_kept(finished, run):
    forget_the_results(run)
    (matrix,) = run.out.glob("cohort/expression*")
    matrix.write_bytes(b"")
    assert f"{matrix.name} has changed" in run.start(succeeds=False).stderr
    assert run.jobs() == ["cohort", "dataset", "edges", "gather", "inputs", "layout", "scan"]
    assert (run.out / "edges.tsv").read_bytes() == (finished.out / "edges.tsv").read_bytes()
