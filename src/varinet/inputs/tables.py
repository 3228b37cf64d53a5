"""The one table reader: a file of any supported format becomes a frame with the file's own columns."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from difflib import get_close_matches
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from varinet.config import inputs as limits
from varinet.errors import InputError
from varinet.inputs import binary, formats
from varinet.inputs.files import reading
from varinet.inputs.header import extent, find_header, most_common, names_any, stacked_header
from varinet.inputs.limits import check_cells, check_matrix
from varinet.inputs.names import ID_HEADER, as_names, find
from varinet.inputs.notes import Notes, examples
from varinet.inputs.numbers import Mark, decimal_mark, plain_numbers
from varinet.inputs.sheets import HEAD_ROWS, Row, Sheet, sheets
from varinet.inputs.table import Table

__all__ = ["Table", "choose_sheet", "get_column", "read_matrix", "read_table"]

_BLOCK_CELLS = 250_000


def read_table(path: str | Path, expected: Collection[str] = (), notes: Notes | None = None) -> Table:
    """Read a table with no column chosen as its index. A text file or workbook gives trimmed text.

    `expected` are column names that help to find the header and the worksheet. Of a file that holds
    expression too (AnnData, GCT 1.3, a GEO series matrix), this is the part that describes the samples.
    """
    path, notes = Path(path), notes or Notes()
    formats.refuse_unread(path)
    with reading(path):
        if path.suffix.lower() in binary.SUFFIXES:
            return Table(str(path), binary.read_table(path))
        sheet, head = choose_sheet(path, expected, notes)
        if formats.is_gct(head):
            return Table(str(path), formats.gct_samples(sheet, head))
        if formats.is_geo(head):
            return Table(str(path), formats.geo_samples(sheet))
        position, header = _header(path, head, expected, notes)
        return Table(str(path), _frame(sheet, head[position + 1 :], header, matrix=False))


def read_matrix(path: str | Path, notes: Notes | None = None, layer: str | None = None) -> Table:
    """As `read_table`, for expression: columns of plain numbers arrive as floats, unless they may be IDs."""
    path, notes = Path(path), notes or Notes()
    formats.refuse_unread(path)
    with reading(path):
        if path.suffix.lower() in binary.SUFFIXES or layer:
            return binary.read_matrix(path, layer)
        sheet, head = choose_sheet(path, (), notes)
        if formats.is_gct(head):
            _, _, labels, fields = formats.gct_sizes(head)
            body = list(islice(sheet.rows(), 3 + fields, 3 + fields + HEAD_ROWS))
            frame = _frame(sheet, body, as_names(head[2][1]), matrix=True, labels=1 + labels)
            formats.check_gct(path, frame, head)
            frame.attrs.update(genes_in="rows", labels=1 + labels)
            return Table(str(path), frame)
        if formats.is_geo(head) and len(head) <= 3:
            raise InputError(
                f"{path}: this series matrix describes the samples but holds no values, as is usual for "
                "RNA-seq. Give it under `samples`, and the series' supplementary table as the expression."
            )
        stacked = stacked_header(head)
        position, header = stacked[:2] if stacked else _header(path, head, (), notes)
        frame = _frame(sheet, head[position + 1 :], header, matrix=True)
    if stacked or formats.is_geo(head):
        frame.attrs["genes_in"] = "rows"
    names = stacked[2].get("model_name", []) if stacked else []
    return Table(str(path), frame, sample_labels=dict(zip(header[::-1], names[::-1], strict=False)))


def choose_sheet(path: Path, expected: Collection[str], notes: Notes) -> tuple[Sheet, list[Row]]:
    """The first worksheet that names an expected column, or else the largest; and its first rows."""
    found = [(sheet, head) for sheet in sheets(path) if (head := list(islice(sheet.rows(), HEAD_ROWS)))]
    if not found:
        raise InputError(f"{path}: the file is empty.")
    if len(found) == 1:
        return found[0]
    found_wide = [(sheet, head) for sheet, head in found if sheet.lines > limits.MIN_SAMPLES] or found
    named = [pair for pair in found_wide if any(names_any(cells, expected) for _, cells in pair[1][:10])]
    sheet, head = named[0] if named else max(found, key=lambda pair: pair[0].lines * len(pair[1][0][1]))
    notes.about_file(path, "read", f"took the worksheet {sheet.worksheet and sheet.worksheet.name!r}")
    return sheet, head


def _header(path: Path, head: list[Row], expected: Collection[str], notes: Notes) -> tuple[int, list[str]]:
    position, header = find_header(str(path), head, expected)
    if position:
        notes.about_file(path, "read", f"the header is on line {head[position][0]}")
    return position, header


def _frame(sheet: Sheet, head: list[Row], header: list[str], matrix: bool, labels: int = 1) -> pd.DataFrame:
    """The table that opens with the rows `head`. Its first `labels` columns are text in any case."""
    (check_matrix if matrix else check_cells)(str(sheet.path), sheet.lines - HEAD_ROWS, len(header))
    blocks = list(_blocks(sheet, head, header, matrix)) if head else []
    if not blocks:
        raise InputError(f"{sheet.path}: the table has no rows beneath its header.")
    columns = dict(enumerate(pa.concat_tables(blocks).columns))
    del blocks
    mark: Mark = "," if sheet.separator == ";" else "."
    numbers = []
    if matrix:
        step = len(header) // 1000 + 1
        mark = decimal_mark(pa.array([cell.strip() for _, cells in head for cell in cells[::step]]), mark)
        first = max(labels, 1 if header[0] else 2)
        measured = [at for at in range(first, len(header)) if not ID_HEADER.search(header[at])]
        numbers = [_take_numbers(columns, measured, mark)]
    text = {at: pd.array(pc.utf8_trim_whitespace(columns.pop(at)), dtype="str") for at in list(columns)}
    frame = pd.concat([pd.DataFrame(text), *numbers], axis=1).sort_index(axis=1)
    pa.default_memory_pool().release_unused()
    frame.columns = pd.Index(header)
    frame.attrs["decimal"] = mark
    unnamed = [at for at, name in enumerate(header) if not name]
    empty = [at for at in unnamed if (frame.iloc[:, at].isna() | frame.iloc[:, at].eq("")).all()]
    return frame.iloc[:, np.delete(np.arange(len(header)), empty)] if empty else frame


def _blocks(sheet: Sheet, head: list[Row], header: list[str], matrix: bool) -> Iterator[pa.Table]:
    """The rows beneath the header as columns of text."""
    width, last = len(header), extent(header) - 1
    # Some programs end every row with a separator; one longer row among the others has an extra cell.
    longest = max(width, most_common([len(cells) for _, cells in head]))
    for table, rows in sheet.blocks(head[0][0], width):
        if table is not None and pc.index(table.column(last), header[last]).as_py() < 0:
            yield table
            continue
        fitted = _fit_rows(sheet.path, rows, header, longest, matrix)
        while some := list(islice(fitted, _BLOCK_CELLS // width + 1)):
            columns = [pa.array(column, pa.string()) for column in zip(*some, strict=True)]
            yield pa.table(columns, names=list(map(str, range(width))))


def _fit_rows(
    path: Path, rows: Iterable[Row], header: list[str], longest: int, matrix: bool
) -> Iterator[list[str]]:
    """Rows of the header's width. Cells that may have moved to another column are an error."""
    width, named = len(header), extent(header)
    for line, cells in rows:
        if len(cells) != width:
            if cells[0].startswith("#") or (matrix and len(cells) == 1):  # a comment or a footnote
                continue
            if extent(cells) > width or len(cells) > longest or (matrix and len(cells) < named):
                raise InputError(
                    f"{path}: line {line} has {len(cells):,} cells, but the header has {named:,}. Look for a "
                    "lost or extra separator, an unquoted comma, or a file that was cut short."
                )
            cells = (cells + [""] * (width - len(cells)))[:width]
        if cells[0].strip() != header[0] or [cell.strip() for cell in cells] != header:
            yield cells  # unless it repeats the header, as files pasted together do


def _take_numbers(columns: dict[int, pa.ChunkedArray], among: list[int], mark: Mark) -> pd.DataFrame:
    """Move the columns of plain numbers out of `columns`, a few at a time, so that their text is freed."""
    height = len(columns[0])
    values = np.empty((len(among), height))
    taken: list[int] = []
    step = _BLOCK_CELLS // height + 1
    for start in range(0, len(among), step):
        group = np.array(among[start : start + step])
        parsed, is_text = plain_numbers(
            pa.concat_arrays([c for at in group for c in columns[at].chunks]), mark
        )
        plain = ~is_text.reshape(-1, height).any(axis=1)
        values[len(taken) : len(taken) + plain.sum()] = parsed.reshape(-1, height)[plain]
        for at in group[plain].tolist():
            taken.append(at)
            del columns[at]
        pa.default_memory_pool().release_unused()
    return pd.DataFrame(values[: len(taken)].T, columns=taken, copy=False)


def get_column(tables: Sequence[Table], name: str) -> tuple[Table, pd.Series]:
    """The first table with that column, in any spelling, and the column under the name asked for."""
    for table in sorted(tables, key=lambda table: name not in table.frame.columns):
        if found := find(name, table.frame.columns):
            copies = table.frame.loc[:, [found]]
            first = copies.iloc[:, 0]
            if not all(first.equals(copy) for _, copy in copies.items()):
                raise InputError(
                    f"{table.source}: several different columns are named {found!r}. Rename them."
                )
            return table, first.rename(name)
    columns = [column for table in tables for column in table.frame.columns if column]
    close = get_close_matches(name, columns, n=1)
    hint = f"Did you mean {close[0]!r}?" if close else f"The columns are {examples(columns, 12)}."
    if any(find(name, map(str, table.frame.iloc[:1000, 0])) for table in tables if table.frame.shape[1]):
        hint = "It is a row: turn the table, so that each sample has a row."
    raise InputError(f"{', '.join(table.source for table in tables)}: no column {name!r}. {hint}")
