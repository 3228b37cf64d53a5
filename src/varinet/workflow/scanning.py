"""Scanning a batch of a stored cohort's modulators."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from varinet.config.enrichment import EnrichmentSettings
from varinet.config.model import CALLED
from varinet.inputs.cohort import Cohort
from varinet.scanning.gene_sets import ChosenSets, choose_sets
from varinet.scanning.run import scan_dataset, scan_each, unscanned
from varinet.scanning.tables import BEST_PAIRS
from varinet.store.cohort import StoredCohort
from varinet.store.scan import Scan, Scanned
from varinet.workflow.batches import Batches

_sets: dict[tuple[Path, EnrichmentSettings], ChosenSets] = {}
"""No modulator has a say in them, so a worker chooses them once in a run."""


def scan_batch(folder: Path, names: Iterable[str], sets: EnrichmentSettings | None) -> Iterator[Scanned]:
    """One scan after another. With `sets` None the tests are switched off."""
    cohort = StoredCohort(folder).read()
    cohort = replace(cohort, notes=cohort.notes[:0])  # a scan needs only those of its own modulator
    for name in names:
        if sets is None:
            yield Scanned(
                unscanned(name, len(cohort.outline(name).samples), "The tests were switched off."), None
            )
            continue
        yield scan_dataset(cohort.dataset(name), _chosen(folder, cohort, sets))


def screen_batch(
    folder: Path,
    batches: Batches,
    number: int,
    sets: EnrichmentSettings,
    progress: Callable[[int, int], None],
) -> Scan:
    """A batch of a screen, counted from 1. An unusable modulator has a row that says why."""
    names = batches.names[number - 1]
    cohort = StoredCohort(folder).read(names)
    screened = [name for batch in batches.names for name in batch]
    scans = []
    for scan in scan_each(cohort, _chosen(folder, cohort, sets), screened):
        scans.append(_trimmed(scan))
        progress(len(scans), len(names))
    return Scan.join(scans)


def _trimmed(scan: Scan) -> Scan:
    """A small scan lists every pair. A screen keeps the calls and the best."""
    pairs = scan.tables["pairs"]
    is_called = (pairs[["q_coexpression", "q_direct"]] < CALLED).any(axis=1)
    place = pairs[["coexpression", "direct"]].abs().max(axis=1).rank(ascending=False, method="first")
    return Scan(scan.tables | {"pairs": pairs[is_called | (place <= BEST_PAIRS)]})


def _chosen(folder: Path, cohort: Cohort, sets: EnrichmentSettings) -> ChosenSets:
    if (folder, sets) not in _sets:
        _sets[folder, sets] = choose_sets(cohort, sets)
    return _sets[folder, sets]
