import json
import subprocess

from varinet.workflow import workers
from varinet.workflow.progress import failures


def test_a_worker_is_used_again_unless_its_job_fails_or_is_killed(tmp_path):
    (tmp_path / "jobs").mkdir()

    def run(command, name, body):
        """The exit code, and the process that ran the job."""
        script, file, log = tmp_path / "script.py", tmp_path / "jobs" / name, tmp_path / "log"
        script.write_text(f"import os\ndef main(names: list[str]):\n print(os.getpid(), flush=True)\n {body}")
        # Far more than a command line holds.
        arguments = {"threads": 1, "outdir": str(tmp_path), "names": ["a long name"] * 300_000}
        job = {"script": str(script), "arguments": arguments, "label": name, "outputs": [f"{tmp_path}/out"]}
        file.write_text(json.dumps(job | {"memory": [], "is_module": False, "is_locked": False}))
        return subprocess.call([*command, file, log]), log.read_text().splitlines()[1]

    bodies = {"a": "assert len(names) == 300_000", "b": "1 / 0", "c": "os.kill(os.getpid(), 9)", "d": "pass"}
    with workers.serving() as command:
        codes, processes = zip(*(run(command, *job) for job in bodies.items()), strict=True)
    assert codes == (0, 1, 1, 0)
    assert processes[0] == processes[1] and len(set(processes)) == 3
    failed, killed = failures(tmp_path / "jobs")
    assert failed.startswith("ZeroDivisionError") and killed.startswith("The job 'c' was interrupted")
