"""The screen's page, opened as a file in Chromium and in Firefox."""

import pytest
from many_modulators import HOSTILE, SET, write
from runs import varinet


@pytest.fixture(scope="session")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("screen")
    varinet("screen", *write(folder, fit=0, ends=["sensitive", "resistant"]), cwd=folder)
    return folder / "out/report.html"


def test_it_ranks_and_says_what_was_skipped(report, page):
    page.open(report)
    assert page.text("#summary h2") == "3 of 6 modulators show a change"
    assert HOSTILE in page.text("#ranking tbody tr")
    assert "text among the numbers" in page.text("#skipped")
    assert page.run("return document.querySelector('main img')") is None


def test_a_gene_or_set_leads_to_its_modulators_and_their_neighbours(report, page):
    page.open(report)
    page.type("#lookup > input", "G9")
    assert page.texts("#lookup tbody tr td")[:2] == [
        "mutation",
        "higher in resistant samples",
    ]
    page.type("#lookup > input", "first")
    assert SET in page.text("#lookup h3")
    assert "higher in sensitive samples" in page.text("#lookup tbody tr")
    page.click("#lookup tbody button", "twin")
    assert page.text("#one h3") == "twin"
    assert HOSTILE in page.text("#one table[aria-label=Neighbours] tbody tr")
    page.type("#lookup > input", "g20")
    assert "marks no modulator" in page.text("#lookup .answer")
    page.type("#lookup > input", "BRCA1")
    assert "among those tested" in page.text("#lookup .answer")


def test_the_map_puts_like_modulators_together(report, page):
    page.open(report)
    rows = page.texts(".heat tbody th")
    assert abs(rows.index("twin") - rows.index(HOSTILE)) == 1
    assert page.text(".heat td[title^='g9, mutation']") == "·"
    assert page.text(".heat td[title^='g9, twin']") == ""


def test_it_fits_a_phone(report, page):
    assert page.open(report, width=380).run("return document.documentElement.scrollWidth") <= 380


@pytest.mark.parametrize("started", ["chromium"], indirect=True)  # each makes a run of its own
@pytest.mark.parametrize(
    ("column", "headline"), [("null 0", "Nothing was found"), ("constant", "No modulator could be tested")]
)
def test_a_screen_without_findings_says_so(tmp_path, page, column, headline):
    varinet("screen", *write(tmp_path), "--modulator", column, cwd=tmp_path)
    assert page.open(tmp_path / "out/report.html").text("#summary h2").startswith(headline)
    assert not (tmp_path / "out/networks").exists()
