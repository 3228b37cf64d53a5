import json
from pathlib import Path

from varinet.analysis.screen import hits
from varinet.config.run import ScreenRun
from varinet.inputs.official.screens import drug_of
from varinet.paths import COHORT
from varinet.report.screen import write_screen_report
from varinet.store.cohort import StoredCohort
from varinet.text import read_result, write_json, write_table
from varinet.workflow import record
from varinet.workflow.screen import notes, write_config


def main(
    settings: ScreenRun,
    scan: Path,
    modulators: Path,
    neighbours: Path,
    inputs: Path,
    outdir: Path,
    page: Path,
    config: Path,
    provenance: Path,
    dropped: Path,
    networks: Path | None = None,
) -> None:
    cohort, ranks = StoredCohort(outdir / COHORT).read(), read_result(modulators)
    drugs = {name: drug_of(own.notes) for name, own in cohort.modulators.items()}
    best = hits(ranks, drugs, settings.screen.fit)
    if networks:
        write_config(settings.networks([cohort.modulators[name].settings for name in best]), networks)
    write_config(settings, config)
    write_json(
        record.provenance(settings.model_dump(mode="json"), json.loads(inputs.read_text())["files"]),
        provenance,
    )
    write_table(notes(cohort), dropped)
    write_screen_report(scan, cohort, read_result(neighbours, ["neighbour"]), best, settings, page)
