from pathlib import Path

from varinet.config.enrichment import EnrichmentSettings
from varinet.paths import COHORT
from varinet.store.scan import write_scan
from varinet.workflow.scanning import scan_batch
from varinet.workflow.shards import repairing


def main(
    name: str,
    is_tested: bool,
    ontologies: tuple[str, ...],
    annotations: str,
    gmt: tuple[Path, ...],
    outdir: Path,
    scan: Path,
) -> None:
    sets = EnrichmentSettings.model_construct(ontologies=ontologies, annotations=annotations, gmt=gmt)
    with repairing(scan):
        (scanned,) = scan_batch(outdir / COHORT, [name], sets if is_tested else None)
    write_scan(scanned.scan, scan, scanned.edges)
