"""What the page says, and how large it gets."""

import base64
import html
import json
import re
from importlib.metadata import version

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from small_models import MODULATOR, fitted, labelled, screen

from varinet import NetworkProfiler, load
from varinet.config.report import ReportSettings
from varinet.config.run import RunSettings
from varinet.inputs.align import align
from varinet.inputs.prepare import prepare
from varinet.report import Run, write_report
from varinet.report.dropped import dropped_section
from varinet.report.methods import methods
from varinet.report.packing import as_script, pack
from varinet.text import write_table


def read(path):
    """The page's words, and its data."""
    words, rest = path.read_text(encoding="utf-8").split('<script type="application/json" id="run">')
    return html.unescape(" ".join(words.split())), json.loads(rest.split("</script>")[0])


def run_in(folder, tables=(), sections=(), **config):
    given = {"expression": "e.tsv", "samples": "s.tsv", "modulators": ["m"], **config}
    return Run(folder, RunSettings.parse(given), tables, sections, {"numpy": "0.1", "snakemake": "9.9"})


@settings(derandomize=True)
@given(st.lists(st.floats(-(2**20), 2**20, width=32), min_size=1))
def test_packing_keeps_zeros_and_nearly_everything_else(values):
    packed = pack(values)
    back = (
        packed if isinstance(packed, float) else packed[0] * np.frombuffer(base64.b64decode(packed[1]), "<i2")
    )
    assert np.abs(back - np.array(values)).max() <= np.abs(values).max() / 65_000
    assert not np.any(back * (np.array(values) == 0))


@settings(derandomize=True)
@given(st.text('</scrip!->\\"\u2028'))
def test_no_name_can_end_the_script(name):
    assert "<" not in as_script([name]) and json.loads(as_script([name])) == [name]


def test_the_page_shows_symbols_and_names_and_keeps_the_ids_for_its_search(tmp_path):
    write_report(labelled(), tmp_path / "report.html")
    data = read(tmp_path / "report.html")[1]
    view = data["views"][0]
    first = [view["genes"][place] for place in view["edges"][0][:2]]
    assert {(gene["name"], gene["id"]) for gene in first} == {("TP53", "ENSG1"), ("MDM2", "ENSG2")}
    assert "TP53" in dict(view["wide"])
    assert dict(zip(view["sampleIds"], view["samples"], strict=True))["DATA.7"] == "HCC-7"
    shown = json.dumps([data["tables"], data["charts"]])
    assert "TP53" in shown and "DATA." not in shown and not re.search(r"(?<!\()ENSG", shown)


@pytest.mark.parametrize(
    ("kind", "present", "absent"),
    [
        (
            "value",
            ["180 samples", "6 regulators", MODULATOR, "ranks", "4 random half", "t test"],
            ["elastic"],
        ),
        (
            "published",
            ["0.1, 0.5, 0.9 and 1", "reconstruction", "modulator's values", "grid of 8"],
            ["Stability"],
        ),
        ("untested", ["lasso"], ["t test", "cross-validation"]),
        ("classes", ["3 ordered classes", "other classes"], ["Gaussian kernel"]),
        ("values", ["a and b", "multivariate"], []),
        ("module", ["first principal component"], []),
        ("survival", ["martingale", "months and died"], []),
        ("pooled", ["share one network"], ["kernel", "modulator", "jackknife"]),
    ],
)
def test_the_methods_follow_the_settings(kind, present, absent):
    text = " ".join(methods(fitted(kind), None))
    assert [words for words in [*present, f"NumPy {version('numpy')}"] if words not in text] == []
    assert [words for words in absent if words in text] == []


def test_the_demos_methods_name_its_analyses_and_versions(demo_run):
    words = read(demo_run / "report.html")[0]
    packages = json.loads((demo_run / "provenance.json").read_text())["packages"]
    for expected in (
        "by NetSCCA",
        "hypergeometric",
        "to predict relapse",
        f"Snakemake {packages['snakemake']}",
    ):
        assert expected in words


def test_the_methods_say_how_genes_were_chosen_and_who_was_left_out(tmp_path):
    expression, dose = screen()
    stage = pd.qcut(dose, 3, labels=["I", "II", "III"]).astype(str).rename("stage")
    write_table(expression.reset_index(names="sample"), tmp_path / "e.tsv")
    write_table(stage.reset_index().rename(columns={"index": "sample"}), tmp_path / "s.tsv")
    run = run_in(
        tmp_path,
        expression=tmp_path / "e.tsv",
        samples=tmp_path / "s.tsv",
        modulators=[{"name": "stage", "classes": ["I", "III"]}],
        regulators=["SPI1", "constructor"],
        targets={"most_variable": 4},
    )
    data = prepare(run.settings, run.settings.modulators[0])
    text = " ".join(methods(NetworkProfiler(subsamples=0, progress=False).fit_dataset(data), run))
    assert "Regulators were a list of 2 genes, and targets were the 4 most variable of the measured" in text
    assert "2 classes (I, n = 60; III, n = 60)" in text and "left out 60 samples (its 'stage' is 'II'" in text


def test_tables_left_from_earlier_settings_are_not_shown(demo_run, tmp_path):
    run = run_in(demo_run, tables=[demo_run / "analysis/palbociclib/hubs.tsv"])
    write_report(load(demo_run, "palbociclib"), tmp_path / "report.html", run=run)
    words = read(tmp_path / "report.html")[0]
    assert "Hub genes" in words and "NumPy 0.1" in words
    assert not any(name in words for name in ("NetSCCA", "Xprediction", "Enriched", "hypergeometric"))


def test_what_was_dropped_is_listed_with_its_reason(tmp_path):
    write_report(fitted("value"), tmp_path / "report.html")
    words, data = read(tmp_path / "report.html")
    assert "It left out 1 gene." in words
    assert fitted("value").data_.notes.to_numpy().tolist() in [table["rows"] for table in data["tables"]]


def test_a_case_shows_its_claims_and_the_figures_that_fit(tmp_path):
    write_table(
        pd.DataFrame({"claim": ["RARA falls"], "verdict": ["not reproduced"]}), tmp_path / "case/claims.tsv"
    )
    (tmp_path / "figures").mkdir()
    for name, side in (("small", 8), ("huge", 1300)):
        noise = np.random.default_rng(0).integers(0, 256, (side, side, 3), dtype=np.uint8)
        Image.fromarray(noise).save(tmp_path / f"figures/{name}.png", compress_level=0)
    section = {
        "title": "The claims",
        "intro": ["An analogue."],
        "tables": [{"title": "Claims", "path": "case/claims.tsv", "caption": ""}],
        "figures": [{"title": name, "name": name, "caption": ""} for name in ("huge", "small")],
    }
    (tmp_path / "case/section.json").write_text(json.dumps(section))
    write_report(
        fitted("value"),
        tmp_path / "report.html",
        run=run_in(tmp_path, sections=[tmp_path / "case/section.json"]),
    )
    words, data = read(tmp_path / "report.html")
    assert [["RARA falls", "not reproduced"]] in [table["rows"] for table in data["tables"]]
    assert words.count("data:image/png") == 1 and "small; see <code>figures/huge.png" in words


def test_a_run_too_large_for_the_page_keeps_its_leading_edges_and_says_so(tmp_path):
    rng = np.random.default_rng(0)
    expression = pd.DataFrame(rng.normal(size=(1500, 240))).add_prefix("G").rename("cell {}".format)
    time = pd.Series(rng.uniform(-1, 1, 1500), expression.index, name="time")
    expression.iloc[:, 120:] += sum(np.roll(expression.iloc[:, :120], step, axis=1) for step in range(10)) / 2
    expression["G239"] += 2 * time * expression["G0"]
    genes = list(expression)
    model = NetworkProfiler(subsamples=0, validate_fit=False).fit(expression, time, genes[:120], genes[120:])
    write_report([model] * 4, tmp_path / "report.html", ReportSettings(megabytes=6))
    words, data = read(tmp_path / "report.html")
    view = data["views"][0]
    assert (tmp_path / "report.html").stat().st_size < 6e6
    assert [view["genes"][place]["name"] for place in view["edges"][0][:2]] == ["G0", "G239"]
    assert {gene["name"] for gene in view["genes"]} == set(genes)
    assert f"holds {len(view['edges']):,} of {len(model.edges()):,} edges" in words
    assert f"shows {len(view['samples']):,} of the 1,500 samples" in words
    assert [view["samples"][0], view["samples"][-1]] == [time.idxmin(), time.idxmax()]


@pytest.mark.parametrize(
    ("genes", "words"),
    [({"most_variable": 4}, "It left out 2 genes."), (["SPI1", "007"], "4 of its 6 genes are on no list.")],
)
def test_genes_that_were_not_chosen_are_accounted_for(genes, words):
    expression, dose = screen()
    data = align(expression, dose, genes, genes)
    (text,) = dropped_section(data, "").text
    assert words in text and "Nothing" not in text
