"""From data frames to a `Cohort` or a `Dataset`: what `scan`, `NetworkProfiler.fit` and `predict` call."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Literal, TypeAlias

import numpy as np
import pandas as pd

from varinet.config.genes import CleaningSettings, GeneSettings
from varinet.config.inputs import MIN_SAMPLES, ModulatorSettings
from varinet.errors import InputError
from varinet.inputs.assemble import Asked, Request, assemble, samples_of
from varinet.inputs.cohort import Cohort
from varinet.inputs.dataset import Dataset, Modulator
from varinet.inputs.frames import as_columns, as_table, from_obs
from varinet.inputs.gene_lists import gene_choice
from varinet.inputs.layout import Layout, find_layout
from varinet.inputs.names import as_names
from varinet.inputs.new_samples import align_new
from varinet.inputs.notes import Notes
from varinet.inputs.pairing import pair_samples
from varinet.inputs.samples import link_columns

__all__ = ["align", "align_cohort", "align_new"]

Genes = Iterable[Any] | Mapping[str, Any] | GeneSettings | str | Path | None
Units: TypeAlias = pd.Series | Literal[False] | None


def align(
    expression: pd.DataFrame,
    modulator: pd.Series | pd.DataFrame | Modulator | None,
    regulators: Genes = None,
    targets: Genes = None,
    covariates: pd.Series | pd.DataFrame | None = None,
    cleaning: CleaningSettings | Mapping[str, Any] | None = None,
    units: Units = None,
) -> Dataset:
    """Match the samples by index, and check and clean everything as is done for files.

    `regulators` and `targets` are gene names, a file, or a mapping such as `{"most_variable": 500}`.
    `cleaning` is a mapping such as `{"transform": "none"}`. `units=False` declares the samples independent.
    """
    cohort = cohort_of(expression, modulator, False, regulators, targets, covariates, units, cleaning)
    return cohort.dataset(next(iter(cohort.modulators)))


def align_cohort(
    expression: pd.DataFrame,
    modulators: pd.Series | pd.DataFrame | Modulator | None,
    regulators: Genes = None,
    targets: Genes = None,
    covariates: pd.Series | pd.DataFrame | None = None,
    cleaning: CleaningSettings | Mapping[str, Any] | None = None,
    units: Units = None,
) -> Cohort:
    """As `align`, but each column of a DataFrame is a modulator of its own, NaN where it was not measured."""
    return cohort_of(expression, modulators, True, regulators, targets, covariates, units, cleaning)


def cohort_of(
    expression: pd.DataFrame,
    modulator: pd.Series | pd.DataFrame | Modulator | None,
    apart: bool,
    regulators: Genes,
    targets: Genes,
    covariates: pd.Series | pd.DataFrame | None,
    units: Units,
    cleaning: CleaningSettings | Mapping[str, Any] | None,
) -> Cohort:
    """`apart` makes each column of a DataFrame a modulator; otherwise they make one together."""
    notes = Notes()
    cleaning = CleaningSettings.parse(dict(cleaning or {}))
    table = as_table(expression, cleaning.layer)
    rows = as_names(table.frame.iloc[:, 0])
    if isinstance(modulator, Modulator):
        given = modulator.sources if modulator.kind in ("module", "survival") else modulator.values
        described = {"name": modulator.name, "kind": modulator.kind}
    else:
        given, described = modulator, {"kind": "none" if modulator is None else "auto"}
    roles = {"modulator": given, "covariates": covariates, "units": None if units is False else units}
    columns = [as_columns(from_obs(expression, given), role, rows) for role, given in roles.items()]
    if not columns[0] and described["kind"] != "none":
        raise InputError("modulator: the table has no columns. Pass None for a pooled network.")
    if len(columns[2]) > 1:
        raise InputError("units: give one Series, which names each sample's donor, patient or line.")

    # The documented way round wins whenever it can: numbered rows and columns would match both ways.
    known = [(own[0].source, list(own[0].cells.index)) for own in columns if own][:1]
    as_documented = not known or len(pair_samples(known[0][1], rows)) >= min(MIN_SAMPLES, len(rows))
    layout = Layout(0, rows) if as_documented else find_layout(table, known)
    samples = samples_of(layout, notes)
    sources, adjusted, unit = linked = [link_columns(own, samples, table.source) for own in columns]
    links = [own[0].link for own in linked if own][:1]
    for link in links:
        link.note_spellings(notes)
    groups = [[column] for column in sources] if apart and described["kind"] == "auto" else [sources]
    modulators = [
        Asked(ModulatorSettings.parse({**described, "columns": [column.name for column in own]}), own)
        for own in groups
    ]
    names = pd.Index([asked.settings.name for asked in modulators])
    if names.has_duplicates:
        raise InputError(f"modulator: two columns are named {names[names.duplicated()][0]!r}. Rename one.")
    request = Request(
        links,
        modulators,
        adjusted,
        unit[0] if unit else False if units is False else None,
        gene_choice(_gene_settings(regulators, "regulators"), "regulators", table, notes),
        gene_choice(_gene_settings(targets, "targets"), "targets", table, notes),
        cleaning,
    )
    return assemble(table, layout, request, notes)


def _gene_settings(genes: Genes, role: str) -> GeneSettings | None:
    if genes is None or isinstance(genes, GeneSettings):
        return genes
    if isinstance(genes, Mapping):
        return GeneSettings.parse(dict(genes))
    if isinstance(genes, str | Path):
        settings = GeneSettings.parse({"file": genes})
        if not (settings.file and settings.file.exists()):
            raise InputError(f"{role}: no such file: {genes}. For a single gene, pass [{str(genes)!r}].")
        return settings
    if not isinstance(genes, Iterable) or np.ndim(np.asarray(genes, dtype=object)) > 1:
        raise InputError(f'{role}: give gene names, a file, or a mapping such as {{"most_variable": 500}}.')
    return GeneSettings(genes=tuple(filter(None, as_names(genes))))
