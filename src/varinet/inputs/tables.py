"""The one table reader: a file of any supported format becomes a frame with the file's own columns."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from difflib import get_close_matches
from functools import partial
from itertools import chain, islice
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
from varinet.inputs.sheets import HEAD_ROWS, TEXT, Row, Sheet, sheets
from varinet.inputs.table import Table

__all__ = ["Table", "choose_sheet", "get_column", "read_matrix", "read_table"]

Fit = Callable[[Iterable[Row]], Iterator[list[str]]]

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
    width = len(header)
    # Some programs end every row with a separator; one longer row among the others has an extra cell.
    longest = max(width, most_common([len(cells) for _, cells in head] or [0]))
    fit = partial(_fit_rows, sheet.path, header=header, longest=longest, matrix=matrix)
    first = list(islice(fit(head), _BLOCK_CELLS // width + 1))
    if not first:
        raise InputError(f"{sheet.path}: the table has no rows beneath its header.")
    mark: Mark = "," if sheet.separator == ";" else "."
    is_text = np.array([not matrix or bool(ID_HEADER.search(name)) for name in header])
    is_text[: max(labels, 1 if header[0] else 2)] = True
    if matrix:
        mark = decimal_mark(pc.utf8_trim_whitespace(pa.array(list(chain.from_iterable(first)))), mark)
        _from_rows(first, is_text, mark)
    # Text further down makes its whole column text, which takes a second reading.
    texts = -1
    while texts != is_text.sum():
        texts, parts, height = is_text.sum(), [], 0
        values = np.empty((sheet.lines, width - texts), order="F")
        for text, numbers in _blocks(sheet, head[0][0], header, fit, is_text, mark):
            if texts == is_text.sum():
                parts.append(text)
                values[height : height + len(text)] = numbers
                height += len(text)
    columns = zip(np.flatnonzero(is_text), pa.concat_tables(parts).columns, strict=True)
    words = pd.DataFrame({at: pd.array(pc.utf8_trim_whitespace(cells), dtype="str") for at, cells in columns})
    floats = pd.DataFrame(values[:height], columns=np.flatnonzero(~is_text), copy=False)
    frame = pd.concat([words, floats], axis=1).sort_index(axis=1)
    del parts, columns
    pa.default_memory_pool().release_unused()
    frame.columns = pd.Index(header)
    frame.attrs["decimal"] = mark
    unnamed = [at for at, name in enumerate(header) if not name]
    empty = [at for at in unnamed if (frame.iloc[:, at].isna() | frame.iloc[:, at].eq("")).all()]
    return frame.iloc[:, np.delete(np.arange(len(header)), empty)] if empty else frame


def _blocks(
    sheet: Sheet, start: int, header: list[str], fit: Fit, is_text: np.ndarray, mark: Mark
) -> Iterator[tuple[pa.Table, np.ndarray]]:
    """The text and the numbers of one stretch of rows after another. `is_text` grows as text is found."""
    named = max(np.flatnonzero(is_text).tolist(), key=lambda at: (bool(header[at]), at))
    for block, rows in sheet.blocks(start, len(header)):
        table = sheet.parse(block, is_text, mark)
        if table is None or pc.index(table.column(named), header[named]).as_py() >= 0:  # the header again?
            fitted = fit(rows)
            while some := list(islice(fitted, _BLOCK_CELLS // len(header) + 1)):
                yield _from_rows(some, is_text, mark)
        elif is_text.all():
            yield table, np.empty((len(table), 0))
        else:
            (numbers,) = table.select(np.flatnonzero(~is_text).tolist()).combine_chunks().to_batches()
            values = numbers.to_tensor(null_to_nan=True, row_major=False).to_numpy()
            yield table.select(np.flatnonzero(is_text).tolist()), values


def _from_rows(rows: list[list[str]], is_text: np.ndarray, mark: Mark) -> tuple[pa.Table, np.ndarray]:
    cells = pa.array(list(chain.from_iterable(rows)), TEXT)
    places = np.arange(len(cells)).reshape(len(rows), -1)
    text = pa.table({str(at): cells.take(places[:, at]) for at in np.flatnonzero(is_text)})
    values, worded = plain_numbers(cells.take(places[:, ~is_text].ravel()), mark)
    is_text[~is_text] = worded.reshape(len(rows), -1).any(axis=0)
    return text, values.reshape(len(rows), -1)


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
