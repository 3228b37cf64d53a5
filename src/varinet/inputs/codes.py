"""Whole numbers in a sample table: quantities such as an age, or codes such as a batch."""

import re

import pandas as pd

from varinet.errors import InputError
from varinet.inputs.columns import as_classes, as_numbers, interpret, is_class
from varinet.inputs.notes import Notes

FEW = 10
SAMPLES_PER_CODE = 5
_CODE = re.compile(
    r"batch|cluster|leiden|louvain|snn|plate|chip|lane|run|site|cent(re|er)|cohort|study|class|group"
    r"|(sub|cell)?type|code|id|subject|patient|donor|individual|animal|mouse|pair|line"
)
_QUANTITY = re.compile(
    r"age|time(point)?|hour|day|week|month|year|dose|stage|grade|score|count|size|total|passage|copy|n|rank"
)
_DECLARE = "with --as-classes or --as-numbers (in a config, `as_classes` or `as_numbers`)"


def _heading_says(column: pd.Series, pattern: re.Pattern[str]) -> bool:
    words = re.findall(r"[A-Z]?[a-z]+|[A-Z]+", str(column.name))
    return any(
        pattern.fullmatch(form) for word in words for form in (word.lower(), word.lower().removesuffix("s"))
    )


def _levels(column: pd.Series) -> int:
    """How many codes the column would have; 0 unless it holds whole numbers that recur."""
    present = column.dropna()
    if is_class(column) or (present % 1).any():
        return 0
    levels = present.nunique()
    return levels if levels > 2 and 4 * levels <= 3 * len(present) else 0


def is_code(column: pd.Series) -> bool:
    """Whether its heading shows that a column of numbers holds codes."""
    return bool(_levels(column)) and _heading_says(column, _CODE) and not _heading_says(column, _QUANTITY)


def typed(cells: pd.Series, declared: str | None, source: str) -> pd.Series:
    """As `declared`, "classes" or "numbers"; otherwise as the cells look."""
    if declared == "classes":
        return as_classes(cells)
    return as_numbers(cells, source) if declared else interpret(cells, source)


def settle_codes(column: pd.Series, given: pd.Series, adjusts: bool, source: str, notes: Notes) -> pd.Series:
    """An undeclared column, as classes if its numbers are codes. `given` are the cells before they were read.

    Classes absorb a trend too, so a covariate (`adjusts`) is safely read as classes if each is well filled.
    """
    name, levels = str(column.name), _levels(column)
    if not levels:
        return column
    filled = levels * SAMPLES_PER_CODE <= column.count()
    consecutive = levels >= 0.8 * (column.max() - column.min() + 1) and not _heading_says(column, _QUANTITY)
    if is_code(column) or (adjusts and filled and (levels <= FEW or consecutive)):
        notes.add("column", name, "read as classes", f"{levels} whole numbers that look like codes")
        return as_classes(column)
    if levels > FEW and consecutive and column.min() in (0, 1) and given.dtype.kind != "f":
        raise InputError(
            f"{source}: column {name!r} holds the whole numbers {column.min():g} to {column.max():g}, which "
            f"could be codes or a quantity. Say which {_DECLARE}; in Python, with `.astype('category')` or "
            "`.astype(float)`."
        )
    if filled and levels <= FEW:
        notes.add("column", name, "read as numbers", "if they are codes, name the column under `as_classes`")
    return column
