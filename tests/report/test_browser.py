"""Use the report as a reader does, and compare what it shows with the store."""

import numpy as np
import pandas as pd
import pytest
from small_models import CLASSES, GENES, KINDS, MODULATOR, REGULATOR, TARGET, fitted, labelled, screen

from varinet import load
from varinet.config.report import ReportSettings
from varinet.report import write_report
from varinet.text import read_result

EDGE = ["regulator", "target"]


def settled(page):
    page.wait_for_selector("#explorer[aria-busy=false]", state="attached")
    return page


def value(text):
    return float(text.replace("−", "-").replace(",", ""))


def fact(page, name):
    return value(settled(page).inner_text(f"#fact-{name}"))


def drawn(page):
    """The strength of each arrow that Plotly was given."""
    arrows = settled(page).evaluate(
        "document.getElementById('network').data.map(t => t.meta).filter(Boolean)"
    )
    return {(arrow["regulator"], arrow["target"]): arrow["strength"] for arrow in arrows}


def labels(page):
    """Each gene's label, and the markup that places it."""
    script = "all => all.map(one => [one.textContent, one.innerHTML])"
    return dict(settled(page).eval_on_selector_all("#network .annotation", script))


def trace(page, chart, name):
    return settled(page).evaluate(
        "([id, name]) => document.getElementById(id).data.find(t => t.name.startsWith(name))", [chart, name]
    )


def assert_shows(page, network):
    shown, stored = drawn(page), network.set_index(EDGE)["strength"]
    assert shown and shown == pytest.approx({edge: stored.get(edge, 0) for edge in shown}, abs=1e-4)


def type_in(page, field, text):
    page.fill(field, text)
    page.press(field, "Enter")


def cells(table):
    return [row.locator("td").all_inner_texts() for row in table.locator("tbody tr").all()]


def test_the_demo_shows_the_stores_numbers(demo_run, open_report):
    model, page = load(demo_run, "palbociclib"), open_report(demo_run / "report.html")
    edges, response = model.edges(), model.modulator_.values.iloc[:, 0].sort_values(kind="stable")
    varying = edges[edges["q_varies"] < 0.05]
    assert "Simulated" in page.inner_text("header") and "planted" in page.inner_text("#extras")
    assert "not proof of cause" in page.inner_text(".verdict:visible")

    # The slider, by keyboard and by mouse, on a layout that stays put.
    assert_shows(page, model.network(response.index[0]))
    first, places = drawn(page), labels(page)
    page.press("#slider", "End")
    assert_shows(page, model.network(response.index[-1]))
    assert drawn(page) != first and labels(page) == places
    page.click("#slider")
    middle = int(page.input_value("#slider"))
    assert abs(middle - len(response) / 2) < 10 and response.index[middle] in settled(page).inner_text(
        "#place"
    )
    assert_shows(page, model.network(response.index[middle]))
    type_in(page, "#sample", response.index[77].lower())
    assert_shows(page, model.network(response.index[77]))

    # An edge, chosen from the table under the verdict.
    edge = varying.iloc[2]
    page.locator("#edges").get_by_role("button", name=f"{edge.regulator} → {edge.target}").first.click()
    for name in ("pooled", "low", "high", "stability"):
        assert fact(page, name) == pytest.approx(edge[name], abs=6e-4)
    assert fact(page, "q_varies") == pytest.approx(edge["q_varies"], rel=0.06)
    curve, band = model.curves(varying.iloc[[2]], response.index)[0], model.band(edge.regulator, edge.target)
    assert fact(page, "here") == pytest.approx(curve[77], abs=6e-4)
    assert trace(page, "curve", "samples")["y"] == pytest.approx(curve, abs=1e-4)
    assert trace(page, "curve", "estimate")["y"] == pytest.approx(
        [*band["upper"], *band["lower"][::-1]], abs=1e-4
    )
    low = model.data_.expression.loc[response.index[: len(response) // 4]]
    r = value(trace(page, "scatter", "sensitive")["name"].split("= ")[1])
    assert r == pytest.approx(low[edge.regulator].corr(low[edge.target]), abs=0.011)

    # A gene's neighbourhood.
    type_in(page, "#gene", edge.target.lower())
    assert set(drawn(page)) == set(
        map(tuple, edges.loc[(edges[EDGE] == edge.target).any(axis=1), EDGE].to_numpy())
    )
    type_in(page, "#gene", "NOSUCH")
    assert "NOSUCH" in page.inner_text("#not-found")
    page.click("#whole")
    assert set(drawn(page)) == set(first)

    # The other modulator.
    page.select_option("#modulator", label="gemcitabine")
    other = load(demo_run, "gemcitabine")
    assert "gemcitabine" in page.inner_text(".summary:visible")
    assert_shows(page, other.network(other.modulator_.values.iloc[:, 0].idxmin()))


def test_the_demos_tables_sort_search_and_page(demo_run, open_report):
    page, edges = open_report(demo_run / "report.html"), load(demo_run, "palbociclib").edges()
    table = page.locator("[data-title='Edge table']:visible")
    table.get_by_role("button", name="pooled", exact=True).press("Enter")
    table.get_by_role("button", name="Next").click()
    assert [value(row[1]) for row in cells(table)] == pytest.approx(np.sort(edges["pooled"])[10:20], abs=6e-4)
    table.locator("input").fill("mcm2")
    assert {row[0] for row in cells(table)} == {
        f"{a} → {b}" for a, b in edges[EDGE].to_numpy() if "MCM2" in (a, b)
    }

    folder = demo_run / "analysis/palbociclib"
    for title, name, column in [
        ("Hub genes", "hubs", "gene"),
        ("Components", "netscca_components", "part"),
        ("Importance of each edge", "xprediction_importance", "feature"),
    ]:
        shown = cells(page.locator(f"[data-title='{title}']:visible").first)
        assert shown[0][0] == read_result(folder / f"{name}.tsv")[column][0]
    assert cells(page.locator("[data-title='Loadings']:visible"))
    assert (
        "DNA replication" in page.locator("[data-title='GO terms and gene sets']:visible").first.inner_text()
    )
    assert page.locator("#checks [data-chart]:visible .main-svg").count() >= 3


def test_a_phone_gets_no_sideways_scroll_and_no_overlapping_labels(demo_run, open_report):
    page = settled(open_report(demo_run / "report.html", width=375))
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    boxes = page.eval_on_selector_all(
        "#network .annotation rect", "all => all.map(b => b.getBoundingClientRect().toJSON())"
    )
    left, right, top, bottom = pd.DataFrame(boxes)[["left", "right", "top", "bottom"]].to_numpy().T
    overlaps = (
        (left[:, None] < right) & (right[:, None] > left) & (top[:, None] < bottom) & (bottom[:, None] > top)
    )
    assert overlaps.sum() == len(boxes) > 10 and left.min() >= 0 and right.max() <= 375


@pytest.fixture(scope="module")
def all_kinds(tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "report.html"
    write_report(
        [fitted(kind) for kind in KINDS], path, ReportSettings(title="<b>title", label="<!--<script>")
    )
    return path


def test_names_stay_text(all_kinds, open_report):
    page, model = open_report(all_kinds), fitted("value")
    assert set(labels(page)) == set(GENES)
    assert page.inner_text("h1") == page.title() == "<b>title" and "<!--<script>" in page.inner_text("header")
    assert MODULATOR in page.inner_text(".summary:visible")
    titles = {page.text_content(f"#scatter .{axis}title") for axis in "xy"}
    assert titles == {f"{REGULATOR} expression", f"{TARGET} expression"}
    assert page.text_content("#curve .xtitle").startswith(MODULATOR)
    sample = screen()[1].index[1]
    type_in(page, "#sample", sample)
    assert sample in settled(page).inner_text("#place")
    assert_shows(page, model.network(sample))

    # Clicks on the drawing itself: an arrow, and then a label.
    page.locator("#network").scroll_into_view_if_needed()
    arrow = page.evaluate(
        "document.getElementById('network').data.find(t => t.meta?.regulator === 'constructor')"
    )
    page.hover("#network", position={"x": arrow["x"][2], "y": arrow["y"][2]})
    page.wait_for_selector("#network .hovertext")
    assert "constructor → A&amp;B" in page.text_content("#network .hovertext")
    page.mouse.down()
    page.mouse.up()
    assert settled(page).inner_text("#edge option:checked") == "constructor → A&amp;B"
    page.locator("#network .annotation-text", has_text=REGULATOR).click()
    assert all(REGULATOR in edge for edge in drawn(page)) and page.input_value("#gene") == REGULATOR
    assert page.locator("main :is(img, u), main :not(.chips *, .key *):is(b, i)").count() == 0


def test_every_kind_of_model_can_be_explored(all_kinds, open_report):
    page = open_report(all_kinds)
    for number, kind in enumerate(KINDS):
        page.locator(".chips button").nth(number).click()
        model = fitted(kind)
        visible = {name for name in ("slider", "classes", "network") if settled(page).is_visible(f"#{name}")}
        control = {
            "classes": {"classes", "network"},
            "many": {"classes", "network"},
            "pooled": {"network"},
            "empty": set(),
        }
        assert visible == control.get(kind, {"slider", "network"}), kind
        if kind == "classes":
            page.select_option("#classes", label=CLASSES[2])
            assert_shows(page, model.network(at=CLASSES[2]))
            assert page.locator("#curve .xtick").all_text_contents() == CLASSES
            assert fact(page, "here") == pytest.approx(fact(page, "high"), abs=1e-3)
        elif kind == "many":
            page.select_option("#classes", label="tissue number 3")
            assert_shows(page, model.network(at="tissue number 3"))
            assert trace(page, "scatter", "tissue number 3") and trace(page, "scatter", "other classes")
        elif kind == "pooled":
            assert_shows(page, model.network())
        elif kind != "empty":
            type_in(page, "#sample", "line 50")
            assert_shows(page, model.network("line 50"))
            page.select_option("#edge", label=f"{REGULATOR} → {TARGET}")
            assert fact(page, "low") < 0 < fact(page, "high"), kind


def test_a_gene_or_a_sample_is_found_by_its_name_or_its_id(open_report, tmp_path):
    write_report(labelled(), tmp_path / "report.html")
    page = open_report(tmp_path / "report.html")
    for field, typed, where, shown in [
        ("#gene", "ensg1", "#scope", "Edges of TP53"),
        ("#gene", "mdm2", "#scope", "Edges of MDM2"),
        ("#sample", "DATA.7", "#place", "sample HCC-7)"),
        ("#sample", "hcc-8", "#place", "sample HCC-8)"),
    ]:
        page.fill(field, typed)
        page.press(field, "Enter")
        assert shown in settled(page).inner_text(where)
