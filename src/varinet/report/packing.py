"""Numbers and tables in the compact form that the page's script reads."""

import base64
import json
import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

BYTES_PER_VALUE = 8 / 3
_JSON = json.JSONEncoder(separators=(",", ":"), allow_nan=False)


@dataclass
class Room:
    """The bytes that a part of the page may still take."""

    left: float

    def spend(self, value: Any) -> Any:
        self.left -= len(as_script(value))
        return value

    def take(self, items: Iterable[Any], share: float, least: int = 0) -> Iterator[Any]:
        """The first items that fit in a share of what is left, and the first `least` in any case."""
        floor = (1 - share) * self.left
        for number, item in enumerate(items):
            size = len(as_script(item)) + 16  # with the name that it goes by
            if self.left - size < floor and number >= least:
                return
            self.left -= size
            yield item


def pack(values: Any, width: int = 2) -> float | list[Any]:
    """One number if all values are equal; otherwise a step, and its multiples of `width` bytes in base64.

    Zero stays exactly zero. No value moves by more than 1/65,000 of the largest, or with one byte 1/250.
    """
    values = np.asarray(values, dtype=float)
    if (values == values[0]).all():
        return float(values[0])
    step = float(f"{np.abs(values).max() / (2 ** (8 * width - 1) - 1):.6g}")
    return [step, base64.b64encode(np.rint(values / step).astype(f"<i{width}").tobytes()).decode()]


def rows(frame: pd.DataFrame) -> list[list[Any]]:
    """Rows of JSON values: six significant digits, and None for a number that is missing or infinite."""
    columns = (frame.iloc[:, place].astype(object).tolist() for place in range(frame.shape[1]))
    return [list(row) for row in zip(*(map(_cell, column) for column in columns), strict=True)]


def _cell(value: Any) -> Any:
    if isinstance(value, float):
        return float(f"{value:.6g}") if math.isfinite(value) else None
    return None if value is pd.NA else value


def as_script(value: Any) -> str:
    """JSON that cannot end the script element that holds it."""
    return _JSON.encode(value).replace("<", "\\u003c")
