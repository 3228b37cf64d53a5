from collections.abc import Callable
from pathlib import Path

from varinet.config.enrichment import EnrichmentSettings
from varinet.paths import COHORT
from varinet.store.scan import write_scan
from varinet.workflow.batches import Batches
from varinet.workflow.scanning import screen_batch
from varinet.workflow.shards import repairing


def main(
    batches: Path,
    number: int,
    ontologies: tuple[str, ...],
    annotations: str,
    gmt: tuple[Path, ...],
    outdir: Path,
    scan: Path,
    progress: Callable[[int, int], None],
) -> None:
    sets = EnrichmentSettings.model_construct(ontologies=ontologies, annotations=annotations, gmt=gmt)
    with repairing(scan):
        found = screen_batch(outdir / COHORT, Batches.read(batches), number, sets, progress)
    write_scan(found, scan)
