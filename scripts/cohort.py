from dataclasses import asdict
from pathlib import Path

from varinet.config.inputs import InputSettings
from varinet.cost import Size
from varinet.inputs.prepare import prepare_cohort
from varinet.store.cohort import write_cohort
from varinet.text import write_json


def main(settings: InputSettings, cohort: Path, markers: list[Path]) -> None:
    for marker in markers[0].parent.glob("[0-9a-f]" * 16):  # of modulators that have left the cohort
        marker.unlink()
    read = prepare_cohort(settings)
    write_cohort(read, cohort.parent)
    size = Size(len(read.samples), len(read.regulators), len(read.targets), points=len(read.samples))
    for marker in markers:
        write_json(asdict(size), marker)
