"""`varinet check`: read the inputs, and say what a run would use and need. Nothing is written."""

import os
from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from varinet import memory
from varinet.config.run import RunSettings, ScreenRun, StudySettings
from varinet.config.summaries import SummarySettings
from varinet.errors import InputError
from varinet.inputs.cohort import Cohort
from varinet.inputs.dataset import Dataset
from varinet.inputs.notes import examples
from varinet.inputs.official.catalogue import terms
from varinet.inputs.prepare import prepare_cohort, sample_column
from varinet.workflow.batches import Batches
from varinet.workflow.forecast import Forecast, forecast, screen_forecast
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
    for sentence in terms(path.name for path in settings.files() if not path.exists()):
        print(sentence)
    cohort = prepare_cohort(settings.inputs())
    count = int(cores) if cores and cores != "all" else os.cpu_count() or 1
    if isinstance(settings, ScreenRun):
        needs = _check_screen(settings, cohort, count)
    else:
        needs = _check_run(settings, cohort, count)
    print(f"Time:    about {duration(needs.seconds)} on {count} {'cores' if count > 1 else 'core'}", end="")
    print(f" ({duration(needs.cpu_seconds)} of CPU time)")
    print(f"Memory:  about {amount(needs.megabytes)} in the largest job")
    print(f"Disk:    about {amount(needs.disk_megabytes)} in {settings.outdir}")
    if settings.case:
        print("These figures leave out the case's own procedure.")
    if needs.megabytes > (available := memory.available_megabytes()):
        print(f"This machine has {amount(available)} of memory, so `varinet run` would refuse to start here.")


def _check_run(settings: RunSettings, cohort: Cohort, cores: int) -> Forecast:
    from varinet.stages import count_points

    sizes = {}
    for modulator in settings.modulators:
        data = cohort.dataset(modulator.name)
        sizes[modulator.name] = size_of(data, count_points(data, settings.model))
        print(*describe(data), "", sep="\n")
        preflight(data, settings.summaries, settings.gene_set_files())
        if modulator.name in settings.predicted():
            from varinet.analysis.xprediction.task import dataset_outcome

            outcome = sample_column(settings, str(settings.xprediction.outcome), data.samples)
            dataset_outcome(data, outcome, settings.xprediction)
    return forecast(settings, sizes, cores)


def _check_screen(settings: ScreenRun, cohort: Cohort, cores: int) -> Forecast:
    unnoted = replace(cohort, notes=cohort.notes[:0])
    problems = {name: problem for name in cohort.modulators if (problem := unnoted.problem(name))}
    usable = [name for name in cohort.modulators if name not in problems]
    print(f"A screen of {len(usable):,} modulators: {examples(usable)}")
    print(
        f"The cohort: {len(cohort.samples):,} samples, {len(cohort.regulators):,} regulators, "
        f"{len(cohort.targets):,} targets"
    )
    print(*_notes(cohort.notes), "", sep="\n")
    for name, problem in list(problems.items())[:MOST_NOTES]:
        print(f"Skipped {name!r}: {problem}")
    if len(problems) > MOST_NOTES:
        print(f"and {len(problems) - MOST_NOTES:,} more; a screen lists all in skipped.tsv")
    if not usable:
        raise InputError("No modulator can be screened.")
    preflight(cohort.dataset(usable[0]), SummarySettings(), settings.gene_set_files())
    if settings.screen.fit:
        print(f"These figures leave out the networks of the best {settings.screen.fit}.")
    return screen_forecast(settings, Batches.of(cohort, settings.screen.batch), cores)


def describe(data: Dataset) -> Iterator[str]:
    yield (
        f"{data.modulator.name} ({data.modulator.kind}): {len(data.samples):,} samples, "
        f"{len(data.regulators):,} regulators, {len(data.targets):,} targets"
    )
    yield from _notes(data.notes)


def _notes(notes: pd.DataFrame) -> Iterator[str]:
    groups = notes.groupby(["kind", "action", "reason"], sort=False)["name"].agg(list)
    for (kind, action, reason), names in groups.head(MOST_NOTES).items():
        subject = (
            f"{kind} {names[0]!r}" if len(names) == 1 else f"{len(names):,} {kind}s ({examples(names, 3)})"
        )
        yield f"  {subject} {action}: {reason}"
    if len(groups) > MOST_NOTES:
        yield f"  and {sum(map(len, groups.iloc[MOST_NOTES:])):,} more notes; a run lists all in dropped.tsv"


def amount(megabytes: float) -> str:
    return f"{megabytes / 1000:.1f} GB" if megabytes >= 1000 else f"{float(f'{megabytes:.2g}'):g} MB"
