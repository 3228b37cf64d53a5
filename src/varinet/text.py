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
    import csv

    frame = frame.reset_index(drop=not any(frame.index.names))
    returns = any("\r" in str(name) for name in frame.columns)
    for position, dtype in enumerate(frame.dtypes):
        if dtype.kind == "O":
            column = frame.iloc[:, position].astype(object)
            names = [cell for cell in column.unique() if isinstance(cell, str)]
            returns = returns or any("\r" in name for name in names)
            if any(_NEEDS_ESCAPE.match(name) for name in names):
                frame.isetitem(position, column.map(escape))
    # The csv module quotes a carriage return only when it is part of the line ending.
    quoting = csv.QUOTE_NONNUMERIC if returns else csv.QUOTE_MINIMAL
    with atomic(path) as partial:
        frame.rename(columns=escape).to_csv(
            partial, sep="\t", index=False, lineterminator="\n", quoting=quoting
        )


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
