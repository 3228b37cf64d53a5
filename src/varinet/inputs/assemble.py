"""The steps from an oriented table and its sample columns to a `Cohort`, shared by Python and files."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Literal

import pandas as pd

from varinet.config.genes import CleaningSettings
from varinet.config.inputs import MIN_SAMPLES, ModulatorSettings
from varinet.errors import InputError
from varinet.inputs.codes import settle_codes
from varinet.inputs.cohort import Cohort, draw_gaps, in_one_layout
from varinet.inputs.columns import as_classes
from varinet.inputs.covariates import OTHER
from varinet.inputs.depth import depth_covariate
from varinet.inputs.expression import ANNOTATION
from varinet.inputs.genes import GeneChoice
from varinet.inputs.layout import Layout
from varinet.inputs.matrix import clean_matrix
from varinet.inputs.measured import NORMAL, Declared, declared_type, measure, read_column
from varinet.inputs.names import as_names, match
from varinet.inputs.notes import Notes, examples, short
from varinet.inputs.pairing import patient_of
from varinet.inputs.samples import Link, Linked
from varinet.inputs.tables import Table
from varinet.reference import gene_table


@dataclass(frozen=True)
class Asked:
    """A modulator, its columns, and what was noted while they were found."""

    settings: ModulatorSettings
    columns: Sequence[Linked]
    notes: Notes = field(default_factory=Notes)


@dataclass(frozen=True)
class Request:
    """What is to be fitted, apart from the expression values."""

    links: Sequence[Link]
    """The tables whose samples make the cohort; with none, it is every sample."""
    modulators: Sequence[Asked]
    covariates: Sequence[Linked]
    unit: Linked | Literal[False] | None
    """False declares the samples independent."""
    regulators: GeneChoice
    targets: GeneChoice
    cleaning: CleaningSettings
    lineage: Linked | None = None
    """A covariate that nobody asked for."""
    declared: Declared = field(default_factory=dict)


def samples_of(layout: Layout, notes: Notes) -> pd.Index:
    given = set(layout.samples) - {""}
    annotation = set(filter(ANNOTATION.fullmatch, given))
    notes.add("column", annotation, "ignored", "annotation, not a sample")
    return pd.Index(sorted(given - annotation), dtype="str", name="sample")


def assemble(table: Table, layout: Layout, request: Request, notes: Notes) -> Cohort:
    way = "rows, samples in columns" if layout.id_column is None else "columns, samples in rows"
    notes.about_file(table.source, "read", f"genes in {way}")
    samples = _described(samples_of(layout, notes), request.links, notes)
    covariates, units = _adjustments(request, samples, table.source, notes)

    sheet = pd.concat([covariates, _no_genes(table, request, covariates.index)], axis=1)
    cleaned = clean_matrix(table, layout, sheet, request.regulators, request.targets, request.cleaning, notes)
    matrix, samples = cleaned.values, cleaned.values.index
    covariates = covariates.loc[samples]
    for column in request.covariates:
        if not declared_type(column.name, request.declared):
            values = covariates[column.name]
            covariates[column.name] = settle_codes(values, column.cells, True, column.source, notes)
    unasked = (_lineage(request.lineage, samples), depth_covariate(cleaned, notes))
    automatic = [own for own in unasked if own is not None and not match([str(own.name)], covariates)]
    covariates = pd.concat([covariates, *automatic], axis=1)

    gaps = matrix.isna()
    gaps = gaps.loc[:, gaps.any()]
    for gene, size in gaps.sum().items():
        notes.add("gene", str(gene), "filled", f"missing in {size:,} of {len(matrix):,} samples")
    return Cohort(
        in_one_layout(draw_gaps(matrix, covariates)),
        gaps,
        cleaned.regulators,
        cleaned.targets,
        {
            asked.settings.name: measure(
                asked.settings, asked.columns, samples, request.declared, asked.notes
            )
            for asked in request.modulators
        },
        covariates,
        tuple(str(column.name) for column in automatic),
        None if units is None else units[samples],
        _patients(samples),
        cleaned.labels,
        {},
        notes.frame(),
    )


def _described(samples: pd.Index, links: Sequence[Link], notes: Notes) -> pd.Index:
    if not links:
        return samples
    listed = {name for link in links for name in link.samples}
    described = samples[
        samples.isin({name for link in links for name in link.samples.difference(link.normals)})
    ]
    files = " or ".join(dict.fromkeys(short(link.source) for link in links))
    notes.add("sample", samples[~samples.isin(listed)], "dropped", f"has no row in {files}")
    notes.add("sample", listed.difference(described), "dropped", NORMAL)
    return described


def _adjustments(
    request: Request, samples: pd.Index, source: str, notes: Notes
) -> tuple[pd.DataFrame, pd.Series | None]:
    """The covariates and the units, of the samples that have them all."""
    covariates = pd.DataFrame(index=samples)
    for column in request.covariates:
        if column.name in covariates:
            raise InputError(f"Column {column.name!r} is given twice. Remove one of them.")
        is_unit = isinstance(request.unit, Linked) and request.unit.name == column.name
        kind = "classes" if is_unit else declared_type(column.name, request.declared)
        covariates[column.name] = read_column(column, samples, kind, notes)
    units = read_column(request.unit, samples, "classes", notes) if request.unit else None
    if request.unit is False:
        units = pd.Series(samples, samples, "category", "sample")
    covariates = (covariates if units is None else covariates[units.notna()]).dropna()
    if len(covariates) < MIN_SAMPLES:
        columns = [*request.covariates, *([request.unit] if request.unit else [])]
        files = ", ".join(dict.fromkeys(link.source for link in request.links))
        also = f"{examples(column.name for column in columns)} in" if columns else "a row in"
        raise InputError(
            f"Too few samples: {len(covariates)} are in {source}{f' and have {also} {files}' * bool(files)}. "
            f"A network needs at least {MIN_SAMPLES}."
        )
    return covariates, units


def _no_genes(table: Table, request: Request, samples: pd.Index) -> pd.DataFrame:
    """The modulators' columns that the expression table may hold too, under a name that is no gene's."""
    columns = {column.name: column for asked in request.modulators for column in asked.columns}
    held = match(columns, [*table.frame.columns, *as_names(table.frame.iloc[:, 0])])
    symbols = set(gene_table()["symbol"].str.casefold()) if held else set()
    found = {}
    for name in held:
        if name.casefold() not in symbols:
            with suppress(InputError):  # it is then no column of numbers
                found[name] = read_column(columns[name], samples, "numbers", Notes())
    return pd.DataFrame(found, samples).add_prefix("modulator ")


def _lineage(column: Linked | None, samples: pd.Index) -> pd.Series | None:
    if column is not None:
        with suppress(InputError):  # a table that gives most lines several lineages
            return as_classes(column.values(samples, as_classes, Notes()).astype(object).fillna(OTHER))
    return None


def _patients(samples: pd.Index) -> pd.DataFrame:
    """A column of the patients in TCGA barcodes, if some have several samples."""
    patients = pd.Series([patient_of(name) for name in samples.tolist()], samples, "str", "patient")
    return (
        as_classes(patients).to_frame()
        if patients.dropna().duplicated().any()
        else pd.DataFrame(index=samples)
    )
