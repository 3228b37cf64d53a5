"""`varinet apply`: a fitted model on a second cohort."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from varinet.analysis.replication import Replication
from varinet.analysis.replication.edges import predict
from varinet.analysis.replication.second import Matching, comparable
from varinet.config.files import merge, read_config
from varinet.config.inputs import InputSettings
from varinet.config.run import RunSettings
from varinet.errors import InputError
from varinet.inputs.background import other_ids
from varinet.inputs.columns import is_class
from varinet.inputs.covariates import automatic_covariates
from varinet.inputs.dataset import Dataset
from varinet.inputs.notes import Notes
from varinet.inputs.prepare import prepare_cohort, read_tables
from varinet.inputs.sample_tables import LINEAGE
from varinet.inputs.units import found_units
from varinet.profiler import load
from varinet.report.replication import KINDS, describe, write_replication_report
from varinet.text import write_table

FILES = ("dropped.tsv", "predictions.tsv", "replication.tsv", "findings.tsv", "report.html")


def apply_model(
    folder: Path,
    outdir: Path,
    modulator: str | None,
    configs: list[Path],
    options: dict[str, Any],
    columns: list[str] | None,
    adjust: bool,
    matching: Matching,
) -> None:
    """`configs` and `options` describe the second cohort, and `columns` are its modulator's."""
    if taken := [outdir / name for name in FILES if (outdir / name).exists()]:
        raise InputError(f"{taken[0]} exists already and was left as it is. Choose another outdir.")
    model, notes = load(folder, modulator), Notes()
    given = merge(*map(read_config, configs), options, {} if adjust else {"covariates": []})
    settings = _settings(model.data_, given, columns, bool(matching.classes))
    second = _second_cohort(model.data_, settings, adjust, matching)
    replication = Replication(model.data_, second, model.scan_, model)
    edges, predictions = replication.edges(), predict(model, second, notes).rename_axis("sample")
    tables = (pd.concat([second.notes, notes.frame()]), predictions, edges, replication.findings())
    for name, frame in zip(FILES, tables, strict=False):
        write_table(frame, outdir / name)
    write_replication_report(replication, edges, outdir / FILES[-1])
    print(*_summary(replication, edges), f"The report is {outdir / FILES[-1]}.", sep="\n")


def read_classes(pairs: list[str]) -> dict[str, str]:
    """What `--class SECOND=FIRST` says."""
    if bad := [pair for pair in pairs if not all(pair.rpartition("="))]:
        raise InputError(f"--class takes SECOND=FIRST, such as Positive=ER+, and not {bad[0]!r}.")
    return {second: first for second, _, first in (pair.rpartition("=") for pair in pairs)}


def _settings(
    fitted: Dataset, given: dict[str, Any], columns: list[str] | None, mapped: bool
) -> InputSettings:
    """What is not `given` is as in the fit. A run's config will do: only its keys on reading count."""
    if not given.get("expression"):
        raise InputError("Give the second cohort with --expression, or with --configfile.")
    of_runs = RunSettings.model_fields.keys() - InputSettings.model_fields.keys()
    given = {key: value for key, value in given.items() if key not in of_runs and value is not None}
    name, sources = fitted.modulator.name, list(fitted.modulator.sources)
    kind: str = fitted.modulator.kind
    if kind == "value":  # text then gets the advice to map its classes
        kind = "classes" if mapped else "auto"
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
    update = {
        "as_classes": (*settings.as_classes, *(column for column in typed if is_class(asked[column]))),
        "as_numbers": (*settings.as_numbers, *(column for column in typed if not is_class(asked[column]))),
    }
    return settings.model_copy(update=update)


def _second_cohort(fitted: Dataset, settings: InputSettings, adjust: bool, matching: Matching) -> Dataset:
    tables, notes = read_tables(settings)
    units = fitted.units
    declared = units is not None and not units.is_unique and not found_units(fitted.notes)
    if units is not None and declared and settings.unit is None and tables.has(str(units.name)):
        settings = settings.model_copy(update={"unit": units.name})
    cohort = prepare_cohort(settings, (tables, notes))
    if not adjust:
        cohort = replace(cohort, covariates=cohort.covariates[[]], automatic=())
    ids = other_ids(tables.linked_to(cohort.samples), cohort.samples)
    return comparable(fitted, cohort, replace(matching, other_ids=ids))


def _summary(replication: Replication, edges: pd.DataFrame) -> list[str]:
    lines, findings = describe(replication), replication.findings()
    groups = {KINDS[str(kind)]: own["verdict"] for kind, own in findings.groupby("kind", sort=False)}
    for title, verdicts in (groups | {"Edges": edges["edge"]}).items():
        counts = ", ".join(f"{verdict} {count:,}" for verdict, count in verdicts.value_counts().items())
        lines.append(f"{title} ({len(verdicts):,}): {counts or 'none to test'}.")
    return lines
