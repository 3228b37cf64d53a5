"""What happens around Snakemake's jobs when varinet is the main workflow and not a module of another."""

import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

from varinet.errors import InputError
from varinet.workflow import lock, workers
from varinet.workflow.folder import RunFolder
from varinet.workflow.layout import Layout
from varinet.workflow.progress import QUIET, Monitor, Refusal, failures, tell


class Hooks:
    """`workflow` is Snakemake's, and `layouts` gives those of the modulators prepared so far."""

    def __init__(self, workflow: Any, outdir: Path, layouts: Callable[[], list[Layout]]) -> None:
        self.workflow, self.folder, self.layouts = workflow, RunFolder(outdir), layouts
        self.is_locked, self.worker = False, workers.JOB
        self._until_exit, self._while_jobs_run = ExitStack(), ExitStack()
        with self._refusing():
            self.folder.jobs.mkdir(parents=True, exist_ok=True)

    @contextmanager
    def _refusing(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            raise Refusal(error) from None
        except OSError as error:
            raise Refusal(f"Cannot write to {self.folder.path}: {error.strerror}.") from None

    def clear_stale_lock(self) -> None:
        """This is also called for a dry run or --unlock, which must go on."""
        try:
            if host := lock.clear_if_stale(self.folder.path, self.folder.lock):
                raise InputError(
                    f"A run on {host} has locked {self.folder.path}. If you are sure that it has ended, "
                    "give the same command once with --unlock."
                )
        except (InputError, OSError) as error:
            if QUIET in os.environ:
                raise Refusal(error) from None
            tell(str(error))

    def start(self) -> None:
        dag = self.workflow.dag
        with self._refusing():
            self.is_locked = self._until_exit.enter_context(lock.holding(self.folder.lock))
            lock.name_this_host(self.folder.path)
            if not self.workflow.touch:
                self.folder.begin(
                    pending=_outputs(dag.needrun_jobs()),
                    current=_outputs(dag.jobs) if any(job.rule.name == "all" for job in dag.jobs) else None,
                    in_use=[Path(path).resolve() for path in self.workflow.configfiles],
                )
        if self.workflow.local_exec:
            # Snakemake's limit of 100 submissions a second has no switch, and polls once a second for every
            # job that has ever finished. Local jobs need no limit.
            self.workflow.scheduler.job_rate_limiter = None
        with suppress(OSError):  # without a socket, each job starts a process of its own
            self.worker = self._while_jobs_run.enter_context(workers.serving())
        self._while_jobs_run.enter_context(Monitor(self.folder.jobs, self.layouts))

    def succeed(self) -> None:
        self._while_jobs_run.close()
        for layout in self.layouts():
            layout.remove_other_shards()
        for folder in self.folder.end():
            tell(f"Files that you edited or added, or that an earlier version wrote, were kept in {folder}.")

    def fail(self) -> None:
        self._while_jobs_run.close()
        for folder in self.folder.earlier():
            tell(f"The earlier results, which this run was to replace, are in {folder}.")
        if messages := failures(self.folder.jobs):
            raise Refusal("\n".join(messages))


def _outputs(jobs: Any) -> list[Path]:
    """Without those that a rule names by an absolute path: downloads belong to no one run."""
    paths = (Path(path) for job in jobs for path in job.output)
    return [Path(os.path.normpath(path.absolute())) for path in paths if not path.is_absolute()]
