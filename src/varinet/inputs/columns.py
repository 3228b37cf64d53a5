"""One column of a sample table: numbers, classes or an event flag."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np
import pandas as pd

from varinet.errors import InputError
from varinet.inputs.names import as_name, as_names, folded, match
from varinet.inputs.notes import examples
from varinet.inputs.numbers import MISSING, mostly_text, to_numbers

_WHOLE = re.compile(r"(-?\d+)[.,]0+")
_CAP = re.compile(r"^\s*(?:[<>]=?|[≤≥])\s*(?=[-+.\d])")
_DISTINCT_BESIDE_CAPS = 5  # with fewer plain numbers, as in 0, 1, 2, >2, the cells are classes
_EVENTS = {
    **dict.fromkeys(["1", "true", "t", "yes", "y", "event", "dead", "deceased", "died", "death"], 1.0),
    **dict.fromkeys(["0", "false", "f", "no", "n", "censored", "alive", "living"], 0.0),
}


def interpret(cells: pd.Series, source: str) -> pd.Series:
    """Classes if the cells are categories, booleans or mostly text; otherwise numbers."""
    if isinstance(cells.dtype, pd.CategoricalDtype) or cells.dtype.kind == "b":
        return as_classes(cells)
    values, is_text = _parse(cells, source)
    if (is_capped := capped(cells)).any():
        plain = values[~is_capped]
        if len(np.unique(plain[~np.isnan(plain)])) < _DISTINCT_BESIDE_CAPS:
            return as_classes(cells)
    # A column of "+" and "-", or of "none" and "mild", has no numbers at all.
    return as_classes(cells) if mostly_text(values, is_text) else _checked(cells, values, is_text, source)


def as_numbers(cells: pd.Series, source: str) -> pd.Series:
    return _checked(cells, *_parse(cells, source), source)


def capped(cells: pd.Series) -> np.ndarray:
    """Which cells give a limit in place of a number, as `>10` does. They are read as that limit."""
    if cells.dtype.kind != "O":
        return np.zeros(len(cells), dtype=bool)
    return np.array([bool(_CAP.match(str(cell))) for cell in cells.tolist()], dtype=bool)


def _parse(cells: pd.Series, source: str) -> tuple[np.ndarray, np.ndarray]:
    if cells.dtype.kind in "mM":
        raise InputError(
            f"{source}: column {cells.name!r} holds dates or durations. Give numbers, such as days."
        )
    frame = (cells.astype("Float64") if cells.dtype.kind == "b" else cells).to_frame()
    if capped(cells).any():
        frame = cells.astype(object).map(lambda cell: _CAP.sub("", as_name(cell))).to_frame()
    frame.attrs = cells.attrs
    values, is_text = to_numbers(frame, f"{source}, column {cells.name!r}")
    return values[:, 0], is_text[:, 0]


def _checked(cells: pd.Series, values: np.ndarray, is_text: np.ndarray, source: str) -> pd.Series:
    text = "text among the numbers. Correct it, or leave it empty if it is missing."
    infinite = "an infinite value. Replace it by a finite limit, or leave it empty if it is missing."
    for bad, problem in ((is_text, text), (np.isinf(values), infinite)):
        if bad.any():
            at = bad.argmax()
            raise InputError(
                f"{source}: column {cells.name!r} is '{cells.iloc[at]}' for sample {cells.index[at]!r}: "
                f"{problem}"
            )
    return pd.Series(values, cells.index, name=cells.name)


def _labels(cells: Sequence[object] | pd.Series | pd.Index) -> list[str]:
    return [found[1] if (found := _WHOLE.fullmatch(name)) else name for name in as_names(cells)]


def _key(label: str) -> str:
    return folded(label).removesuffix(".")


def as_classes(cells: pd.Series, keep: Sequence[str] = (), ordered: bool = False) -> pd.Series:
    """Text categories. Spellings that differ in case or a closing dot are one class, under the commonest."""
    labels = _labels(cells)
    missing = MISSING if "+" in labels else MISSING | {"-"}
    spellings: dict[str, str] = {}
    for label, _ in sorted(Counter(labels).items(), key=lambda item: (-item[1], item[0])):
        if label.casefold() not in missing:
            spellings.setdefault(_key(label), label)
    if isinstance(cells.dtype, pd.CategoricalDtype) and cells.dtype.ordered and not keep:
        order = dict.fromkeys(spellings.get(_key(label)) for label in _labels(cells.cat.categories))
        levels, ordered = [level for level in order if level is not None], True
    elif keep:
        pairs = match(keep, spellings.values())
        if absent := [name for name in keep if name not in pairs]:
            raise InputError(
                f"Column {cells.name!r} has no class {examples(absent)} among the matched samples. "
                f"It has {examples(sorted(spellings.values()), 12)}."
            )
        levels = [pairs[name] for name in dict.fromkeys(keep)]
    else:
        levels = _natural_order(list(spellings.values()), ordered, str(cells.name))
    codes = {_key(level): code for code, level in enumerate(levels)}
    classes = pd.Categorical.from_codes(
        [codes.get(_key(label), -1) for label in labels], pd.Index(levels, dtype="str"), ordered=ordered
    )
    return pd.Series(classes, cells.index, name=cells.name)


def _natural_order(levels: list[str], ordered: bool, column: str) -> list[str]:
    try:
        return sorted(sorted(levels), key=float)
    except ValueError:
        if ordered:
            raise InputError(
                f"Column {column!r} is ordered, but its classes are words: {examples(sorted(levels), 12)}. "
                "List them in order under `classes`."
            ) from None
        return sorted(levels, key=str.casefold)


def as_events(cells: pd.Series, source: str) -> pd.Series:
    """1 where the event happened and 0 where the time is censored."""
    classes = as_classes(cells)
    # cBioPortal writes 1:DECEASED and 0:LIVING.
    flags = {level: _EVENTS.get(level.casefold().split(":")[0]) for level in classes.cat.categories}
    if None in flags.values():
        raise InputError(
            f"{source}: the event column {cells.name!r} holds {examples(flags)}. Write 1 for an event and 0 "
            "for a censored time, and give the time column first."
        )
    return classes.astype(object).map(flags).astype(float)


def is_class(column: pd.Series) -> bool:
    return isinstance(column.dtype, pd.CategoricalDtype)


def used_classes(column: pd.Series) -> pd.Series:
    return column.cat.remove_unused_categories() if is_class(column) else column
