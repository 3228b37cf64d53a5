from types import SimpleNamespace

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_hex
from small_models import CLASSES, KINDS, REGULATOR, TARGET, fitted, screen

from varinet import InputError, figures
from varinet.figures.leading import leading_rows, surest_edges
from varinet.figures.palette import NEGATIVE, POSITIVE
from varinet.text import read_result


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")


def line(ax, label):
    return next(line for line in ax.lines if line.get_label().startswith(label))


@pytest.mark.parametrize("kind", KINDS)
def test_every_plot_draws_on_the_given_axes_for_every_kind_of_model(kind):
    model = fitted(kind)
    pair = ("constructor", "SPI1") if kind == "empty" else (REGULATOR, TARGET)
    plots = {"network": (), "hubs": (), "regulator_change": (), "tuning": (), "scatter": pair}
    if kind != "pooled":
        plots |= {"edge": pair, "modulator": (), "kernel_weights": ()}
    figure, axes = plt.subplots(2, 4, figsize=(16, 7), dpi=30)
    for (name, arguments), ax in zip(plots.items(), axes.ravel(), strict=False):
        assert getattr(figures, f"plot_{name}")(model, *arguments, ax=ax) is ax
        assert ax.has_data() or ax.texts
    figure.canvas.draw()  # raises if a name is taken for a formula
    assert len(plt.get_fignums()) == 1


def test_the_planted_edge_changes_colour_on_one_layout():
    model, dose = fitted("value"), screen()[1]
    low = figures.plot_network(model, dose.idxmin(), top=1)
    high = figures.plot_network(model, at=dose.max(), top=1)
    assert [to_hex(ax.patches[0].get_edgecolor()).upper() for ax in (low, high)] == [NEGATIVE, POSITIVE]
    places = [{text.get_text(): text.get_position() for text in ax.texts} for ax in (low, high)]
    assert places[0] == places[1] and set(places[0]) == {REGULATOR, TARGET}


def test_a_genes_network_has_only_its_edges():
    edges = fitted("value").edges()
    own = edges[(edges["regulator"] == "SPI1") | (edges["target"] == "SPI1")]
    ax = figures.plot_network(fitted("value"), gene="spi1")
    assert {text.get_text() for text in ax.texts} == {*own["regulator"], *own["target"]}
    assert len(ax.patches) == len(own)


def test_the_curve_has_each_samples_strength_and_ticks_in_the_modulators_own_values():
    model, dose = fitted("value"), screen()[1].sort_values()
    ax = figures.plot_edge(model, REGULATOR, TARGET)
    x, y = line(ax, "samples").get_data()
    for rank in (0, 90, 179):
        network = model.network(dose.index[rank]).set_index(["regulator", "target"])["strength"]
        assert y[np.argsort(x)[rank]] == pytest.approx(network.get((REGULATOR, TARGET), 0), abs=1e-6)
    labels = [float(label.get_text()) for label in ax.get_xticklabels()]
    assert labels == pytest.approx(dose.quantile(ax.get_xticks()).tolist(), rel=0.05)
    band, drawn = model.band(REGULATOR, TARGET), ax.collections[0].get_paths()[0].vertices[:, 1]
    assert (drawn.min(), drawn.max()) == (band["lower"].min(), band["upper"].max())


def test_the_scatter_has_the_outer_quarters_with_their_own_slopes():
    expression, dose = screen()
    ax = figures.plot_scatter(fitted("value"), REGULATOR, TARGET)
    for name, samples in (("low", dose.nsmallest(45).index), ("high", dose.nlargest(45).index)):
        x, y = expression.loc[samples, REGULATOR], expression.loc[samples, TARGET]
        ends, heights = line(ax, name).get_data()
        assert np.diff(heights) / np.diff(ends) == pytest.approx(x.cov(y) / x.var())
        assert line(ax, name).get_label().endswith(f"{abs(x.corr(y)):.2f}")


def test_classes_are_named_and_counted():
    ax = figures.plot_modulator(fitted("classes"))
    assert [label.get_text() for label in ax.get_xticklabels()] == CLASSES
    assert [bar.get_height() for bar in ax.patches] == [60, 60, 60]
    legend = figures.plot_scatter(fitted("classes"), REGULATOR, TARGET).get_legend()
    assert [text.get_text().split(",")[0] for text in legend.get_texts()] == CLASSES


def test_kernel_weights_sum_to_one_and_peak_at_their_sample():
    x, weight = figures.plot_kernel_weights(fitted("value"), ["line 7"]).lines[0].get_data()
    assert weight.sum() == pytest.approx(1)
    assert x[weight.argmax()] == screen()[1]["line 7"]


def test_the_planted_pair_changes_most_and_gains_from_a_local_fit():
    names = [label.get_text() for label in figures.plot_regulator_change(fitted("value")).get_yticklabels()]
    assert set(names[:2]) == {REGULATOR, TARGET}  # the association changes in both directions
    errors = fitted("value").tuning_.loc[TARGET]
    gains = line(figures.plot_tuning(fitted("value")), "local").get_ydata()
    assert pytest.approx(100 - 100 * errors["loo_error"] / errors["pooled_error"]) in list(gains)


def test_without_leave_one_out_errors_the_tuning_plot_counts_edges():
    drawn = line(figures.plot_tuning(fitted("published")), "local").get_ydata()
    assert list(drawn) == list(fitted("published").tuning_["edges"])


def test_hub_bars_are_the_summed_strengths():
    edges = fitted("pooled").edges()
    totals = pd.concat([edges.set_index(role)["pooled"].abs() for role in ("regulator", "target")])
    ax = figures.plot_hubs(fitted("pooled"))
    drawn = {
        label.get_text(): bar.get_width() for label, bar in zip(ax.get_yticklabels(), ax.patches, strict=True)
    }
    assert drawn == pytest.approx(totals.groupby(level=0).sum().to_dict(), rel=1e-5)


def test_mistakes_are_named():
    with pytest.raises(InputError, match="No gene 'TP53'"):
        figures.plot_scatter(fitted("value"), "TP53", TARGET)
    with pytest.raises(InputError, match="No sample 'HeLa'"):
        figures.plot_kernel_weights(fitted("value"), ["HeLa"])
    with pytest.raises(InputError, match="without one"):
        figures.plot_edge(fitted("pooled"), REGULATOR, TARGET)
    assert not plt.get_fignums()


def test_edges_that_vary_lead_then_the_strongest_whether_or_not_their_stability_is_known():
    rows = {
        "unknown": (0.9, 0.9, 0.9, 0.5, 0.9, np.nan),
        "weak": (0.1, 0.1, 0.1, 0.01, 0.2, 1),
        "at one end": (0.0, -0.5, 0.4, 0.5, 0.9, 1),
        "varies": (0.3, 0.2, 0.4, 1e-4, 0.01, 1),
        "surest": (0.0, 0.0, 0.1, 1e-9, 1e-6, 1),
    }
    edges = pd.DataFrame(
        rows.values(), columns=["pooled", "low", "high", "p_varies", "q_varies", "stability"]
    )
    reader = SimpleNamespace(column=lambda name: edges[name].to_numpy(), in_order=lambda rows: rows)
    order = np.array(list(rows))[leading_rows(reader)].tolist()
    assert order == ["surest", "varies", "unknown", "at one end", "weak"]


@pytest.mark.parametrize("kind", ["value", "pooled", "empty"])
def test_the_surest_edges_are_the_first_of_the_table(kind):
    model = fitted(kind)
    pd.testing.assert_frame_equal(surest_edges(model.reader, 3), model.edges().head(3))


@pytest.mark.parametrize(("kind", "count"), [("classes", 11), ("empty", 11), ("pooled", 2)])
def test_the_standard_figures_come_with_their_numbers(kind, count, tmp_path):
    model = fitted(kind)
    figures.save_figures(model, tmp_path)
    assert sorted(path.suffix for path in tmp_path.iterdir()) == sorted(
        [".pdf", ".png", ".svg", ".tsv"] * count
    )
    table = read_result(tmp_path / "network.tsv")
    assert table.empty == (kind == "empty")
    if kind == "classes":
        late = table[table["panel"].str.endswith("late")].merge(
            model.network(at="late"), on=["regulator", "target"]
        )
        assert len(late) and np.allclose(late["strength_x"], late["strength_y"])
