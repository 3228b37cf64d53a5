"""Numbers and tables in the compact form that the page's script reads."""

import base64
import json
import math
from typing import Any

import numpy as np
import pandas as pd

BYTES_PER_VALUE = 8 / 3
_JSON = json.JSONEncoder(separators=(",", ":"), allow_nan=False)


def pack(values: Any) -> float | list[Any]:
    """One number if all values are equal; otherwise a step, and 16-bit multiples of it in base64.

    Zero stays exactly zero, and no value moves by more than 1/65,000 of the largest.
    """
    values = np.asarray(values, dtype=float)
    if (values == values[0]).all():
        return float(values[0])
    step = float(np.abs(values).max()) / 32767
    return [step, base64.b64encode(np.rint(values / step).astype("<i2").tobytes()).decode()]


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
