"""The figures of the scan's findings, against what was planted."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from small_models import CLASSES, REGULATOR, TARGET, fitted

from varinet import NetworkProfiler, figures
from varinet.analysis.findings import Findings
from varinet.figures.glyphs import cover_glyphs
from varinet.figures.markers import marker_table
from varinet.figures.network import difference_table
from varinet.figures.style import FONT
from varinet.figures.summary import summary_table


@pytest.fixture(autouse=True)
def closed():
    yield
    plt.close("all")


def test_the_markers_are_mean_levels_within_the_covariates_classes():
    rng = np.random.default_rng(0)
    age, site = (
        pd.Series(rng.uniform(20, 80, 300), name="age"),
        pd.Series(rng.choice(["a", "b"], 300), name="site"),
    )
    genes = pd.DataFrame(rng.normal(size=(300, 12))).add_prefix("G")
    genes["G0"] += age / 15 + 5 * (site == "a")
    genes[["G1", "G2", "G3", "G4", "G5"]] -= np.outer(age / 60, np.ones(5))
    sets = {"mine": ["G1", "G2", "G3", "G4", "G5"]}
    model = NetworkProfiler(subsamples=0, progress=False).fit(genes, age, covariates=site, sets=sets)
    table = marker_table(Findings(model))
    within = genes - genes.groupby(site).transform("mean")
    tenths = (within / within.std()).groupby(pd.qcut(age, 10, labels=False)).mean()
    assert table.query("name == 'G0'")["level"].tolist() == pytest.approx(tenths["G0"].tolist())
    assert table.query("name == 'mine'")["level"].tolist() == pytest.approx(
        tenths[sets["mine"]].mean(axis=1).tolist()
    )
    assert {"G0", "mine"} <= {text.get_text() for text in figures.plot_markers(model).texts}
    assert figures.plot_level(model, "G0").lines[1].get_ydata() == pytest.approx(tenths["G0"].to_numpy())
    counts = summary_table(Findings(model)).set_index("kind")
    assert counts.loc["level", "leading"] == "Samples with high age have more G0"
    assert counts["findings"].sum() == len(model.scan_.findings())


def test_the_difference_has_only_the_edges_that_vary():
    model = fitted("classes")
    table, title = difference_table(model, model.edges(), (CLASSES[0], CLASSES[2]))
    assert set(table["regulator"]) | set(table["target"]) == {REGULATOR, TARGET}
    assert (table["first"] < 0).all() and (table["difference"] > 1).all()
    assert title == f"Strength: {CLASSES[2]} minus {CLASSES[0]}"
    assert "No change" in figures.plot_difference(fitted("null")).texts[0].get_text()


def test_a_value_in_a_title_is_rounded():
    assert figures.plot_network(fitted("value"), at=1.6230708).get_title("left").endswith("= 1.62")


@pytest.mark.filterwarnings("ignore:Glyph")
def test_a_letter_that_no_font_has_is_named_in_the_figure(tmp_path):
    figure, ax = plt.subplots()
    ax.set_title("β-catenin ⊺")
    assert cover_glyphs(figure, FONT) == ""
    ax.set_title("dose \u0378")  # not a letter of any script
    figures.save(ax, tmp_path / "one", pd.DataFrame({"x": [1]}), "Simulated.")
    assert "Simulated. No installed font has U+0378" in (tmp_path / "one.svg").read_text(encoding="utf-8")
