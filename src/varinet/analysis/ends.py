"""What a modulator's ends and classes are called in figures and in the report."""

from __future__ import annotations

import copy
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from varinet.inputs.columns import is_class

if TYPE_CHECKING:
    from varinet.profiler import NetworkProfiler

WITH = "samples with {}"
_CODE = re.compile(r"[-+.\d]+|yes|no|true|false|.", re.IGNORECASE)
_IC50 = re.compile(r"(ln|log\d*)?[ _]?ic50", re.IGNORECASE)


@dataclass(frozen=True)
class Ends:
    modulator: str
    low: str
    high: str
    form: str = "{} samples"
    """Makes a group of samples out of one of the names."""
    classes: dict[str, str] = field(default_factory=dict)
    """What to call each class, in their order."""
    fixed: bool = True
    """False for three or more classes with no order, where each edge has its own lowest and highest."""
    scale: str = ""
    """What runs from end to end, if the modulator's name does not say it."""

    @classmethod
    def of(cls, model: NetworkProfiler) -> Ends:
        modulator, given = model.modulator_, vars(model).get("ends_")
        name, values = modulator.name, modulator.values
        if values.shape[1] == 1 and is_class(column := values.iloc[:, 0]):
            classes = [str(one) for one in column.cat.remove_unused_categories().cat.categories]
            if given and len(classes) == 2:
                return cls(name, given[0], given[1], classes=dict(zip(classes, given, strict=True)))
            coded = all(map(_CODE.fullmatch, classes))  # "1" or "yes" says nothing without its column
            names = [f"{name} = {one}" if coded else one for one in classes]
            fixed = len(classes) == 2 or bool(column.cat.ordered)
            low, high = (names[0], names[-1]) if fixed else ("lowest class", "highest class")
            form = WITH if coded else cls.form
            return cls(name, low, high, form, dict(zip(classes, names, strict=True)), fixed)
        if given:
            return cls(name, *given)
        if modulator.kind == "survival":
            return cls(name, "long survival", "short survival", WITH, scale="risk scores")
        if modulator.kind == "module" or (modulator.kind == "value" and _is_response(model)):
            return cls(name, "sensitive", "resistant", "{} lines")
        if values.shape[1] == 1 and values.iloc[:, 0].nunique() == 2:
            low, high = (f"{name} = {value:g}" for value in sorted(values.iloc[:, 0].unique()))
            return cls(name, low, high, WITH)
        return cls(name, f"low {name}", f"high {name}", WITH)

    def group(self, name: str) -> str:
        """The name of one of `modulator_groups`."""
        return (self.classes or {"low": self.low, "high": self.high}).get(name, name)

    def who(self, name: str) -> str:
        """The samples of an end or a class, such as "sensitive lines"."""
        return self.form.format(name)

    @property
    def places(self) -> tuple[str, str]:
        """Where an edge's `low` and `high` are taken."""
        if not self.fixed:
            return "in its lowest class", "in its highest class"
        return f"in {self.who(self.low)}", f"in {self.who(self.high)}"

    def middle(self, column: str = "") -> str:
        if self.form == WITH or column:
            return WITH.format(f"mid-range {column or self.scale or self.modulator}")
        return self.who("intermediate")

    def read(self, shape: str) -> tuple[str, bool]:
        """For a shape in the scan's tables: the samples that stand out, and whether they have more."""
        word, _, rest = shape.partition(" ")
        if word in ("higher", "lower"):
            name = rest.removeprefix("in ")
            return self.who(self.classes[name]) if self.classes else f"{name} samples", word == "higher"
        column = rest.removeprefix("with ")
        if word in ("peaks", "dips"):
            return self.middle(column), word == "peaks"
        if column:
            return WITH.format(f"{'high' if word == 'rises' else 'low'} {column}"), True
        return self.who(self.high if word == "rises" else self.low), True


def with_ends(model: NetworkProfiler, names: Sequence[str] | None) -> NetworkProfiler:
    """The same model, with these names for its low and its high end, or for its two classes."""
    if not names:
        return model
    low, high = names
    named = copy.copy(model)
    vars(named)["ends_"] = (low, high)
    return named


def _is_response(model: NetworkProfiler) -> bool:
    """A drug from an official screen, or an IC50. All of those measures rise with resistance."""
    (column,) = model.modulator_.sources
    notes = model.data_.notes
    own = np.flatnonzero(notes["name"].array == column)
    screened = any(notes["kind"].iat[row] == "column" and notes["action"].iat[row] == "read" for row in own)
    return screened or bool(_IC50.fullmatch(column))
