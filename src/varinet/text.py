"""Users' names stay text in file names and in tables opened in a spreadsheet. Light to import."""

from __future__ import annotations

import hashlib
import json
import re
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa

# Read back as text even when every cell looks like a number, as the sample 007 does.
NAME_COLUMNS = frozenset(
    {"class", "feature", "gene", "genes", "group", "modulator", "name", "regulator", "sample", "target"}
    | {
        "label",
        "partner",
        "symbol",
        "regulator_symbol",
        "target_symbol",
        "top_target_symbol",
        "sample_name",
        "anchor_name",
    }
    | {"symbols", "top_regulator_symbols", "top_target_symbols"}
)
# A spreadsheet runs a cell that starts like this, unless it is a plain number. A name's own leading
# apostrophe is escaped too, so that reading can remove exactly one.
_NEEDS_ESCAPE = re.compile(r"'|(?![+-]\d+\.?\d*\Z)\s*[=+\-@]|[\t\r]")
_NEEDS_QUOTES = re.compile('[\t\n\r"]')
_NUMBERS = ("float64", "float32", "int64")
_CELLS_AT_ONCE, _FEWEST_ROWS = 500_000, 1000
_PLAIN = re.compile(r"[A-Za-z0-9]+([_-][A-Za-z0-9]+)*")
_SLUG_LENGTH = 60


def slug(name: str) -> str:
    """A file name for `name`: itself if plain, otherwise its letters and digits, `--` and a hash."""
    if len(name) <= _SLUG_LENGTH and _PLAIN.fullmatch(name):
        return name
    readable = "_".join(re.findall(r"[A-Za-z0-9]+", name))[:_SLUG_LENGTH] or "name"
    return f"{readable}--{hashlib.sha256(name.encode()).hexdigest()[:10]}"


@contextmanager
def atomic(path: str | Path) -> Iterator[Path]:
    """Yield a temporary path with the same suffix, which replaces `path` only if the block succeeds."""
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".partial-{uuid.uuid4().hex[:12]}-{path.name}")
    try:
        yield partial
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write_json(content: Any, path: Path) -> None:
    with atomic(path) as partial:
        partial.write_text(json.dumps(content, indent=1), encoding="utf-8")


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def escape(cell: Any) -> Any:
    """Put an apostrophe before text that a spreadsheet would take for a formula."""
    return f"'{cell}" if isinstance(cell, str) and _NEEDS_ESCAPE.match(cell) else cell


def write_table(frame: pd.DataFrame, path: str | Path) -> None:
    """Write a TSV atomically. A named index becomes the first column; a missing value is an empty cell."""
    import pyarrow as pa
    import pyarrow.compute as pc

    frame = frame.reset_index(drop=not any(frame.index.names))
    tab, newline, empty, quotes = (pa.scalar(text, pa.large_string()) for text in ("\t", "\n", "", '""'))
    step = max(_CELLS_AT_ONCE // max(frame.shape[1], 1), _FEWEST_ROWS)
    others = (place for place, dtype in enumerate(frame.dtypes) if dtype not in _NUMBERS)
    names = {place: _names(frame.iloc[:, place]) for place in others}
    with atomic(path) as partial, partial.open("wb") as file:
        file.write(("\t".join(map(_cell, frame.columns)) + "\n").encode())
        for start in range(0, len(frame) if frame.shape[1] else 0, step):
            cells = _numbers(frame.iloc[start : start + step])
            cells |= {
                place: texts.take(which[start : start + step]) for place, (texts, which) in names.items()
            }
            columns = [cells[place] for place in range(frame.shape[1])]
            lines = pc.binary_join_element_wise(*columns, tab, null_handling="replace")
            if len(columns) == 1:  # readers skip a blank line
                lines = pc.if_else(pc.equal(lines, empty), quotes, lines)
            whole = pa.LargeListArray.from_arrays([0, len(lines)], lines)
            file.writelines([pc.binary_join(whole, newline)[0].as_buffer(), b"\n"])


def _cell(value: Any) -> str:
    text = str(escape(value))
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


def _names(column: pd.Series) -> tuple[pa.Array, pa.Array]:
    """Each distinct value as a cell, and which of them each row has."""
    import pandas as pd
    import pyarrow as pa

    if column.dtype == object:  # where 1, 1.0 and True would count as one value
        which, distinct = pd.factorize(column.map(_cell, na_action="ignore"))
        cells = distinct.tolist()
    else:
        which, distinct = pd.factorize(column)
        cells = list(map(_cell, distinct.tolist()))
    return pa.array(cells, pa.large_string()), pa.array(which, pa.int32(), mask=which < 0)


def _numbers(frame: pd.DataFrame) -> dict[int, pa.Array]:
    """The columns of numbers as text, by place. Those of one type are formatted in one call."""
    import numpy as np
    import pyarrow as pa
    import pyarrow.compute as pc

    columns: dict[int, pa.Array] = {}
    dtypes = list(frame.dtypes)
    for kind in map(np.dtype, _NUMBERS):
        if places := [place for place, dtype in enumerate(dtypes) if dtype == kind]:
            values = frame.iloc[:, places].to_numpy().ravel("F")
            cells = pa.array(values, from_pandas=True).cast(pa.large_string())
            # Arrow writes 1.0 as 1, and a column of those would be read as integers.
            if kind.kind == "f" and (whole := values == np.trunc(values)).any():
                plain = cells.filter(whole).dictionary_encode()
                pointed = pc.replace_substring_regex(plain.dictionary, r"^-?\d+$", r"\0.0")
                cells = pc.replace_with_mask(cells, whole, pointed.take(plain.indices))
            columns |= {place: cells.slice(k * len(frame), len(frame)) for k, place in enumerate(places)}
    return columns


def read_result(path: str | Path, text: Iterable[str] = ()) -> pd.DataFrame:
    """Read what `write_table` wrote. `NAME_COLUMNS` and `text` are never numbers; empty text is ""."""
    import pandas as pd

    frame = pd.read_csv(
        path,
        sep="\t",
        dtype=dict.fromkeys(NAME_COLUMNS.union(text), "str"),
        keep_default_na=False,
        na_values=[""],
        skip_blank_lines=False,
        low_memory=False,
    )
    for name in frame.select_dtypes("str"):
        frame[name] = frame[name].fillna("").str.removeprefix("'")
    return frame.rename(columns=lambda name: name.removeprefix("'"))
