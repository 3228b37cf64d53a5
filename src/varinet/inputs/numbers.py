"""Text to numbers: missing values, decimal commas and thousands separators."""

from contextlib import suppress
from typing import Literal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from varinet.errors import InputError

Mark = Literal[".", ","]

# Missing in any column. The second set is missing only among numbers: "None" and "-" can be classes.
_NOT_KNOWN = ["not available", "not applicable", "not reported", "not evaluated", "not allowed to collect"]
_NOT_KNOWN += ["not collected", "not provided", "not recorded", "not assessed", "no data", "missing"]
MISSING = frozenset(
    {"", ".", "?", "--", "---", "'--", "na", "n/a", "n.a.", "nan", "null", "<na>", "[na]"}
    | {"#n/a", "#na", "#div/0!", "#value!", "#num!", "#ref!", "#name?", "#null!"}
    | {form for words in _NOT_KNOWN for form in (words, f"[{words}]", words.replace(" ", "_"))}
    | {"[unknown]", "[discrepancy]", "[pending]", "[completed]", "[redacted]", "_missing"}
    | {"restricted access", "data not available"}
)
_MISSING_NUMBERS = pa.array(sorted(MISSING | {"-", "–", "—", "none", "nd", "n.d.", "-nan", "unknown"}))
# Only these take the fast paths: Arrow builds a search tree of them for each column that it reads.
USUAL_GAPS = ["", "NA", "null"]
_SPACES = " \u00a0\u202f"


def _pattern(mark: Mark) -> str:
    return rf"^[+-]?((\d+[{mark}]?\d*|[{mark}]\d+)([eE][+-]?\d+)?|(?i:inf|infinity))$"


def _grouped(separator: str, mark: str) -> str:
    return rf"^[+-]?[1-9]\d{{0,2}}([{separator}]\d{{3}})+([{mark}]\d*)?$"


def _other(mark: Mark) -> Mark:
    return "," if mark == "." else "."


def _fits(cells: pa.Array, pattern: str) -> np.ndarray:
    return pc.match_substring_regex(cells, pattern).fill_null(False).to_numpy(zero_copy_only=False)


def plain_numbers(cells: pa.Array, mark: Mark) -> tuple[np.ndarray, np.ndarray]:
    """The values of cells that are plain numbers, else NaN, and which of the rest are not missing."""
    if mark == ".":
        with suppress(pa.ArrowInvalid):  # most tables hold nothing else, and need no patterns
            gaps = pc.is_in(cells, pa.array(USUAL_GAPS))
            numbers = (pc.if_else(gaps, None, cells) if gaps.true_count else cells).cast("float64")
            return numbers.to_numpy(zero_copy_only=False, writable=True), np.zeros(len(cells), dtype=bool)
    cells = pc.utf8_trim_whitespace(cells)
    is_number = _fits(cells, _pattern(mark))
    numbers = cells.filter(is_number)
    values = np.full(len(cells), np.nan)
    values[is_number] = (pc.replace_substring(numbers, ",", ".") if mark == "," else numbers).cast("float64")
    is_text = ~is_number
    rest = pc.utf8_lower(cells.filter(is_text)).fill_null("")
    is_text[~is_number] = ~pc.is_in(rest, _MISSING_NUMBERS).to_numpy(zero_copy_only=False)
    return values, is_text


def decimal_mark(cells: pa.Array, usual: Mark) -> Mark:
    """The mark that more cells can only be read with, as 0,5 or 1,234.5 can; otherwise the usual one."""

    def readable(mark: Mark) -> np.ndarray:
        return _fits(cells, f"{_pattern(mark)}|{_grouped(_other(mark), mark)}")

    other = _other(usual)
    with_usual, with_other = readable(usual).sum(), readable(other).sum()
    # Three digits after every mark, beside bare hundreds, is how thousands look.
    marked = _fits(cells, _grouped(usual, other)).sum()
    like_thousands = with_usual == with_other and marked >= 5 and _fits(cells, r"^[1-9]\d\d$").any()
    return other if with_other > with_usual or (like_thousands and usual == ".") else usual


def parse(cells: pa.Array, where: str, usual: Mark = ".") -> tuple[np.ndarray, np.ndarray]:
    """As `plain_numbers`, for cells that share one way of writing numbers, whichever it is."""
    cells = pc.replace_substring(pc.utf8_trim_whitespace(cells), "\u2212", "-")
    spaced = _fits(cells, _grouped(_SPACES + "'’", ".,"))
    if spaced.any():
        cells = pc.if_else(spaced, pc.replace_substring_regex(cells, f"[{_SPACES}'’]", ""), cells)
    mark = decimal_mark(cells, usual)
    other = _other(mark)
    values, is_text = plain_numbers(cells, mark)
    grouped = _fits(cells, _grouped(other, mark))
    if not grouped.any():
        return values, is_text
    if (grouped & ~_fits(cells, _pattern(other))).any():  # 1,234.5 or 1,234,567 settles it
        return plain_numbers(pc.if_else(grouped, pc.replace_substring(cells, other, ""), cells), mark)
    if not np.nan_to_num(values).any():  # a column of thousands would hold some number without a separator
        return plain_numbers(cells, other)
    raise InputError(
        f"{where}: {cells[int(grouped.argmax())].as_py()!r} could be a decimal or have a thousands "
        "separator. Save the numbers with a decimal point and without thousands separators."
    )


def to_numbers(frame: pd.DataFrame, where: str) -> tuple[np.ndarray, np.ndarray]:
    """A table's cells as floats, and which of them hold text that is neither a number nor missing."""
    numeric = np.array([dtype.kind in "iuf" for dtype in frame.dtypes], dtype=bool)
    is_text = np.zeros(frame.shape, dtype=bool)
    if numeric.all():  # often with no copy, so the values may be read-only
        return np.asfortranarray(frame.to_numpy(dtype=float, na_value=np.nan)), is_text
    values = np.empty(frame.shape, order="F")
    # A few columns at a time, since each step makes a copy.
    for some in np.array_split(np.flatnonzero(numeric), frame.size // 2_000_000 + 1):
        values[:, some] = frame.iloc[:, some].to_numpy(dtype=float, na_value=np.nan)
    if len(frame) and not numeric.all():
        columns = [pa.array(column.astype("str")) for _, column in frame.iloc[:, ~numeric].items()]
        cells = pa.concat_arrays([part for column in columns for part in getattr(column, "chunks", [column])])
        parsed, text = parse(cells, where, frame.attrs.get("decimal", "."))
        values[:, ~numeric] = parsed.reshape(-1, len(frame)).T
        is_text[:, ~numeric] = text.reshape(-1, len(frame)).T
    return values, is_text


def mostly_text(values: np.ndarray, is_text: np.ndarray) -> np.ndarray:
    """Which columns hold more text than numbers, and so are labels and not damaged measurements."""
    return is_text.sum(axis=0) > (~np.isnan(values)).sum(axis=0)
