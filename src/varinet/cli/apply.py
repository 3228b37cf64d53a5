"""`varinet apply`: a fitted model on a second cohort."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from varinet.analysis import replication
from varinet.config.files import merge, read_config
from varinet.config.inputs import InputSettings
from varinet.config.run import RunSettings
from varinet.errors import InputError
from varinet.inputs.columns import is_class
from varinet.inputs.covariates import automatic_covariates
from varinet.inputs.dataset import Dataset
from varinet.inputs.notes import Notes
from varinet.inputs.prepare import prepare_cohort
from varinet.inputs.sample_tables import LINEAGE, read_sample_tables
from varinet.inputs.units import found_units
from varinet.profiler import NetworkProfiler, load
from varinet.text import write_table

FILES = ("dropped.tsv", "predictions.tsv", "replication.tsv")


def apply_model(
    folder: Path,
    outdir: Path,
    modulator: str | None,
    configs: list[Path],
    options: dict[str, Any],
    columns: list[str] | None,
    adjust: bool,
    ids_reused: bool,
) -> None:
    """`configs` and `options` describe the second cohort, and `columns` are its modulator's."""
    if taken := [outdir / name for name in FILES if (outdir / name).exists()]:
        raise InputError(f"{taken[0]} exists already and was left as it is. Choose another outdir.")
    model, notes = load(folder, modulator), Notes()
    given = merge(*map(read_config, configs), options, {} if adjust else {"covariates": []})
    data = _second_cohort(model.data_, _settings(model.data_, given, columns), adjust)
    cohort = replication.comparable(model, data, notes, ids_reused)
    table = replication.replicate(model, cohort)
    predictions = replication.predict(model, cohort, notes)
    tables = (pd.concat([cohort.notes, notes.frame()]), predictions.rename_axis("sample"), table)
    for name, frame in zip(FILES, tables, strict=True):
        write_table(frame, outdir / name)
    print(*_summary(table, model, cohort), f"The table is {outdir / FILES[-1]}.", sep="\n")


def _settings(fitted: Dataset, given: dict[str, Any], columns: list[str] | None) -> InputSettings:
    """What is not `given` is as in the fit. A run's config will do: only its keys on reading count."""
    if not given.get("expression"):
        raise InputError("Give the second cohort with --expression, or with --configfile.")
    of_runs = RunSettings.model_fields.keys() - InputSettings.model_fields.keys()
    given = {key: value for key, value in given.items() if key not in of_runs and value is not None}
    name, kind, sources = fitted.modulator.name, fitted.modulator.kind, list(fitted.modulator.sources)
    listed = InputSettings.parse(given).modulators if "modulators" in given else ()
    own = next((each.model_dump() for each in listed if each.name == name or len(listed) == 1), {})
    columns = columns or own.get("columns") or sources
    if len(columns) != len(sources):
        raise InputError(f"Give --column once for each of the modulator's columns: {sources}.")
    asked = fitted.covariates.drop(columns=automatic_covariates(fitted))
    genes = list(fitted.regulators.union(fitted.targets))
    settings = InputSettings.parse(
        {"covariates": list(asked), "lineage": LINEAGE in fitted.covariates}
        | given
        | {"modulators": own | {"name": name, "kind": kind, "columns": columns}}
        | {"regulators": genes, "targets": genes}
    )
    typed = [column for column in settings.covariates if column in asked]
    typed = [column for column in typed if column not in (*settings.as_classes, *settings.as_numbers)]
    return settings.model_copy(
        update={
            "as_classes": (*settings.as_classes, *(column for column in typed if is_class(asked[column]))),
            "as_numbers": (
                *settings.as_numbers,
                *(column for column in typed if not is_class(asked[column])),
            ),
            "unit": _same_unit(fitted, settings) if settings.unit is None else settings.unit,
        }
    )


def _same_unit(fitted: Dataset, settings: InputSettings) -> str | None:
    """The column that the fit declared as its units, if the second cohort has one of that name."""
    if fitted.units is None or fitted.units.is_unique or found_units(fitted.notes):
        return None
    name = str(fitted.units.name)
    return name if read_sample_tables(settings, [], Notes()).has(name) else None


def _second_cohort(fitted: Dataset, settings: InputSettings, adjust: bool) -> Dataset:
    cohort = prepare_cohort(settings)
    if not adjust:
        cohort = replace(cohort, covariates=cohort.covariates[[]], automatic=())
    return cohort.dataset(fitted.modulator.name)


def _summary(table: pd.DataFrame, model: NetworkProfiler, cohort: Dataset) -> list[str]:
    units = cohort.units
    shared = "" if units is None or units.is_unique else f", from {units.nunique():,} units ({units.name})"
    lines = [f"Second cohort: {len(cohort.samples):,} samples{shared}."]
    for column, title in (("edge", "Edges"), ("change", f"Changes with {model.modulator_.name}")):
        counts = table.loc[table[column] != "", column].value_counts()
        verdicts = ", ".join(f"{verdict} {count:,}" for verdict, count in counts.items())
        lines.append(f"{title} ({counts.sum():,}): {verdicts or 'none to test'}.")
    return lines
