import json
from pathlib import Path

import yaml

from varinet.config.run import RunSettings
from varinet.store.cohort import StoredCohort
from varinet.store.dataset import read_outline
from varinet.text import atomic, write_json, write_table
from varinet.workflow import record


def main(
    settings: RunSettings,
    stores: list[Path],
    inputs: Path,
    cohort: Path,
    config: Path,
    provenance: Path,
    dropped: Path,
) -> None:
    stored = StoredCohort(cohort.parent)
    write_table(record.dropped(map(read_outline, stores), stored.labels), dropped)
    merged = settings.model_dump(mode="json")
    with atomic(config) as partial:
        partial.write_text(yaml.safe_dump(merged, sort_keys=False, allow_unicode=True), encoding="utf-8")
    write_json(record.provenance(merged, json.loads(inputs.read_text())["files"]), provenance)
