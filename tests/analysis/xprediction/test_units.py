"""Samples of one donor are not independent, whether the outcome differs between donors or within them."""

import runpy

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from hypothesis import given, settings
from hypothesis import strategies as st
from runs import ROOT
from scipy.special import stdtr

from varinet import InputError, NetworkProfiler, Xprediction
from varinet.analysis.xprediction import scoring
from varinet.analysis.xprediction.folds import draw_folds, labels

_BENCHMARK = runpy.run_path(str(ROOT / "benchmarks/accuracy/xprediction_units.py"))
study, finds = _BENCHMARK["study"], _BENCHMARK["finds"]


@pytest.mark.parametrize("design", ["between", "within"])
def test_donors_alone_predict_nothing(design):
    runs = [study(seed, design) for seed in range(20)]
    assert (np.sum([finds(*run) for run in runs], axis=0) <= 3).all()  # 4 or more of 20 has a chance of 1.6%
    assert all(finds(*runs[0][:2], None)[:2])  # what the units prevent


@pytest.mark.parametrize("design", ["between", "within"])
def test_a_true_effect_is_still_found(design):
    x, y, donor = study(0, design, effect=3, donors=40, each=6)
    fit = Xprediction(permutations=19).fit(x, y, units=donor)
    assert fit.summary_["p_permutation"] == 0.05 and "40 units" in fit.summary_["note"]
    assert list(fit.importance_.query("q < 0.05")["feature"]) == ["f0"]


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.integers(0, 999), st.sampled_from(["between", "within", "number"]))
def test_folds_and_permutations_keep_units_whole(seed, design):
    rng = np.random.default_rng(seed)
    units = rng.permutation(np.repeat(np.arange(12), rng.integers(1, 7, 12)))
    y = {"between": units % 2, "within": rng.integers(0, 2, len(units)), "number": rng.random(len(units))}[
        design
    ]
    folds = draw_folds(y, 3, seed, units=units)
    table = pd.DataFrame({"unit": units, "fold": folds, "y": y, "new": labels(y, folds, seed, 1, units)})
    assert (table.groupby("unit")["fold"].nunique() == 1).all()
    blocks = table.drop_duplicates(["unit", "y"])
    assert len(blocks) == len(table.drop_duplicates()) == len(table.drop_duplicates(["unit", "new"]))
    for _, fold in blocks.groupby("fold"):
        before, after = (sorted(fold.groupby("unit")[name].agg(sorted)) for name in ("y", "new"))
        assert before == after


def test_the_removal_test_is_the_jackknife_over_units():
    rng = np.random.default_rng(0)
    units, (basis, reduced, contribution) = rng.permutation(90) % 15, rng.normal(size=(3, 90))
    y, design = (
        0.5 * contribution + rng.normal(size=15)[units],
        np.c_[contribution, basis, reduced, np.ones(90)],
    )
    slope = sm.OLS(y, design).fit().params[0]
    moves = [sm.OLS(y[units != u], design[units != u]).fit().params[0] - slope for u in range(15)]
    share = np.bincount(units, sm.OLS(contribution, design[:, 1:]).fit().resid ** 2)
    expected = stdtr(share.sum() ** 2 / (share @ share), -slope / np.sqrt(2.25 * np.square(moves).sum()))
    found = scoring.removal_p(y, contribution, reduced, basis[:, None], units % 5, units)
    assert found == pytest.approx(expected, rel=1e-5)


def test_a_model_brings_its_units_and_refits_without_all_their_samples(monkeypatch):
    x, y, donor = study(0, "between", donors=30, each=3)
    x["f1"] += 2 * x["f0"]
    dose = pd.Series(np.random.default_rng(1).normal(size=30)[donor], name="dose")
    model = NetworkProfiler(subsamples=0, validate_fit=False, progress=False).fit(
        x / 2 + 8, dose, units=donor
    )
    seen, refit = [], NetworkProfiler.refit
    monkeypatch.setattr(
        NetworkProfiler, "refit", lambda self, kept, **more: seen.append(kept) or refit(self, kept, **more)
    )
    fit = Xprediction(permutations=0, folds=3).fit(model, y[y.index % 3 > 0])
    assert [set(model.data_.units[kept].astype(str).value_counts()) for kept in seen] == [{3}] * 3
    assert (
        fit.predictions_.groupby(fit.predictions_["sample"].astype(int) // 3)["fold"].nunique() == 1
    ).all()


def test_too_few_units_and_missing_ones_are_named():
    x, y, donor = study(0, "between", donors=8)
    with pytest.raises(InputError, match=r"in 4 units \('donor'\).*Lower `folds` to 4"):
        Xprediction().fit(x, y, units=donor)
    with pytest.raises(InputError, match="no unit: '3'"):
        Xprediction().fit(x, y, units=donor.drop(3))
