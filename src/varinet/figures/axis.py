"""How a model's modulator reads along a chart's axis. The figures and the report share it."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from varinet.analysis.ends import Ends
from varinet.analysis.summaries import modulator_groups
from varinet.errors import InputError
from varinet.figures.palette import CYCLE, HIGH, LOW
from varinet.inputs.columns import is_class

if TYPE_CHECKING:
    from varinet.profiler import NetworkProfiler

MOST_GROUPS = 6
"""More classes than this cannot be told apart in one plot."""
SCORES = {"module": "module score", "survival": "risk score"}


@dataclass(frozen=True)
class Group:
    name: str
    samples: pd.Index
    colour: str


@dataclass(frozen=True)
class Axis:
    label: str
    x: pd.Series
    """Each sample's value, the number of its class, or for several columns its position from 0 to 1."""
    position: pd.Series
    classes: list[str] | None
    groups: list[Group]
    """The two ends, the classes, or all samples."""

    def at(self, positions: np.ndarray | pd.Series) -> np.ndarray:
        """Where positions from 0 to 1 lie on this axis."""
        known = self.x.groupby(self.position).mean()
        return np.asarray(np.interp(positions, known.index, known))

    @property
    def even(self) -> pd.Series:
        """`x` with the samples evenly spaced, so that a skewed modulator does not crowd them."""
        return self.x if self.classes else self.position

    @property
    def even_label(self) -> str:
        return self.label if self.even.equals(self.x) else f"{self.label}, in rank order"

    def even_at(self, positions: pd.Series) -> np.ndarray:
        return self.at(positions) if self.classes else positions.to_numpy()

    def real(self, band: pd.DataFrame) -> pd.DataFrame:
        """A band's rows without those that lie between two classes."""
        x = self.at(band["position"])
        return band[np.isclose(x, x.round())] if self.classes else band

    def even_ticks(self) -> dict[float, str]:
        """Places on the even scale, with the class or the modulator's own value there."""
        if self.classes:
            return dict(enumerate(self.classes))
        if self.x.equals(self.position):
            return {place: f"{place:g}" for place in (0, 0.25, 0.5, 0.75, 1)}
        values = self.x[self.spread(5)]
        for digits in range(2, 16):  # as few as tell the ticks apart
            rounded = [float(f"{value:.{digits}g}") for value in values]
            if len(set(rounded)) == len(values):
                break
        labels = [f"{value:.15g}".replace("-", "−") for value in rounded]
        return dict(zip(self.position[values.index], labels, strict=True))

    def main_groups(self) -> list[Group]:
        """The largest groups, in their own order and each in a colour of its own."""
        largest = sorted(
            np.argsort([-len(group.samples) for group in self.groups], kind="stable")[:MOST_GROUPS]
        )
        colours = group_colours(len(largest))
        return [replace(self.groups[i], colour=colour) for i, colour in zip(largest, colours, strict=True)]

    def spread(self, count: int) -> pd.Index:
        """Up to `count` samples at even steps through the order, ends included; or one of each class."""
        ordered = self.x.sort_values(kind="stable")
        if self.classes:
            ordered = ordered.drop_duplicates()
        steps = np.unique(np.linspace(0, len(ordered) - 1, count).round().astype(int))
        return ordered.iloc[steps].drop_duplicates().index


def group_colours(count: int) -> list[str]:
    return [LOW, HIGH] if count == 2 else [CYCLE[i % len(CYCLE)] for i in range(count)]


def is_pooled(model: NetworkProfiler) -> bool:
    return bool(model.modulator_.values.columns.empty)


def modulator_axis(model: NetworkProfiler, required: bool = False) -> Axis:
    """With `required`, a model without a modulator is refused."""
    modulator, position = model.modulator_, model.position_
    if required and is_pooled(model):
        raise InputError("This plot runs along the modulator, and the model was fitted without one.")
    members, ends = modulator_groups(model), Ends.of(model)
    names = map(ends.group, members)
    groups = [Group(*one) for one in zip(names, members.values(), group_colours(len(members)), strict=True)]
    if modulator.values.shape[1] != 1:
        return Axis(f"{modulator.name} (position on the main axis)", position, position, None, groups)
    values = modulator.values.iloc[:, 0]
    if is_class(values):
        codes = values.cat.remove_unused_categories().cat.codes.astype(float)
        return Axis(modulator.name, codes, position, list(ends.classes.values()), groups)
    if set(values) == {0, 1}:
        return Axis(modulator.name, values, position, [ends.low, ends.high], groups)
    label = f"{modulator.name} {SCORES.get(modulator.kind, '')}".strip()
    if not ends.low.endswith(modulator.name) and not ends.low.startswith(modulator.name):
        label += f" ({ends.low} → {ends.high})"
    return Axis(label, values, position, None, groups)
