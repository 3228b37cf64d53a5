"""No finding where nothing changes, whatever else the data do. benchmarks/accuracy/findings.py runs more."""

import made_up
import numpy as np
import pandas as pd
import pytest
import scan_trials as trials
from real_data import gdsc_expression, gdsc_lines

from varinet import scan
from varinet.inputs.align import align_cohort
from varinet.store.scan import KINDS


def runs_with(scans, kind):
    return sum(found.modulators()[kind].item() > 0 for found in scans)


@pytest.mark.parametrize("make", made_up.NULLS, ids=lambda make: make.__name__)
def test_what_only_looks_like_a_changing_edge_is_not_called(make):
    runs = 4 if make is made_up.counts_depth else 10
    scans = (scan(**made_up.both_ways(make(np.random.default_rng(seed)))) for seed in range(runs))
    assert runs_with(scans, "direct") <= runs // 5 + (runs < 5)


def test_a_curve_still_changes_co_expression():
    found = scan(**made_up.saturating(np.random.default_rng(0)))
    assert found.modulators().coexpression.item() >= 3 and not found.modulators().direct.item()


@pytest.mark.parametrize("kind", trials.REAL_NULLS)
def test_real_expression_gives_no_calls_when_no_edge_changes(shared, kind):
    assert runs_with((trials.real_null(shared, kind, seed, genes=30) for seed in range(10)), "direct") <= 2


def test_shuffled_responses_give_no_kind_of_finding(shared):
    lines, genes = gdsc_lines(shared).dropna(subset=["lineage", "quizartinib"]), {"most_variable": 100}
    shuffles = trials.shuffled_within(lines.quizartinib, lines.lineage, 20, 0)
    whole = align_cohort(gdsc_expression(shared, "expression_rma"), shuffles, genes, genes, lines.lineage)
    rows = pd.concat([found.modulators() for found in trials.one_by_one(whole)])
    assert ((rows[list(KINDS)] > 0).sum() <= 3).all() and (rows.q_network < 0.05).sum() <= 3


def test_donors_split_at_random_give_no_calls_even_if_only_a_column_names_them(shared):
    scans = list(trials.donor_splits(shared, 6, 0, genes=20, declared=False))
    assert all(
        found.verdict()["units"] == 8 and "'donor'" in found.verdict()["units_found"] for found in scans
    )
    assert runs_with(scans, "direct") <= 1 and runs_with(scans, "coexpression") <= 1


def test_replicates_are_recognised_by_their_modulator_value_or_their_expression():
    for make, units in ((made_up.replicates, 100), (made_up.duplicates_in_classes, 100)):
        given = make(np.random.default_rng(0))
        assert scan(**given).verdict()["units"] == pytest.approx(units, abs=10)
        assert scan(**given, units=False).verdict()["units"] is None


def test_ties_alone_are_no_replicates(cells):
    expression, modulator, _ = cells()
    for tied in (modulator.round(1), modulator.clip(upper=0.2)):
        assert scan(expression, tied).verdict()["units"] is None


def test_smoothed_cells_are_withheld_with_the_cause():
    given = made_up.smoothed(np.random.default_rng(0))
    found = scan(**given)
    assert "not independent" in found.verdict()["withheld"] and found.findings().empty
    assert scan(**given, units=False).verdict()["withheld"] is None


def test_a_pathway_that_tightens_throughout_is_not_taken_for_dependence(shared):
    genes = [
        "MDM2",
        "CDKN1A",
        "DDB2",
        "EDA2R",
        "RPS27L",
        "ZMAT3",
        "BAX",
        "FDXR",
        "AEN",
        "PHLDA3",
        "SESN1",
        "XPC",
    ]
    mutant = pd.read_csv(
        shared / "gdsc/mutations.tsv", sep="\t", dtype={"COSMIC_ID": str}, index_col=0
    ).TP53_mut
    verdict = scan(gdsc_expression(shared, "expression_rma").filter(genes), mutant).modulators().iloc[0]
    assert not verdict.withheld and verdict.coexpression > 10


def test_too_few_units_are_named(cells):
    expression, _, _ = cells()
    donors = pd.Series(np.arange(400) % 3, expression.index, name="donor")
    assert (
        "3 units are too few"
        in scan(expression, donors.eq(0).rename("m"), units=donors).verdict()["withheld"]
    )
