"""Reading shards in a job: a damaged one is removed, so that the next run computes it again."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from varinet.errors import DamagedError
from varinet.inputs.dataset import Dataset
from varinet.paths import COHORT
from varinet.store.dataset import read_dataset
from varinet.store.shards import read_shard
from varinet.workflow.layout import Layout, span

_REMEDY = "Run the same command again, and it will be computed anew."


def read(path: Path) -> Any:
    try:
        return read_shard(path)
    except DamagedError:
        path.unlink(missing_ok=True)
        raise DamagedError(f"{path.absolute()} was damaged and has been removed. {_REMEDY}") from None


@contextmanager
def repairing(data: Path) -> Iterator[None]:
    """`data` is under work/<modulator>. The fault may lie there or in the cohort: both are made again."""
    try:
        yield
    except DamagedError as error:
        (data.parents[2] / COHORT / "inputs.json").unlink(missing_ok=True)
        shutil.rmtree(data, ignore_errors=True)
        raise DamagedError(f"{error} {_REMEDY}") from None


def read_data(folder: Path, targets: str | None = None) -> Dataset:
    with repairing(folder):
        return read_dataset(folder, targets=span(targets) if targets else None)


def parts(layout: Layout) -> Iterator[tuple[Any, list[Any]]]:
    """Each group of targets' tuned and fitted shards, for `stages.gather`."""
    try:
        for some in layout.targets:
            yield read(layout.tuned(some)), [read(layout.fitted(some, where)) for where in layout.points]
    except DamagedError:
        # Find all of them now, or each would cost the user one more run.
        for path in layout.files():
            with suppress(DamagedError):
                read(path)
        raise
