"""Use the report as a reader does, in Chromium and in Firefox, and compare what it shows with the store."""

from functools import cache
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from browsers import until
from PIL import Image
from selenium.webdriver import ActionChains, Keys
from small_models import CLASSES, GENES, KINDS, MODULATOR, REGULATOR, TARGET, fitted, labelled, screen

from varinet import NetworkProfiler, load
from varinet.config.report import ReportSettings
from varinet.report import write_report
from varinet.text import read_result

EDGE = ["regulator", "target"]


def value(text):
    return float(text.replace("−", "-").replace(",", ""))


def fact(page, name):
    return value(page.text(f"#fact-{name}"))


def drawn(page, panel="network"):
    """The strength of each arrow that Plotly was given."""
    arrows = page.run(f"return document.getElementById('{panel}').data.map((t) => t.meta).filter(Boolean)")
    return {(arrow["regulator"], arrow["target"]): arrow["strength"] for arrow in arrows}


def labels(page):
    return {label["name"]: label for label in page.run("return network.layout.annotations")}


def level(page, gene):
    return value(labels(page)[gene]["hovertext"].split("level ")[1].split()[0])


def trace(page, chart, name):
    script = "return document.getElementById(arguments[0]).data.find((t) => t.name.startsWith(arguments[1]))"
    return page.run(script, chart, name)


def chosen(page):
    return page.run("return edge.selectedOptions[0].text")


def assert_shows(page, network, panel="network", column="strength"):
    shown, stored = drawn(page, panel), network.set_index(EDGE)[column]
    assert shown and shown == pytest.approx({edge: stored.get(edge, 0) for edge in shown}, abs=1e-4)


def cells(page, title):
    return [row.split("\t") for row in page.texts(f"[data-title='{title}'] tbody tr")]


def test_the_demo_shows_the_stores_numbers(demo_run, page):
    model = load(demo_run, "palbociclib")
    page.open(demo_run / "report.html")
    edges, response = model.edges(), model.modulator_.values.iloc[:, 0].sort_values(kind="stable")
    assert "Simulated" in page.text("header") and "planted" in page.text("#extras")
    assert "not proof of cause" in page.text(".verdict")
    assert page.texts("#slider-field [data-end]") == ["sensitive", "resistant"]

    # The slider, by keyboard and by mouse, on a layout that stays put.
    assert_shows(page, model.network(response.index[0]))
    first, places = drawn(page), {gene: (one["x"], one["y"]) for gene, one in labels(page).items()}
    page.press("#slider", Keys.END)
    assert_shows(page, model.network(response.index[-1]))
    assert drawn(page) != first
    assert {gene: (one["x"], one["y"]) for gene, one in labels(page).items()} == places
    page.click("#slider")
    middle = int(page.value("#slider"))
    assert abs(middle - len(response) / 2) < 10 and response.index[middle] in page.text("#place")
    assert_shows(page, model.network(response.index[middle]))
    page.type("#sample", response.index[77].lower())
    assert_shows(page, model.network(response.index[77]))

    # An edge, chosen from a table.
    edge = edges.iloc[2]
    page.click("#edges button", f"{edge.regulator} → {edge.target}")
    assert page.in_sight("#edge")
    for name in ("pooled", "low", "high", "stability"):
        assert fact(page, name) == pytest.approx(edge[name], abs=6e-4)
    assert fact(page, "q_varies") == pytest.approx(edge["q_varies"], rel=0.06)
    curve, band = model.curves(edges.iloc[[2]], response.index)[0], model.band(edge.regulator, edge.target)
    assert fact(page, "here") == pytest.approx(curve[77], abs=6e-4)
    assert trace(page, "curve", "samples")["y"] == pytest.approx(curve, abs=1e-4)
    outline = [*band["upper"], *band["lower"][::-1]]
    assert trace(page, "curve", "estimate")["y"] == pytest.approx(outline, abs=1e-4)
    low = model.data_.expression.loc[response.index[: len(response) // 4]]
    r = value(trace(page, "scatter", "sensitive")["name"].split("= ")[1])
    assert r == pytest.approx(low[edge.regulator].corr(low[edge.target]), abs=0.011)

    # A gene's neighbourhood, and two genes.
    page.type("#gene", edge.target.lower())
    assert set(drawn(page)) == set(
        map(tuple, edges.loc[(edges[EDGE] == edge.target).any(axis=1), EDGE].values)
    )
    for typed in ("CCNE1 MCM2", "mcm2 -> ccne1"):
        page.type("#gene", typed)
        assert chosen(page) == "CCNE1 → MCM2"
    page.type("#gene", "MCM2, MCM4")
    assert "No edge between" in page.text("#edge-words") and page.all("#scatter")
    page.click("#whole")
    assert set(drawn(page)) == set(first)

    # Both ends, and their difference.
    page.choose("#show", "Both ends")
    assert_shows(page, edges, "network", "low")
    assert_shows(page, edges, "second", "high")
    page.choose("#show", "Their difference")
    assert_shows(page, edges.assign(strength=edges["high"] - edges["low"]))
    assert page.text("#network .gtitle") == "resistant minus sensitive"


def test_findings_lead_into_the_network(demo_run, page):
    model = load(demo_run, "palbociclib")
    gene = model.scan_.genes().iloc[0]
    page.open(demo_run / "report.html")
    page.click(".card button", f"have more {gene.gene}")
    assert page.text("#focus-name") == gene.gene and page.in_sight("#level") and page.in_sight("#network")

    # Its colour follows the slider: the mean of the outer tenth, within lineages.
    response, own = model.modulator_.values.iloc[:, 0].sort_values(), model.data_.expression[gene.gene]
    own = own - own.groupby(model.data_.covariates["lineage"], observed=True).transform("mean")
    own = own[response.index] / own.std()
    assert level(page, gene.gene) == pytest.approx(own[: len(own) // 10].mean(), abs=0.01)
    colour = labels(page)[gene.gene]["bgcolor"]
    page.press("#slider", Keys.END)
    assert level(page, gene.gene) == pytest.approx(own[-len(own) // 10 :].mean(), abs=0.01)
    assert labels(page)[gene.gene]["bgcolor"] != colour

    page.click(".card button", "move together")
    members = model.scan_.tables["members"].merge(model.scan_.sets()[["set", "name"]])
    assert len(labels(page)) >= 5 and page.all("#level")
    r = model.data_.expression.loc[response.index[: len(response) // 4], list(labels(page))].corr().to_numpy()
    said = page.text("#focus-words").split(" (sensitive)")[0].split()[-1]
    assert value(said) == pytest.approx(r[np.triu_indices(len(r), 1)].mean(), abs=0.011)
    assert set(labels(page)) <= set(members.loc[members["name"] == page.text("#focus-name"), "gene"])


def test_a_samples_profile_leads_into_the_network(demo_run, page):
    row = read_result(demo_run / "samples/palbociclib/unusual.tsv").query("kind == 'edge'").iloc[0]
    page.open(demo_run / "report.html", f"#sample={row['sample']}")
    page.click("#profile button", f"{'high' if row.z > 0 else 'low'} effect of {row['name']} → {row.partner}")
    assert chosen(page) == f"{row['name']} → {row.partner}" and row["sample"] in page.text("#place")


def test_the_address_holds_the_view(demo_run, page):
    def view():
        boxes = [page.value(box) for box in ("#gene", "#sample")]
        return (
            page.run("return modulator.selectedOptions[0].text"),
            page.text("#slider-name"),
            *boxes,
            chosen(page),
        )

    page.open(demo_run / "report.html")
    page.type("#gene", "CDK2 CDC45")
    page.type("#sample", "SIM0-0007")
    kept = ("CDK2", "SIM0-0007", "CDK2 → CDC45")
    page.choose("#modulator", "gemcitabine")
    assert view() == ("gemcitabine", "gemcitabine", *kept) and "gemcitabine" in page.text(".summary")
    assert_shows(page, load(demo_run, "gemcitabine").network("SIM0-0007"))
    page.click("nav a", "Methods")
    for move, drug in (("back", "palbociclib"), ("forward", "gemcitabine"), ("refresh", "gemcitabine")):
        getattr(page.driver, move)()
        until(lambda: page.text("#slider-name") == drug)  # noqa: B023
        assert view() == (drug, drug, *kept) and drug in page.text(".summary")
    page.open(demo_run / "report.html", page.run("return location.hash"))
    assert view() == ("gemcitabine", "gemcitabine", *kept) and page.in_sight("#slider")

    page.type("#gene", "NOSUCH")
    for _ in range(2):
        assert "“NOSUCH” is not among" in page.text("#not-found") and "leading" in page.text("#scope")
        page.choose("#modulator", "palbociclib")


def test_the_demos_tables_and_pictures(demo_run, page):
    edges, folder = load(demo_run, "palbociclib").edges(), demo_run / "analysis/palbociclib"
    page.open(demo_run / "report.html")
    table = "[data-title='Edge table']"
    page.click(f"{table} th button", "pooled")
    page.click(f"{table} button", "Next")
    shown = [value(row[1]) for row in cells(page, "Edge table")]
    assert shown == pytest.approx(np.sort(edges["pooled"])[10:20], abs=6e-4)
    page.type(f"{table} input", "mcm2")
    own = edges[(edges[EDGE] == "MCM2").any(axis=1)].sort_values("pooled")
    saved = read_result(page.save(f"{table} button", "TSV"))
    assert saved["edge"].tolist() == (own["regulator"] + " → " + own["target"]).tolist()
    assert saved["resistant"].tolist() == pytest.approx(own["high"].tolist(), abs=1e-5)

    assert cells(page, "Hub genes")[0][0] == read_result(folder / "hubs.tsv")["gene"][0]
    assert cells(page, "Components") and cells(page, "Loadings") and len(page.all("#checks .main-svg")) >= 3
    terms = read_result(folder / "enrichment.tsv")
    for term in ("GO:0006260", terms.dropna(subset="similar_to").query("similar_to != ''")["term"].iloc[0]):
        page.type("[data-title='GO terms and gene sets'] input", term)
        found = [value(row[6]) for row in cells(page, "GO terms and gene sets") if row[1] == term]
        assert min(found) == pytest.approx(terms.loc[terms["term"] == term, "q"].min(), rel=0.06, abs=6e-4)
    importance = read_result(folder / "xprediction_importance.tsv")
    saved = read_result(page.save("[data-title='Importance of each edge'] button", "TSV"))
    assert saved["feature"].tolist() == importance.loc[importance["tested"], "feature"].tolist()
    assert f"not listed: {(~importance['tested']).sum()} edges" in page.text("#analyses")

    svg = ElementTree.parse(page.save("#network + .save button", "SVG"))
    assert set(labels(page)) <= set(svg.getroot().itertext())
    png = np.array(Image.open(page.save("#curve + .save button", "PNG")))
    assert png.shape[0] == 750 and png.std() > 10


def test_on_a_phone(demo_run, page):
    page.open(demo_run / "report.html", width=375)
    assert page.run("return document.documentElement.scrollWidth") <= 375
    script = "return arguments[0].map((box) => box.getBoundingClientRect().toJSON())"
    left, right, top, bottom = (
        pd.DataFrame(page.run(script, page.all("#network .annotation rect")))[
            ["left", "right", "top", "bottom"]
        ]
        .to_numpy()
        .T
    )
    overlaps = (
        (left[:, None] < right) & (right[:, None] > left) & (top[:, None] < bottom) & (bottom[:, None] > top)
    )
    assert overlaps.sum() == len(left) > 10 and left.min() >= 0 and right.max() <= 375

    # The lowest gene's small network replaces a tall one, and must not be left above the screen.
    lowest = max(labels(page).values(), key=lambda label: label["y"])["name"]
    page.click("#network .annotation-text", lowest)
    assert page.value("#gene") == lowest and page.in_sight("#network")
    page.click(".card button", "CCNE1 → MCM2")
    assert all(map(page.in_sight, ["#slider", "#fact-here", "#fact-stability", "#curve"]))


@cache
def large():
    """330 targets, so that only some have a stability. HUB drives 40; FLAT and line 0 are left out."""
    rng = np.random.default_rng(0)
    x = pd.DataFrame(rng.normal(size=(150, 30))).add_prefix("R").rename(columns={"R0": "HUB"})
    source = np.r_[np.zeros(40, int), rng.integers(1, 30, 290)]
    y = pd.DataFrame(x.to_numpy()[:, source] * rng.uniform(0.6, 2, 330) + rng.normal(size=(150, 330)))
    y, dose = y.add_prefix("T").assign(FLAT=1.0), pd.Series([np.nan, *rng.normal(size=149)], name="dose")
    expression, dose = x.join(y).rename("line {}".format), dose.rename("line {}".format)
    return NetworkProfiler(subsamples=2, validate_fit=False, progress=False).fit(
        expression, dose, list(x), list(y)
    )


def test_every_gene_of_a_large_run_answers(page, tmp_path):
    model, edges = large(), large().edges()
    write_report(model, tmp_path / "report.html", ReportSettings(edges=50))
    page.open(tmp_path / "report.html")
    edges = edges.iloc[np.argsort(-edges[["pooled", "low", "high"]].abs().max(axis=1), kind="stable")]
    unsure = edges[edges["stability"].isna()].drop_duplicates("target")
    weakest = edges.drop_duplicates("target").tail(2)
    assert len(unsure) > 10
    for target in [*unsure["target"].head(1), *weakest["target"]]:
        best = edges[edges["target"] == target].iloc[0]
        page.type("#gene", target)
        assert chosen(page) == f"{best.regulator} → {target}"
        assert fact(page, "pooled") == pytest.approx(best.pooled, abs=6e-4)

    page.type("#gene", "hub")
    seen = set(drawn(page))
    while page.all("#later"):
        page.click("#later")
        assert seen.isdisjoint(drawn(page))
        seen |= set(drawn(page))
    assert {("HUB", f"T{number}") for number in range(40)} <= seen

    reasons = model.data_.notes.set_index("name")["reason"]
    for box, name in (("#gene", "FLAT"), ("#sample", "line 0")):
        page.type(box, name.lower())
        assert reasons[name] in page.text("#not-found")


@pytest.fixture(scope="session")
def all_kinds(tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "report.html"
    models = [fitted(kind) for kind in KINDS]
    write_report([*models, labelled()], path, ReportSettings(title="<b>title", label="<!--<script>"))
    return path


def test_names_stay_text(all_kinds, page):
    page.open(all_kinds)
    assert set(page.texts("#network .annotation-text")) == set(GENES)
    assert page.text("h1") == page.driver.title == "<b>title" and "<!--<script>" in page.text("header")
    assert MODULATOR in page.text(".summary")
    assert {page.text(f"#scatter .{axis}title") for axis in "xy"} == {
        f"{REGULATOR} expression",
        f"{TARGET} expression",
    }
    assert page.text("#curve .xtitle").startswith(MODULATOR)
    sample = screen()[1].index[1]
    page.type("#sample", sample)
    assert sample in page.text("#place")
    assert_shows(page, fitted("value").network(sample))

    # Clicks on the drawing itself: an arrow, and then a label.
    network = page.reach("#network")
    arrow = page.run("return network.data.find((t) => t.meta?.regulator === 'constructor')")
    x, y = arrow["x"][2] - network.size["width"] / 2, arrow["y"][2] - network.size["height"] / 2
    ActionChains(page.driver, duration=0).move_to_element_with_offset(network, int(x), int(y)).perform()
    until(lambda: page.all("#network .hovertext", "constructor → A&amp;B"))
    ActionChains(page.driver).click().perform()
    assert chosen(page.settle()) == "constructor → A&amp;B"
    page.click("#network .annotation-text", REGULATOR)
    assert all(REGULATOR in edge for edge in drawn(page)) and page.value("#gene") == REGULATOR
    assert (
        page.run("return document.querySelector('main :is(img, u), main :not(.chips *, .key *):is(b, i)')")
        is None
    )


def test_every_kind_of_model_can_be_explored(all_kinds, page):
    page.open(all_kinds)
    for number, kind in enumerate(KINDS):
        page.click(f".chips button[value='{number}']")
        model = fitted(kind)
        visible = {name for name in ("slider", "classes") if page.all(f"#{name}")}
        assert visible == {"classes": {"classes"}, "many": {"classes"}, "pooled": set()}.get(kind, {"slider"})
        if kind == "classes":
            page.choose("#classes", CLASSES[2])
            assert_shows(page, model.network(at=CLASSES[2]))
            assert page.texts("#curve .xtick") == CLASSES
            assert fact(page, "here") == pytest.approx(fact(page, "high"), abs=1e-3)
            page.choose("#show", "Two classes")
            page.choose("#against", CLASSES[1])
            assert_shows(page, model.network(at=CLASSES[1]), "second")
            page.choose("#show", "One class")
        elif kind == "many":
            page.choose("#classes", "tissue number 3")
            assert_shows(page, model.network(at="tissue number 3"))
            assert trace(page, "scatter", "tissue number 3") and trace(page, "scatter", "other classes")
            page.type("#sample", "line 50")
        elif kind == "pooled":
            assert_shows(page, model.network())
        elif kind == "empty":
            assert not drawn(page) and "No edge" in page.text("#scope")
        elif kind != "value":
            assert_shows(page, model.network("line 50"))
            page.choose("#edge", f"{REGULATOR} → {TARGET}")
            assert fact(page, "low") < 0 < fact(page, "high"), kind

    # A gene or a sample is found by its name or its ID.
    page.click(f".chips button[value='{len(KINDS)}']")
    for box, typed, where, shown in [
        ("#gene", "ensg1", "#scope", "Edges of TP53"),
        ("#gene", "mdm2", "#scope", "Edges of MDM2"),
        ("#sample", "DATA.7", "#place", "sample HCC-7)"),
        ("#sample", "hcc-8", "#place", "sample HCC-8)"),
    ]:
        page.type(box, typed)
        assert shown in page.text(where)
