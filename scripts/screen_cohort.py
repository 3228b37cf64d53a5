from pathlib import Path

from varinet.config.screen import ScreenInputs
from varinet.inputs.prepare import prepare_cohort
from varinet.inputs.screening import briefly_noted
from varinet.store.cohort import write_cohort
from varinet.workflow.batches import Batches


def main(settings: ScreenInputs, batch: int | None, cohort: Path, batches: Path) -> None:
    read = prepare_cohort(settings)
    write_cohort(briefly_noted(read), cohort.parent)
    Batches.of(read, batch).write(batches)
