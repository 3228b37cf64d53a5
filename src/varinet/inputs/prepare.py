"""From the files that the settings name to a run's `Cohort`."""

from dataclasses import replace

import pandas as pd

from varinet.config.inputs import InputSettings, ModulatorSettings
from varinet.inputs.assemble import Asked, Request, assemble, samples_of
from varinet.inputs.background import other_columns, sample_labels
from varinet.inputs.cohort import Cohort
from varinet.inputs.dataset import Dataset
from varinet.inputs.gene_lists import gene_choice
from varinet.inputs.layout import find_layout, label_columns
from varinet.inputs.measured import Declared, declared_type, read_column
from varinet.inputs.names import match
from varinet.inputs.notes import Notes
from varinet.inputs.official.catalogue import check_public_file
from varinet.inputs.official.expression import tidy_expression
from varinet.inputs.prior import with_prior
from varinet.inputs.sample_tables import SampleTables, as_spelt_in, read_sample_tables
from varinet.inputs.screening import every_modulator, without_ids
from varinet.inputs.tables import read_matrix


def read_tables(settings: InputSettings) -> tuple[SampleTables, Notes]:
    """The first step of `prepare_cohort`, for a caller that needs the sample tables too."""
    notes = Notes()
    wanted = [name for modulator in settings.modulators for name in modulator.columns]
    for path in settings.files():
        check_public_file(path)
    return read_sample_tables(settings, [*wanted, *_adjusted(settings), *_declared(settings)], notes), notes


def prepare_cohort(settings: InputSettings, read: tuple[SampleTables, Notes] | None = None) -> Cohort:
    """Read, match and clean the inputs, once for all modulators. With none named, all columns are."""
    tables, notes = read or read_tables(settings)
    expression = tidy_expression(read_matrix(settings.expression, notes, settings.cleaning.layer), notes)
    regulators = gene_choice(settings.regulators, "regulators", expression, notes)
    targets = gene_choice(settings.targets, "targets", expression, notes)

    names = [*expression.frame.columns, *next(iter(label_columns(expression).values()), [])]
    ids = tables.possible_ids(names, notes)
    known = [
        (table.source, as_spelt_in(column, names))
        for table, own in zip(tables.tables, ids, strict=True)
        for column in own
    ]
    layout = find_layout(
        expression, known, [*(regulators.names or ()), *(targets.names or ())], settings.genes_in
    )
    tables = tables.linked(ids, samples_of(layout, notes), notes)

    modulators = [] if settings.modulators else every_modulator(tables)
    for modulator in settings.modulators:
        own = Notes()
        modulators.append(Asked(modulator, [tables.column(name, own) for name in modulator.columns], own))
    unasked = settings.lineage and not match(["lineage"], settings.covariates)
    request = Request(
        [link for _, link in tables.usable()],
        modulators,
        [tables.column(name, notes) for name in settings.covariates],
        tables.column(settings.unit, notes) if isinstance(settings.unit, str) else settings.unit,
        regulators,
        targets,
        settings.cleaning,
        tables.lineage(notes) if unasked else None,
        _declared(settings),
    )
    cohort = assemble(expression, layout, request, notes)
    cohort = cohort if settings.modulators else without_ids(cohort)
    columns = other_columns(tables, cohort.samples)
    columns = columns.join(cohort.columns.drop(columns=list(columns), errors="ignore"))
    columns = columns.drop(columns=list(match(_adjusted(settings), columns).values()))
    labels = sample_labels(tables, cohort.samples, expression.sample_labels)
    return with_prior(
        replace(cohort, columns=columns, sample_labels=labels), settings.prior, settings.prior_only
    )


def prepare(settings: InputSettings, modulator: ModulatorSettings) -> Dataset:
    """The data set of a single modulator."""
    return prepare_cohort(settings).dataset(modulator.name)


def sample_column(settings: InputSettings, name: str, samples: pd.Index) -> pd.Series:
    """Another column of the sample tables, as numbers or classes, for `samples`; NaN where it is missing."""
    notes = Notes()
    column = read_sample_tables(settings, [name], notes).linked_to(samples).column(name, notes)
    tumours = samples.difference(column.link.normals)
    return read_column(column, tumours, declared_type(name, _declared(settings)), notes).reindex(samples)


def _adjusted(settings: InputSettings) -> list[str]:
    return [*settings.covariates, *([settings.unit] if settings.unit else [])]


def _declared(settings: InputSettings) -> Declared:
    return dict.fromkeys(settings.as_classes, "classes") | dict.fromkeys(settings.as_numbers, "numbers")
