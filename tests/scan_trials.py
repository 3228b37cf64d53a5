"""Nulls and planted truths on real expression, for the scan's tests and its accuracy benchmark."""

from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
from real_data import cohort, gdsc_expression, gdsc_lines, standardise

from varinet import scan
from varinet.inputs.align import align_cohort
from varinet.scanning.gene_sets import choose_sets
from varinet.scanning.run import scan_dataset

REAL_NULLS = ("permuted", "means shift", "noise shifts", "lineage drives it", "floor", "triplicates")


def direct_calls(found):
    return found.pairs().query("q_direct < 0.05")


def one_by_one(cohort, **changes):
    """Each modulator's scan as if it were a run of its own. `changes` replace fields of the cohort."""
    cohort = replace(cohort, **changes)
    sets = choose_sets(cohort)
    return (scan_dataset(cohort.dataset(name), sets).scan for name in cohort.modulators)


def _draw(shared, genes, rng):
    lines = gdsc_lines(shared)[["quizartinib", "lineage"]].dropna()
    expression = gdsc_expression(shared, "expression_rma")
    lines = lines.loc[lines.index.intersection(expression.index)]
    expression = standardise(
        expression.loc[lines.index, rng.choice(expression.columns, genes, replace=False)]
    )
    modulator = pd.Series(rng.permutation(lines.quizartinib), lines.index, name="response")
    return expression, modulator, 2 * (modulator.rank() - 0.5) / len(modulator) - 1, lines.lineage


def real_null(shared, kind, seed, genes=40):
    """The scan of random GDSC genes when no edge changes, but something else does."""
    rng = np.random.default_rng([seed, REAL_NULLS.index(kind)])
    expression, modulator, u, lineage = _draw(shared, genes, rng)
    if kind == "means shift":
        expression += np.c_[0.7 * modulator, u**2, u > 0.3] @ rng.normal(size=(3, genes))
    if kind == "noise shifts":
        expression = expression.mul(np.exp(0.6 * u), axis=0)
    if kind == "lineage drives it":
        modulator = 0.7 * modulator + rng.normal(size=lineage.nunique())[lineage.factorize()[0]]
    if kind == "floor":  # half of the genes drift, into or out of the assay's background
        drifting = expression.columns[::2]
        expression[drifting] = np.logaddexp2(
            2 * (expression[drifting] + np.outer(u, rng.normal(size=genes // 2))), -1
        )
    if kind == "triplicates":
        lines = np.repeat(rng.choice(expression.index, 100, replace=False), 3)
        expression = expression.loc[lines].reset_index(drop=True) + 0.2 * rng.normal(size=(300, genes))
        modulator = modulator[lines].reset_index(drop=True)
    covariates = lineage if kind == "lineage drives it" else None
    return scan(expression, modulator, covariates=covariates, cleaning={"transform": "none"})


def _noise(regulators, targets):
    """Each target's deviation given all regulators."""
    squares = np.linalg.lstsq(regulators, targets)[1]
    return np.sqrt(squares / (len(targets) - regulators.shape[1] - 1))


def planted_edges(shared, seed, changes=15):
    """Calls, right calls, changes found and changes planted, among 100 regulators x 60 targets.

    Each slope moves by 0.7 deviations of its target's least-squares residual.
    """
    rng = np.random.default_rng(seed)
    expression, modulator, u, _ = _draw(shared, 160, rng)
    regulators, targets = expression.columns[:100], expression.columns[100:]
    pairs = list(
        zip(rng.choice(regulators, changes), rng.choice(targets, changes, replace=False), strict=True)
    )
    for regulator, target in pairs:
        noise = _noise(expression[regulators], expression[target])[0]
        expression[target] += rng.choice([-0.35, 0.35]) * noise * u * expression[regulator]
    calls = direct_calls(scan(expression, modulator, regulators, targets))
    alike = expression[regulators].corr().abs() > 0.8
    hits = np.array(
        [(calls.target == t).to_numpy() & alike.loc[calls.regulator, r].to_numpy() for r, t in pairs]
    )
    return np.array([len(calls), hits.any(axis=0).sum(), hits.any(axis=1).sum(), changes])


def planted_regulator(shared, seed, mixed=False):
    """Whether it was found, and how many others were called, among 100 regulators x 200 targets.

    One regulator gets 25 edges of 0.3 noise deviations, which each move by 0.25 from end to end.
    """
    rng = np.random.default_rng(seed)
    expression, modulator, u, _ = _draw(shared, 300, rng)
    regulators, targets = expression.columns[:100], expression.columns[100:]
    hub, own, signs = regulators[0], targets[:25], rng.choice([-1, 1], 25)
    moves = rng.choice([-1, 1], 25) if mixed else 1
    slopes = signs * _noise(expression[regulators], expression[own]) * (0.3 + 0.125 * np.outer(u, moves))
    expression[own] += slopes * expression[[hub]].to_numpy()
    calls = scan(expression, modulator, regulators, targets).genes().query("q_wiring < 0.05").gene
    return np.array([hub in set(calls), (calls != hub).sum()])


def shuffled_within(values, groups, runs, seed):
    rng = np.random.default_rng(seed)
    columns = {f"shuffle{run}": values.groupby(groups).transform(rng.permutation) for run in range(runs)}
    return pd.DataFrame(columns)


@cache
def kang_control(shared):
    return cohort(shared, "kang_control", "counts.tsv.gz"), cohort(shared, "kang_control", "samples.tsv")


def donor_splits(shared, runs, seed, genes=40, declared=True):
    """Scans of real cells whose donors are split at random, with `donor` as the unit or only a column."""
    (counts, cells), rng = kang_control(shared), np.random.default_rng(seed)
    donors = cells.donor.unique()
    sides = [rng.permutation(donors)[: rng.integers(3, 5)] for _ in range(runs)]
    splits = pd.DataFrame({f"split{run}": cells.donor.isin(side) for run, side in enumerate(sides)})
    chosen = {"most_variable": genes}
    whole = align_cohort(counts, splits, chosen, chosen, units=cells.donor if declared else None)
    return one_by_one(whole, columns=cells[["donor"]].astype("category").loc[whole.samples])


def planted_within_donors(shared, seed, change, genes=40):
    """The scan of real cells, of which half have one slope raised by `change`, and that pair."""
    (counts, cells), rng = kang_control(shared), np.random.default_rng(seed)
    values = np.log1p(2000 * counts.div(counts.sum(axis=1), axis=0))
    values = values[values.var().nlargest(genes).index]
    treated = pd.Series(rng.integers(2, size=len(cells)), cells.index, name="treated")
    regulator, target = rng.choice(values.columns, 2, replace=False)
    values[target] += change * values[target].std() * treated * standardise(values[regulator])
    return scan(values, treated, units=cells.donor, cleaning={"transform": "none"}), {regulator, target}


def sizes(pairs, kind, wanted):
    """The size of each score for the pairs `gene_a`, `gene_b` of `wanted`; 0 where a pair is not listed."""
    listed = {frozenset(genes): abs(z) for *genes, z in pairs[["regulator", "target", kind]].to_numpy()}
    return [listed.get(frozenset(genes), 0) for genes in wanted[["gene_a", "gene_b"]].to_numpy()]
