"""A second cohort in the terms of the first: its classes, its genes, and only samples that are new."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd

from varinet.analysis.replication.twins import twins
from varinet.config.inputs import MIN_SAMPLES
from varinet.errors import InputError
from varinet.inputs.cohort import Cohort
from varinet.inputs.columns import as_classes, as_numbers, is_class
from varinet.inputs.dataset import Dataset
from varinet.inputs.names import as_name, find, find_named, match
from varinet.inputs.notes import Notes, examples
from varinet.inputs.official.genes import match_genes
from varinet.inputs.pairing import patient_of
from varinet.inputs.units import found_units

_SEEN = "so it cannot confirm it"


@dataclass(frozen=True)
class Matching:
    """What the user knows of how the two cohorts correspond."""

    classes: Mapping[Any, Any] = field(default_factory=dict)
    """The first cohort's class or value for the second's, where they differ."""
    other_ids: Mapping[str, Collection[str]] = field(default_factory=dict)
    """By the second cohort's sample: the IDs that it has elsewhere."""
    ids_reused: bool = False
    keep_seen: bool = False


def comparable(first: Dataset, cohort: Cohort, matching: Matching) -> Dataset:
    """The data set of the cohort's one modulator. Its notes gain what was left out here."""
    notes = Notes()
    data = _with_classes(first, cohort, matching.classes, notes)
    values = data.modulator.values.set_axis(first.modulator.values.columns, axis=1)
    values = values.astype(first.modulator.values.dtypes.to_dict())
    sources = data.modulator.sources.set_axis(first.modulator.sources.columns, axis=1)
    modulator = replace(first.modulator, values=values, sources=sources)
    data = _with_genes(first, replace(data, modulator=modulator), notes)

    seen = _seen(first, data, matching)
    for sample, why in seen.items():
        notes.add("sample", sample, "seen" if matching.keep_seen else "dropped", f"{why}, {_SEEN}")
    kept = data.samples if matching.keep_seen else data.samples.difference(list(seen))
    if len(kept) < MIN_SAMPLES:
        sample, why = min(seen.items())
        raise InputError(
            f"The second cohort has only {len(kept)} new samples; {len(seen):,} were in the first and cannot "
            f"confirm it. For one, {sample!r} {why}. If the same IDs stand for other samples here, pass "
            "--ids-reused. To test another assay of the same samples, pass --keep-seen. (In Python: "
            "`ids_reused=True`, `keep_seen=True`.)"
        )
    data = data.subset(kept)
    return replace(data, notes=pd.concat([data.notes, notes.frame()], ignore_index=True))


def seen_samples(data: Dataset) -> int:
    """How many of the second cohort's samples were recognised from the first."""
    return int(data.notes["reason"].str.endswith(_SEEN).sum())


def _with_classes(first: Dataset, cohort: Cohort, classes: Mapping[Any, Any], notes: Notes) -> Dataset:
    ((name, measured),) = cohort.modulators.items()
    fitted, sources = first.modulator.sources, measured.sources.copy()
    if measured.problem:
        raise InputError(measured.problem)
    if sources.shape[1] != fitted.shape[1]:
        raise InputError(f"Give the second cohort's modulator with the first one's columns: {list(fitted)}.")
    mapped = [at for at, (_, column) in enumerate(fitted.items()) if is_class(column) or fitted.shape[1] == 1]
    if classes and not mapped:
        raise InputError(f"The modulator {first.modulator.name!r} has no classes to map.")
    for at, (heading, given) in enumerate(list(sources.items())):
        if is_class(fitted.iloc[:, at]) or is_class(given) or (classes and at in mapped):
            sources[heading] = _translated(as_classes(given), fitted.iloc[:, at], classes, notes)
    settings = measured.settings.model_copy(update={"kind": first.modulator.kind})
    return replace(cohort, modulators={name: replace(measured, settings=settings, sources=sources)}).dataset(
        name
    )


def _translated(given: pd.Series, fitted: pd.Series, classes: Mapping[Any, Any], notes: Notes) -> pd.Series:
    """`given` in the classes or the numbers of `fitted`; NaN where a class has no counterpart."""
    levels = list(given.cat.categories)
    known = list(fitted.cat.categories) if is_class(fitted) else []
    meaning: dict[str, Any] = dict(match(levels, known))
    for theirs, ours in classes.items():
        if (level := find(theirs, levels)) is None:
            raise InputError(
                f"The second cohort has no class {as_name(theirs)!r}. It has {examples(levels, 12)}."
            )
        if not known:
            meaning[level] = as_numbers(pd.Series([ours], [level], name=fitted.name), "The classes").iloc[0]
        elif (found := find(ours, known)) is not None:
            meaning[level] = found
        else:
            raise InputError(
                f"The first cohort has no class {as_name(ours)!r}. It has {examples(known, 12)}."
            )
    if len(set(meaning.values())) < 2:
        has = f"the classes {examples(known, 12)}" if known else f"the numbers {examples(sorted(fitted))}"
        raise InputError(
            f"The modulator has {has} in the first cohort, and {examples(levels, 12)} in the second. "
            "Say which is which with --class SECOND=FIRST, or in Python with `classes={second: first}`."
        )
    translated = given.astype(object).map(meaning).astype(fitted.dtype)
    for level, group in given[translated.isna()].groupby(given, observed=True):
        notes.add("sample", group.index, "dropped", f"its class {level!r} is not in the first cohort")
    return translated


def _with_genes(first: Dataset, data: Dataset, notes: Notes) -> Dataset:
    ours, theirs = first.expression.columns, data.expression.columns
    names = find_named(ours, theirs, data.gene_labels)
    names |= match_genes(ours.difference(list(names)), theirs.difference(list(names.values())))
    notes.add("gene", ours.difference(list(names)), "absent", "not measured here")
    expression = data.expression[list(names.values())].set_axis(list(names), axis=1).sort_index(axis=1)
    regulators, targets = (genes[genes.isin(names)] for genes in (first.regulators, first.targets))
    if regulators.empty or targets.empty or len(names) < 2:
        raise InputError(
            f"The cohorts share too few genes for an edge. The first has {examples(ours)}; the second has "
            f"{examples(theirs)}."
        )
    return replace(
        data, expression=expression, regulators=regulators, targets=targets, gene_labels=first.gene_labels
    )


def _seen(first: Dataset, data: Dataset, matching: Matching) -> dict[str, str]:
    """The samples that the first cohort had too, with how that shows."""
    ours, theirs = _by_unit(first, data.expression.columns), _by_unit(data, data.expression.columns)
    group = data.samples.to_series() if data.units is None else data.units.astype("str")
    alike = group.map(twins(ours, theirs)).dropna()
    seen = dict.fromkeys(alike.index, "has the expression of a sample of the first cohort")
    if matching.ids_reused:
        return seen
    patients = set(map(patient_of, first.samples)) - {None}
    seen |= {
        name: "is of a patient of the first cohort" for name in data.samples if patient_of(name) in patients
    }
    units, others = _unit_names(first), _unit_names(data)
    if units is not None and others is not None and units.name == others.name:
        shared = others.isin(match(others.dropna(), units.dropna()))
        seen |= dict.fromkeys(others.index[shared], f"has a {units.name!r} of the first cohort")
    linked = match((name for names in matching.other_ids.values() for name in names), first.samples)
    for sample in data.samples:
        if any(name in linked for name in matching.other_ids.get(sample, ())):
            seen[sample] = "is in the first cohort under another ID"
    return seen | dict.fromkeys(match(data.samples, first.samples), "is in the first cohort")


def _by_unit(data: Dataset, genes: pd.Index) -> pd.DataFrame:
    """Replicates would be each other's next best match."""
    expression = data.expression[genes]
    return expression if data.units is None else expression.groupby(data.units.astype("str")).mean()


def _unit_names(data: Dataset) -> pd.Series | None:
    """Units that were found, and not declared, are only numbered; their column has the names."""
    units = data.units
    if units is not None and found_units(data.notes):
        units = data.columns.get(units.name, data.covariates.get(units.name))
    return units.astype("str") if units is not None and is_class(units) else None
