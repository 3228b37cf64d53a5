"""Scanning a batch of a stored cohort's modulators."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from varinet.config.enrichment import EnrichmentSettings
from varinet.scanning.gene_sets import ChosenSets, choose_sets
from varinet.scanning.run import scan_dataset, unscanned
from varinet.store.cohort import StoredCohort
from varinet.store.scan import Scanned

_sets: dict[tuple[Path, EnrichmentSettings], ChosenSets] = {}
"""No modulator has a say in them, so a worker chooses them once in a run."""


def scan_batch(folder: Path, names: Iterable[str], sets: EnrichmentSettings | None) -> Iterator[Scanned]:
    """One scan after another. With `sets` None the tests are switched off."""
    cohort = StoredCohort(folder).read()
    for name in names:
        if sets is None:
            yield Scanned(
                unscanned(name, len(cohort.outline(name).samples), "The tests were switched off."), None
            )
            continue
        if (folder, sets) not in _sets:
            _sets[folder, sets] = choose_sets(cohort, sets)
        yield scan_dataset(cohort.dataset(name), _sets[folder, sets])
