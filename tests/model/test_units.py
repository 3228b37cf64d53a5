"""Replicates, and cells of few donors."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from varinet import NetworkProfiler
from varinet.model.units import deal, standard_error
from varinet.model.window import Window

BARE = {"test_variation": False, "progress": False, "subsamples": 0}


def triplicates(seed, lines=30):
    rng, unit = np.random.default_rng(seed), np.arange(3 * lines) // 3
    genes = pd.DataFrame(rng.normal(size=(lines, 10))[unit] + 0.2 * rng.normal(size=(3 * lines, 10)))
    return genes.add_prefix("G"), pd.Series(rng.normal(size=lines)[unit]), pd.Series(unit).astype(str)


def cells(seed, within, change=0.0):
    """Eight donors, each with its own means and its own slope of T on A, around 0.5."""
    rng, unit = np.random.default_rng(seed), np.arange(800) // 100
    genes = pd.DataFrame(rng.normal(size=(800, 4)) + rng.normal(size=(8, 4))[unit], columns=[*"ABCT"])
    high = np.arange(800) % 2 if within else unit % 2
    genes["T"] += (0.5 + rng.normal(0, 0.3, 8)[unit] + change * (high - 0.5)) * genes.A
    return genes, pd.Series(np.array(["a", "b"])[high]), pd.Series(unit).astype(str)


@settings(deadline=None, max_examples=40, derandomize=True)
@given(st.lists(st.integers(1, 6), min_size=2, max_size=30), st.integers(2, 5), st.integers(0, 99))
def test_folds_keep_units_whole_and_even(sizes, folds, seed):
    units = np.repeat(np.arange(len(sizes)), sizes)
    fold = pd.Series(deal(len(units), folds, seed, units, units / len(sizes))).groupby(units)
    assert (fold.nunique() == 1).all()
    assert np.ptp(np.bincount(fold.first(), minlength=folds)) <= 1


def test_the_standard_error_is_that_of_a_t_interval_on_the_units():
    means = np.random.default_rng(0).normal(size=8)
    units = np.arange(80) // 10
    assert 1.96 * standard_error(means[units], units) == pytest.approx(
        2.365 * means.std(ddof=1) / 8**0.5, 1e-3
    )


def test_leave_one_out_of_exact_copies_is_close_to_that_of_the_originals():
    x = np.random.default_rng(0).normal(size=(12, 100))
    y, x = x[0] + x[1], x[1:]
    once = Window(x).path(y)
    copies = Window(x.repeat(3, axis=1), units=np.arange(300) // 3).path(y.repeat(3), lambdas=once.lambdas)
    assert copies.loo == pytest.approx(once.loo, rel=0.03)


@pytest.mark.parametrize("options", [{}, {"criterion": "cv"}, {"criterion": "bic"}])
def test_replicates_make_no_network_and_no_gain(options):
    for seed in range(2):
        genes, m, units = triplicates(seed)
        model = NetworkProfiler(**BARE | options).fit(genes, m, units=units)
        verdict = model.verdict_
        assert model.tuning_.edges.mean() < 2
        assert (model.tuning_.varying_edges > 0).sum() <= 1
        assert verdict["error_intercept"] - verdict["error_varying"] <= 2 * verdict["error_se"]
    assert NetworkProfiler(**BARE).fit(genes, m, units=False).tuning_.edges.mean() > 3


def test_chance_edges_among_replicates_are_not_stable():
    genes, m, units = triplicates(0)
    pairs = pd.DataFrame([(a, b) for a in genes for b in genes if a != b], columns=["regulator", "target"])
    ours, naive = (
        NetworkProfiler(**BARE | {"subsamples": 10}).fit(genes, m, units=given).stability(pairs)
        for given in (units, False)
    )
    assert ours.max() < 0.8 and ours.mean() < naive.mean() / 2


@pytest.mark.parametrize("within", [False, True])
def test_donors_differences_are_no_change_and_bands_allow_for_them(within):
    curved, covered = [], []
    for seed in range(12):
        genes, m, units = cells(seed, within)
        model = NetworkProfiler(**BARE, validate_fit=False).fit(genes, m, targets=["T"], units=units)
        band, truth = model.band("A", "T"), 0.5 * genes.A.std() / genes["T"].std()
        curved.append(model.tuning_.varying_edges["T"] > 0)
        covered.append((band.lower < truth) & (truth < band.upper))
    assert sum(curved) <= 2
    assert np.mean(covered) >= 0.85

    genes, m, units = cells(0, within, change=2.0)
    model = NetworkProfiler(**BARE).fit(genes, m, targets=["T"], units=units)
    low, high = (model.network(at=at).set_index("regulator").weight["A"] for at in "ab")
    assert high - low == pytest.approx(2, abs=0.6)


@pytest.mark.parametrize("sizes", [[20, 20], [39, 1], [37, 2, 1]])
def test_very_few_units_run(sizes):
    genes = pd.DataFrame(np.random.default_rng(0).normal(size=(40, 4)), columns=[*"ABCD"])
    units = pd.Series(np.repeat(np.arange(len(sizes)), sizes)).astype(str)
    model = NetworkProfiler(**BARE | {"subsamples": 2}).fit(genes, pd.Series(np.arange(40.0)), units=units)
    assert np.isfinite(model.band("A", "B")).all(axis=None)
