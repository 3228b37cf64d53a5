"""The screen's page, opened as a file in Chromium."""

import pytest
from many_modulators import HOSTILE, SET, write
from runs import varinet


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("screen")
    varinet("screen", *write(folder, fit=0, ends=["sensitive", "resistant"]), cwd=folder)
    return folder / "out/report.html"


def test_it_ranks_and_says_what_was_skipped(report, open_report):
    page = open_report(report)
    assert page.inner_text("#summary h2") == "3 of 6 modulators show a change"
    assert HOSTILE in page.inner_text("#ranking tbody tr")
    assert "text among the numbers" in page.inner_text("#skipped")
    assert page.locator("main img").count() == 0


def test_a_gene_or_set_leads_to_its_modulators_and_their_neighbours(report, open_report):
    page = open_report(report)
    page.fill("#lookup > input", "G9")
    assert page.locator("#lookup tbody tr td").all_inner_texts()[:2] == [
        "mutation",
        "higher in resistant samples",
    ]
    page.fill("#lookup > input", "first")
    assert SET in page.inner_text("#lookup h3")
    assert "higher in sensitive samples" in page.inner_text("#lookup tbody tr")
    page.locator("#lookup tbody").get_by_role("button", name="twin").first.click()
    assert page.inner_text("#one h3") == "twin"
    assert HOSTILE in page.inner_text("#one table[aria-label=Neighbours] tbody tr")
    page.fill("#lookup > input", "g20")
    assert "marks no modulator" in page.inner_text("#lookup .answer")
    page.fill("#lookup > input", "BRCA1")
    assert "among those tested" in page.inner_text("#lookup .answer")


def test_the_map_puts_like_modulators_together(report, open_report):
    page = open_report(report)
    rows = page.locator(".heat tbody th").all_text_contents()
    assert abs(rows.index("twin") - rows.index(HOSTILE)) == 1
    assert page.inner_text(".heat td[title^='g9, mutation']") == "·"
    assert page.inner_text(".heat td[title^='g9, twin']") == ""


def test_it_fits_a_phone(report, open_report):
    assert open_report(report, width=380).evaluate("document.documentElement.scrollWidth") <= 380


@pytest.mark.parametrize(
    ("column", "headline"), [("null 0", "Nothing was found"), ("constant", "No modulator could be tested")]
)
def test_a_screen_without_findings_says_so(tmp_path, open_report, column, headline):
    varinet("screen", *write(tmp_path), "--modulator", column, cwd=tmp_path)
    assert open_report(tmp_path / "out/report.html").inner_text("#summary h2").startswith(headline)
    assert not (tmp_path / "out/networks").exists()
