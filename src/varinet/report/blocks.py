"""The parts of the page, as plain data. The template turns them into HTML."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from varinet.report.packing import as_script, rows

MOST_ROWS = 10_000


@dataclass
class Table:
    title: str
    caption: str
    frame: pd.DataFrame
    """Best rows first, since the last may be left out."""
    source: str = ""
    """The run's file that has every row."""
    empty: str = "None."
    total: int = 0
    leads: list[dict[str, Any]] = field(default_factory=list)
    """For each row, the view of the network that its first cell opens."""

    def __post_init__(self) -> None:
        self.total = self.total or len(self.frame)
        self.frame = self.frame.head(MOST_ROWS)
        self._rows = rows(self.frame)
        for row, lead in zip(self._rows, self.leads, strict=False):
            row.append(lead)

    def keep_within(self, size: float) -> int:
        """Leave out the last rows, until the others take at most `size` bytes. Returns the bytes taken."""
        taken = len(as_script(self.data()))
        if taken > size:
            used = np.cumsum([len(as_script(row)) + 1 for row in self._rows])
            self.frame = self.frame.head(max(1, int((used <= size).sum())))
            del self._rows[len(self.frame) :]
            return len(as_script(self.data()))
        return taken

    def data(self) -> dict[str, Any]:
        whole = [dtype.kind in "iu" for dtype in self.frame.dtypes]
        columns = [str(name) for name in self.frame]
        return {"columns": columns, "whole": whole, "rows": self._rows, "total": self.total}


@dataclass
class Chart:
    title: str
    caption: str
    traces: list[dict[str, Any]]
    layout: dict[str, Any]
    """As Plotly takes them, but that an axis title is plain text."""

    def data(self) -> dict[str, Any]:
        return {"traces": self.traces, "layout": self.layout}


@dataclass
class Picture:
    title: str
    caption: str
    source: str
    png: str
    """In base64; empty if the page has no room for it."""


@dataclass
class Section:
    title: str
    text: list[str] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
    charts: list[Chart] = field(default_factory=list)
    pictures: list[Picture] = field(default_factory=list)
    short: str = ""
    """Its name in the navigation bar, if it has one of its own."""


def count(number: float, noun: str) -> str:
    return f"{number:,.0f} {noun}{'' if number == 1 else 's'}"


def listed(names: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
