from pathlib import Path

from varinet.paths import COHORT
from varinet.store.cohort import StoredCohort
from varinet.store.dataset import write_dataset
from varinet.workflow.shards import repairing


def main(outdir: Path, name: str, data: Path) -> None:
    with repairing(data):
        stored = StoredCohort(outdir / COHORT)
        write_dataset(stored.read().dataset(name), data, stored.matrix)
