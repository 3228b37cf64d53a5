from pathlib import Path

from varinet.config.inputs import InputSettings
from varinet.inputs.prepare import prepare_cohort
from varinet.store.cohort import write_cohort


def main(settings: InputSettings, cohort: Path, markers: list[Path]) -> None:
    for marker in markers[0].parent.glob("[0-9a-f]" * 16):  # of modulators that have left the cohort
        marker.unlink()
    write_cohort(prepare_cohort(settings), cohort.parent)
    for marker, modulator in zip(markers, settings.modulators, strict=True):
        marker.write_text(modulator.model_dump_json())
