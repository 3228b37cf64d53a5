"""The report's opening words, against planted changes."""

import copy
import re
from functools import cache

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from small_models import MODULATOR, REGULATOR, TARGET, fitted, screen

from varinet import NetworkProfiler, figures, survival
from varinet.analysis.ends import Ends, with_ends
from varinet.analysis.findings import Findings
from varinet.figures.leading import peak, peaks
from varinet.report.verdict import verdict


@cache
def planted(kind):
    """With u: UP rises, DOWN falls, HUMP peaks, WIDE spreads, and the negative link A → B fades."""
    rng = np.random.default_rng(0)
    u = pd.Series(rng.uniform(-1, 1, 500), name="age")
    genes = pd.DataFrame(rng.normal(size=(500, 12))).add_prefix("G")
    x = pd.DataFrame(rng.normal(size=(500, 6)), columns=["UP", "DOWN", "HUMP", "WIDE", "A", "B"])
    x["UP"] += u
    x["DOWN"] -= 3 * u
    x["HUMP"] -= 2 * u**2
    x["WIDE"] *= np.exp(u)
    x["B"] = 0.5 * x["B"] - (1 - u) * x["A"]
    modulator = {
        "value": u,
        "ic50": u.rename("LN_IC50"),
        "survival": survival((2 - u).rename("months"), pd.Series(1, u.index, name="died")),
        "binary": (u > 0).astype(int).rename("er"),
        "flag": (u > 0).map({True: "yes", False: "no"}).rename("smoker"),
        "classes": pd.cut(u, 3, labels=["Basal", "LumA", "Her2"]).astype(str).rename("subtype"),
    }[kind]
    return NetworkProfiler(subsamples=0, validate_fit=False, progress=False).fit(genes.join(x), modulator)


def said(model):
    found = Findings(model)
    return {one.sentence for kind in found.counts for one in found.leading(kind, 10)}


@pytest.mark.parametrize(
    ("kind", "low", "high"),
    [
        ("value", "samples with low age", "samples with high age"),
        ("ic50", "sensitive lines", "resistant lines"),
        ("survival", "samples with long survival", "samples with short survival"),
        ("binary", "samples with er = 0", "samples with er = 1"),
        ("flag", "samples with smoker = no", "samples with smoker = yes"),
    ],
)
def test_each_change_is_told_of_the_end_where_it_was_planted(kind, low, high):
    model = planted(kind)
    sentences = said(model)
    assert verdict_of(model).headline == f"S{low[1:]} have more DOWN"
    assert {f"{high[0].upper()}{high[1:]} have more UP", f"WIDE varies more among {high}"} <= sentences
    assert f"A and B correlate less strongly in {high}" in {
        s.replace("B and A", "A and B") for s in sentences
    }
    assert {f"A → B is weaker in {high}", f"B → A is weaker in {high}"} & sentences


def test_a_column_of_zeros_and_ones_is_drawn_as_two_classes():
    ax = figures.plot_edge(with_ends(planted("binary"), ["ER-", "ER+"]), "A", "B")
    assert [label.get_text() for label in ax.get_xticklabels()] == ["ER-", "ER+"]
    assert len(ax.collections[0].get_segments()) == 2
    plt.close(ax.figure)


def test_bends_classes_and_given_names():
    assert "Samples with mid-range age have more HUMP" in said(planted("value"))
    assert "LumA samples have more HUMP" in said(planted("classes"))
    assert "Young samples have more DOWN" in said(with_ends(planted("value"), ["young", "old"]))
    assert "mTOR-high samples have more UP" in said(with_ends(planted("flag"), ["other", "mTOR-high"]))
    assert Ends.of(planted("value")).low == "low age"


@pytest.mark.parametrize(
    ("kind", "words"),
    [
        ("pooled", "One network for all 180 samples"),
        ("untested", "Nothing was tested"),
        ("null", "No change with other was found"),
    ],
)
def test_the_headline_without_findings(kind, words):
    assert verdict_of(fitted(kind)).headline.startswith(words)


def test_a_link_that_flips_is_said_to():
    (one,) = Findings(fitted("value")).leading("direct", 5)
    assert set(one.genes) == {REGULATOR, TARGET}
    assert one.sentence.endswith(f"changes sign, and is positive in samples with high {MODULATOR}")


def judged(edges=500, **found):
    """The verdict on edges of strength 0.3, and one of 0.6, with these entries in `verdict_`."""
    model = copy.copy(fitted("value"))
    known = {"pairs_tested": 900, "smallest_change": 0.5, "covariate_share": None, "validated_targets": 9}
    model.verdict_ = known | {"error_intercept": 1, "error_varying": 1, "error_se": 0.01} | found
    table = pd.DataFrame({"regulator": [f"r{i}" for i in range(edges)], "target": "t"})
    table = table.assign(pooled=0.3, low=0.3, high=0.3, p_varies=0.5, q_varies=0.5)
    table.loc[table.index[:1], "low"] = 0.6
    return words_of(verdict(Findings(model), peak(table).to_numpy()))


def verdict_of(model):
    return verdict(Findings(model), peaks(model.reader))


def words_of(found):
    return " ".join([found.headline, found.summary, *map(" ".join, found.text.values())])


SITE = {"column": "site", "share": 0.6, "findings": 2}


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ({}, "1 of the 500 edges is that strong"),
        ({"smallest_change": 1.2}, "only 0.60, so even it could vanish unseen"),
        ({"smallest_change": None}, "a change of any size"),
        ({"edges": 0}, "No regulator predicts any target"),
        ({"error_varying": 0.9}, "10.0% lower (standard error 1.0), over 9 target genes. This"),
        ({"error_varying": 1.2}, "worse than fixed edges do: the error is 20.0% higher"),
        ({"units": 8}, "come from 8 units"),
        ({"units": 8, "units_found": "Donors were found."}, "Donors were found."),
        (
            {"confounders": [SITE | {"surviving": 1}]},
            "site explains 60% of the modulator. Of 2 findings tested again, that leaves 1 given",
        ),
        ({"confounders": [SITE | {"surviving": 1}]}, "run again with `--covariate site`"),
        ({"confounders": [SITE | {"surviving": 0}]}, "but site may be the cause"),
    ],
)
def test_the_verdict_says_how_sure_it_is_and_what_could_not_be_seen(given, words):
    text = judged(**given)
    assert words in text and ("may be the cause" in text) == ("cause" in words)


def test_a_covariate_that_follows_the_modulator_is_pointed_out():
    expression, dose = screen()
    model = NetworkProfiler(subsamples=0).fit(expression, dose, covariates=(dose > 1).rename("tissue"))
    assert re.search(r"tissue, which explains 7\d% .* hard to tell", words_of(verdict_of(model)))


def test_a_withheld_scan_gives_its_reason():
    expression, dose = screen()
    donors = pd.qcut(dose, 3, labels=list("abc")).rename("donor")
    model = NetworkProfiler(subsamples=0).fit(expression, dose, units=donors)
    found = verdict_of(model)
    assert found.headline.endswith("could not be tested") and "3 units are too few" in found.summary
