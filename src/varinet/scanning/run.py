"""Scanning one modulator, or all of a cohort."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from varinet.config.enrichment import EnrichmentSettings
from varinet.config.model import CALLED
from varinet.errors import InputError
from varinet.inputs.align import Genes, align_cohort
from varinet.inputs.cohort import Cohort
from varinet.inputs.dataset import Dataset
from varinet.inputs.notes import short
from varinet.inputs.prior import GivenPrior, with_prior
from varinet.inputs.units import found_units
from varinet.model.scan import limits
from varinet.model.scan.coexpression import coexpression, exact_z, whole_network
from varinet.model.scan.direct import Direct, plain_z
from varinet.model.scan.matrix import calibration
from varinet.scanning import tables
from varinet.scanning.confounders import confounders
from varinet.scanning.gene_sets import ChosenSets, choose_sets
from varinet.scanning.heap import reusing_memory
from varinet.scanning.scanner import Scanner
from varinet.store.scan import KINDS, Scan, Scanned

MOST_RIVALS = 30  # modulators of a screen, up to which each is tried as a confounder of the others
GivenSets = Mapping[str, Iterable[str]] | str | Path | None


def scan(
    expression: pd.DataFrame,
    modulators: Any,
    regulators: Genes = None,
    targets: Genes = None,
    covariates: pd.Series | pd.DataFrame | None = None,
    units: pd.Series | bool | None = None,
    prior: GivenPrior = None,
    sets: GivenSets = None,
    *,
    prior_only: bool = False,
    cleaning: dict[str, Any] | None = None,
) -> Scan:
    """What changes with each modulator: levels, spreads, co-expression, edges, regulators and sets.

    `expression` is samples x genes. `modulators` is a Series, what `drug_module` or `survival` returns, or a
    DataFrame whose columns are tested one by one, NaN where not measured. False discoveries are controlled
    across them too. `units` names the donor or line that samples share. `sets` maps names to genes, or is a
    GMT file; they are tested beside the GO terms and the cohort's own programmes. `prior` is a table or
    file of known edges: its regulons are sets too, and its pairs get more weight, or with `prior_only` all.
    """
    if modulators is None:
        raise InputError("modulators: a scan needs at least one. Give a Series or a DataFrame.")
    cohort = align_cohort(
        expression, modulators, regulators, targets, covariates, units=units, cleaning=cleaning
    )
    cohort = with_prior(cohort, prior, prior_only)
    if all(map(cohort.problem, cohort.modulators)):
        raise InputError(cohort.problem(next(iter(cohort.modulators))))
    scans = scan_each(cohort, choose_sets(cohort, *given_sets(sets)), cohort.modulators)
    return replace(Scan.join(list(scans)).across(), cohort=cohort)


def scan_each(cohort: Cohort, sets: ChosenSets, screened: Collection[str]) -> Iterator[Scan]:
    """Each of the cohort's modulators, or the reason why it cannot be used. They are among `screened`."""
    unnoted = replace(cohort, notes=cohort.notes[:0])  # each data set would sort them again
    rivals = set(screened)
    with reusing_memory():
        for name in cohort.modulators:
            try:
                data = unnoted.dataset(name)
            except InputError as error:
                reason = str(error)
                for file in cohort.modulators[name].files.split(
                    ", "
                ):  # results are shared, and folders private
                    reason = reason.replace(file, short(file))
                yield unscanned(name, 0, reason)
                continue
            if len(screened) > MOST_RIVALS:
                data = replace(data, columns=data.columns[[own for own in data.columns if own not in rivals]])
            yield scan_dataset(data, sets).scan


def given_sets(sets: GivenSets) -> tuple[EnrichmentSettings, Mapping[str, Iterable[str]] | None]:
    """The arguments of `choose_sets` for what a caller passed."""
    if isinstance(sets, str | Path):
        return EnrichmentSettings(gmt=(Path(sets),)), None
    if sets is not None and (not isinstance(sets, Mapping) or any(isinstance(s, str) for s in sets.values())):
        raise InputError("sets: give a GMT file, or a mapping from each set's name to a list of its genes.")
    return EnrichmentSettings(), sets


def unscanned(name: str, samples: int, why: str, **facts: Any) -> Scan:
    """The scan of a modulator that was not tested."""
    return Scan.of(name, {"modulators": _summary(samples=samples, withheld=why, **facts)}, {})


def _summary(samples: int, **facts: Any) -> pd.DataFrame:
    numbers = dict.fromkeys(["q_network", "smallest_change", "smallest_change_noise"], np.nan)
    counts = dict.fromkeys([*KINDS, "pairs_tested"], 0) | {"samples": samples, "units": samples}
    return pd.DataFrame([numbers | counts | {"withheld": "", "units_found": ""} | facts])


def scan_dataset(data: Dataset, sets: ChosenSets) -> Scanned:
    name, samples = data.modulator.name, len(data.samples)
    if data.modulator.kind == "none":
        return Scanned(unscanned(name, samples, ""), None)
    scanner = Scanner(data)
    facts: dict[str, Any] = {"units": scanner.genes.units.count, "units_found": found_units(data.notes) or ""}
    if why := _untestable(scanner):
        return Scanned(unscanned(name, samples, why, **facts), None)
    pairs = scanner.pairs
    some = pairs.sample(limits.SAMPLED)
    scale = calibration(pairs, partial(exact_z, scanner.genes), partial(plain_z, pairs))
    quick = pairs.quick(np.r_[some, scanner.wiring.places], scale)
    if why := _dependent(scanner, quick.each[1, 0, : len(some)]):
        return Scanned(unscanned(name, samples, why, **facts), None)

    found = {"genes": tables.gene_table(scanner, quick.each[1, :, len(some) :])}
    found["sets"], found["members"] = tables.set_tables(scanner, sets)
    edges = None
    if pairs.tested:
        together = coexpression(pairs, quick.together)
        direct = Direct(pairs, quick.direct)
        found["pairs"], edges = (
            tables.pair_table(scanner, together, direct),
            tables.edge_scores(scanner, direct),
        )
        facts |= {"pairs_tested": together.tested, "q_network": whole_network(together)}
        facts |= zip(["smallest_change", "smallest_change_noise"], limits.smallest_change(pairs), strict=True)
        for kind, scores in (("coexpression", together), ("direct", direct.scores)):
            facts[kind] = scores.ranking.passing(CALLED)
    for kind, (table, score) in KINDS.items():
        if table != "pairs":
            facts[kind] = int((found[table][f"q_{score}"] < CALLED).sum())
    found["modulators"] = _summary(samples, **facts)
    result = Scan.of(name, found, data.gene_labels)
    if len(rivals := confounders(result, data)):
        result = Scan.of(name, found | {"confounders": rivals}, data.gene_labels)
    return Scanned(result, edges)


_DEPENDENT = (
    "The samples are not independent: nearly every pair of genes seems to change, with scores {factor:.1f} "
    "times as variable as chance. Replicates, cells of one donor, and imputed or smoothed values do this. "
    "Name the donor or line under `unit`, or give the values as they were before imputation. If the samples "
    "are independent, set `unit: false`."
)


def why_withheld(scanner: Scanner) -> str:
    """Why a scan of these data would test nothing, or ""."""
    if why := _untestable(scanner):
        return why
    return _dependent(scanner, scanner.pairs.quick(scanner.pairs.sample(limits.SAMPLED)).each[1, 0])


def _dependent(scanner: Scanner, scores: np.ndarray) -> str:
    factor = scanner.data.units is None and limits.inflation(scanner.pairs, scores)
    return _DEPENDENT.format(factor=factor) if factor else ""


def _untestable(scanner: Scanner) -> str:
    design, data = scanner.genes.design, scanner.data
    if design.confounded:
        return (
            "The covariates leave nothing of the modulator to test. If one of them names the donor or line "
            "that samples share, give it under `unit` instead."
        )
    if not scanner.contrasts or scanner.genes.spare < limits.FEWEST_SPARE:
        what = "samples" if design.units.are_samples else "units"
        given = " beside these covariates" if len(data.covariates.columns) else ""
        return f"{design.units.count:,} {what} are too few to test a change{given}."
    return ""
