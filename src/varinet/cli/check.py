"""`varinet check`: read the inputs, and say what a run would use and need. Nothing is written."""

import os
from collections.abc import Iterator

from varinet import memory
from varinet.config.run import RunSettings, StudySettings
from varinet.errors import InputError
from varinet.inputs.dataset import Dataset
from varinet.inputs.notes import examples
from varinet.inputs.official.catalogue import terms
from varinet.inputs.prepare import prepare_cohort, sample_column
from varinet.workflow.forecast import forecast
from varinet.workflow.preflight import preflight
from varinet.workflow.progress import duration
from varinet.workflow.record import size_of

MOST_NOTES = 20


def check(settings: RunSettings | StudySettings, cores: str | None) -> None:
    if isinstance(settings, StudySettings) or settings.demo:
        print("The config is valid. It simulates its own data, so there are no inputs to check.")
        return
    if cores not in (None, "all") and not (str(cores).isdigit() and int(str(cores))):
        raise InputError(f"--cores takes a number or 'all', not {cores!r}.")
    from varinet.stages import count_points

    for sentence in terms(path.name for path in settings.files() if not path.exists()):
        print(sentence)
    cohort, sizes = prepare_cohort(settings.inputs()), {}
    for modulator in settings.modulators:
        data = cohort.dataset(modulator.name)
        sizes[modulator.name] = size_of(data, count_points(data, settings.model))
        print(*describe(data), "", sep="\n")
        preflight(data, settings.summaries, settings.gene_set_files())
        if modulator.name in settings.predicted():
            from varinet.analysis.xprediction.task import dataset_outcome

            outcome = sample_column(settings, str(settings.xprediction.outcome), data.samples)
            dataset_outcome(data, outcome, settings.xprediction)
    count = int(cores) if cores and cores != "all" else os.cpu_count() or 1
    needs = forecast(settings, sizes, count)
    print(f"Time:    about {duration(needs.seconds)} on {count} {'cores' if count > 1 else 'core'}", end="")
    print(f" ({duration(needs.cpu_seconds)} of CPU time)")
    print(f"Memory:  about {amount(needs.megabytes)} in the largest job")
    print(f"Disk:    about {amount(needs.disk_megabytes)} in {settings.outdir}")
    if settings.case:
        print("These figures leave out the case's own procedure.")
    if needs.megabytes > (available := memory.available_megabytes()):
        print(f"This machine has {amount(available)} of memory, so `varinet run` would refuse to start here.")


def describe(data: Dataset) -> Iterator[str]:
    yield (
        f"{data.modulator.name} ({data.modulator.kind}): {len(data.samples):,} samples, "
        f"{len(data.regulators):,} regulators, {len(data.targets):,} targets"
    )
    groups = data.notes.groupby(["kind", "action", "reason"], sort=False)["name"].agg(list)
    for (kind, action, reason), names in groups.head(MOST_NOTES).items():
        subject = (
            f"{kind} {names[0]!r}" if len(names) == 1 else f"{len(names):,} {kind}s ({examples(names, 3)})"
        )
        yield f"  {subject} {action}: {reason}"
    if len(groups) > MOST_NOTES:
        yield f"  and {sum(map(len, groups.iloc[MOST_NOTES:])):,} more notes; a run lists all in dropped.tsv"


def amount(megabytes: float) -> str:
    return f"{megabytes / 1000:.1f} GB" if megabytes >= 1000 else f"{float(f'{megabytes:.2g}'):g} MB"
