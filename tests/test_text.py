import csv

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from varinet.text import atomic, read_result, slug, write_table

AWKWARD = ["NA", "007", "=1+1", "-", "+x", "@a", "'a", 'a"b', "a\tb", "a\rb", "a\nb", " =1", "-1", "", "nan"]
names = st.sampled_from(AWKWARD) | st.text(st.characters(exclude_categories=["Cs", "Cc"]), max_size=6)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.tuples(names, st.floats(), st.integers(-9, 9)), min_size=1, max_size=5))
def test_reading_undoes_writing(tmp_path_factory, rows):
    frame = pd.DataFrame(rows, columns=["gene", "=value", "count"])
    path = tmp_path_factory.getbasetemp() / "round-trip.tsv"
    write_table(frame, path)
    pd.testing.assert_frame_equal(read_result(path), frame, check_exact=True)


def test_no_cell_is_a_formula_but_numbers_keep_their_sign(tmp_path):
    genes = ["=SUM(A1)", "+cmd", "-2+3", "@x", "\t=1"]
    frame = pd.DataFrame({"=a": pd.Categorical(genes), "weight": -1.5}, pd.Index(genes, name="gene"))
    write_table(frame, tmp_path / "t.tsv")
    with (tmp_path / "t.tsv").open(newline="") as file:
        rows = list(csv.reader(file, delimiter="\t"))
    assert rows == [["gene", "'=a", "weight"], *([f"'{gene}", f"'{gene}", "-1.5"] for gene in genes)]
    assert list(frame["=a"]) == genes


def test_every_kind_of_column_reads_as_pandas_own_file_does(tmp_path, monkeypatch):
    monkeypatch.setattr("varinet.text._CELLS_AT_ONCE", 30)
    monkeypatch.setattr("varinet.text._FEWEST_ROWS", 1)
    frame = pd.DataFrame(
        {
            "whole": [1.0, -0.0, 1e15, 1e22],
            "odd": [np.inf, -np.inf, np.nan, 5e-324],
            "single": np.float32([0.1, 2, np.nan, 1e-7]),
            "count": [1, -2, 3, 2**62],
            "gaps": pd.array([1, None, 3, 4], "Int64"),
            "flag": [True, False, True, True],
            "maybe": pd.array([True, None, False, True], "boolean"),
            "mixed": [1, True, None, 1.0],
            "text": pd.array(['a "b"', None, "é\tx", ""], "str"),
            "nothing": None,
        }
    )
    for part in (frame, frame[:0], frame[["text"]], frame[["odd"]]):
        write_table(part, tmp_path / "ours")
        part.to_csv(tmp_path / "theirs", sep="\t", index=False)
        ours, theirs = (pd.read_csv(tmp_path / name, sep="\t") for name in ("ours", "theirs"))
        pd.testing.assert_frame_equal(ours, theirs, check_exact=True)


def test_other_columns_can_be_kept_as_text(tmp_path):
    write_table(pd.DataFrame({"line": ["007"], "p": [np.nan]}), tmp_path / "t.tsv")
    table = read_result(tmp_path / "t.tsv", text=["line"])
    assert table["line"][0] == "007"
    assert np.isnan(table["p"][0])


@settings(derandomize=True, max_examples=100)
@given(names, names)
def test_slugs_are_safe_and_distinct(first, second):
    assert slug(first).replace("-", "").replace("_", "").isalnum()
    assert slug(first).isascii()
    assert slug(first)[0] != "-"
    assert (slug(first) == slug(second)) == (first == second)


def test_slugs_stay_readable_and_short():
    assert slug("5-fluorouracil_AUC") == "5-fluorouracil_AUC"
    assert slug("../a b").startswith("a_b--")
    assert slug(slug("a b")) != slug("a b")
    assert len(slug("x" * 999)) < 80


def test_a_failed_write_keeps_the_old_file(tmp_path):
    path = tmp_path / "kept.txt"
    path.write_text("old")
    with pytest.raises(OSError, match="full"), atomic(path) as partial:
        partial.write_text("ne")
        raise OSError("full")
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("kept.txt", "old")]
