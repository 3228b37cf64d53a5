import json
import subprocess
import sys

import pytest

from varinet.workflow import workers
from varinet.workflow.job import WORKER_MEGABYTES
from varinet.workflow.progress import failures


def run(tmp_path, command, name, body):
    """The exit code, and the lines of the log, of which the second names the process."""
    (tmp_path / "jobs").mkdir(exist_ok=True)
    script, file, log = tmp_path / "script.py", tmp_path / "jobs" / name, tmp_path / "log"
    script.write_text(f"import os\ndef main(names: list[str]):\n print(os.getpid(), flush=True)\n {body}")
    # Far more than a command line holds.
    arguments = {"threads": 1, "outdir": str(tmp_path), "names": ["a long name"] * 300_000}
    job = {"script": str(script), "arguments": arguments, "label": name, "outputs": [f"{tmp_path}/out"]}
    file.write_text(json.dumps(job | {"memory": [], "is_module": False, "is_locked": False}))
    return subprocess.call([*command, file, log]), log.read_text().splitlines()


def test_a_worker_is_used_again_unless_its_job_fails_or_is_killed(tmp_path):
    bodies = {"a": "assert len(names) == 300_000", "b": "1 / 0", "c": "os.kill(os.getpid(), 9)", "d": "pass"}
    with workers.serving() as command:
        codes, logs = zip(*(run(tmp_path, command, *job) for job in bodies.items()), strict=True)
    processes = [log[1] for log in logs]
    assert codes == (0, 1, 1, 0)
    assert processes[0] == processes[1] and len(set(processes)) == 3
    failed, killed = failures(tmp_path / "jobs")
    assert failed.startswith("ZeroDivisionError") and killed.startswith("The job 'c' was interrupted")


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere only the peak is known")
def test_a_worker_ends_for_the_memory_that_it_keeps_and_not_for_what_it_freed(tmp_path):
    large = f"large = b'x' * {(WORKER_MEGABYTES + 50) * 10**6}"
    bodies = {"frees": large, "small": "pass", "keeps": f"os.{large}", "after": "pass"}
    with workers.serving() as command:
        logs = {name: run(tmp_path, command, name, body)[1] for name, body in bodies.items()}
    assert logs["frees"][1] == logs["small"][1] == logs["keeps"][1] != logs["after"][1]
    assert int(logs["small"][-1].split()[-2]) < WORKER_MEGABYTES < int(logs["frees"][-1].split()[-2])
