"""Text files and worksheets as cells. Arrow splits regular text, and `csv` the rows that need a look."""

import csv
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice, takewhile
from operator import itemgetter
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from pyarrow import csv as arrow_csv
from python_calamine import CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from varinet.errors import InputError
from varinet.inputs.files import WORKBOOKS, check_unpacked, count_lines, open_text
from varinet.inputs.numbers import USUAL_GAPS, Mark

Row = tuple[int, list[str]]  # the line number and the cells

HEAD_ROWS = 60
TEXT = pa.large_string()  # as pandas holds it
_COMMENT = ("#", "!", "^", '"#', '"!')
_LINE = re.compile(r".*\n|.+")
_END = "\0end"
_BLOCK_BYTES = 1 << 21
_BLOCK_BYTES_PER_COLUMN = 1600  # Arrow pays for each column of each block


@dataclass(frozen=True)
class Sheet:
    """A text file or one worksheet."""

    path: Path
    lines: int
    """An upper bound on the number of rows, known before any is parsed."""
    separator: str = ""
    first: int = 1
    worksheet: CalamineSheet | None = None

    def rows(self, start: int | None = None) -> Iterator[Row]:
        """The rows that are not empty, from that line or else from the last opening comment."""
        start = start or self.first
        if self.worksheet is None:
            with open_text(self.path) as text:
                yield from self._split(islice(text, start - 1, None), start)
            return
        for line, row in islice(enumerate(self.worksheet.iter_rows(), 1), start - 1, None):
            cells = [
                str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell) for cell in row
            ]
            if any(map(str.strip, cells)):
                yield line, cells

    def find(self, opening: str) -> int | None:
        """The first line of a text file that opens so."""
        if self.worksheet is not None:
            return None
        with open_text(self.path) as text:
            return next((at for at, line in enumerate(text, 1) if line.lstrip('"').startswith(opening)), None)

    def blocks(self, start: int, width: int) -> Iterator[tuple[str, Iterator[Row]]]:
        """Stretches of whole rows from that line on: their text, if Arrow may split it, and their rows."""
        if self.worksheet is not None:
            yield "", self.rows(start)
            return
        size = max(_BLOCK_BYTES, _BLOCK_BYTES_PER_COLUMN * width)
        with open_text(self.path) as text:
            deque(islice(text, start - 1), maxlen=0)
            while block := text.read(size) + text.readline():
                more, is_open = [], block.count('"') % 2
                while is_open and (line := text.readline()):  # never stop inside quotes
                    more.append(line)
                    is_open ^= line.count('"') % 2
                block += "".join(more)
                # Arrow skips no spaces, between cells or before a quote.
                is_plain = not (is_open or self.separator == " " or ('"' in block and ' "' in block))
                yield block if is_plain else "", self._split(map(itemgetter(0), _LINE.finditer(block)), start)
                start += block.count("\n")

    def parse(self, block: str, is_text: np.ndarray, mark: Mark) -> pa.Table | None:
        """A block's columns as text or floats, if each row is one line and every cell is of its kind."""
        if not block:
            return None
        empty_row = rf'\n(?:[{re.escape(self.separator)} \t]|"")*+(?=\n)'
        data = re.sub(empty_row, "", f"\n{block}\n").encode()
        types = {str(at): TEXT if text else pa.float64() for at, text in enumerate(is_text.tolist())}
        with suppress(pa.ArrowInvalid):
            table = arrow_csv.read_csv(
                pa.py_buffer(data),
                arrow_csv.ReadOptions(column_names=list(types), use_threads=False, block_size=len(data) + 1),
                arrow_csv.ParseOptions(delimiter=self.separator),
                arrow_csv.ConvertOptions(column_types=types, null_values=USUAL_GAPS, decimal_point=mark),
            )
            if len(table) == data.count(b"\n") - 1 > 0:
                return table
        return None

    def _split(self, lines: Iterable[str], start: int) -> Iterator[Row]:
        # The added last line stands alone unless an open quote has swallowed the rest.
        reader = _reader(chain(lines, [_END]), self.separator)
        done = 0
        for cells in reader:
            if reader.line_num > done + 1 and any(
                _END in cell or ("\n" in cell and cell.count(self.separator) >= max(len(cells) - 1, 1))
                for cell in cells
            ):
                raise InputError(
                    f"{self.path}: line {start + done} has a quote that is not closed in its row."
                )
            if any(map(str.strip, cells)) and cells != [_END]:
                yield start + done, cells
            done = reader.line_num


def sheets(path: Path) -> list[Sheet]:
    """Each visible worksheet of a workbook, or a text file as one sheet."""
    check_unpacked(path)
    if path.suffix.lower() in WORKBOOKS:
        with CalamineWorkbook.from_path(path) as book:
            names = [
                about.name for about in book.sheets_metadata if about.visible == SheetVisibleEnum.Visible
            ]
            found = [book.get_sheet_by_name(name, load_merged_cells=False) for name in names]
        return [Sheet(path, sheet.height, worksheet=sheet) for sheet in found if sheet.height]
    lines = count_lines(path)
    with open_text(path) as text:
        # GEO and others open with any number of comment lines. The last may be the header.
        opening = takewhile(lambda line: line.startswith(_COMMENT) or not line.strip(" \t,;\n"), text)
        first = max((at for at, line in enumerate(opening, 1) if line.startswith(_COMMENT)), default=1)
        text.seek(0)
        head = list(islice(filter(str.strip, islice(text, first - 1, None)), HEAD_ROWS))
    return [Sheet(path, lines, _separator(head), first)]


def _reader(lines: Iterable[str], separator: str) -> Any:
    if separator == " ":
        lines = (line.strip() + "\n" for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _separator(head: list[str]) -> str:
    """The separator that cuts the most lines into the same number of cells; spaces if no other does."""
    if head and (declared := re.fullmatch(r'"?sep=([ -~\t])"?', head[0].rstrip("\n"))):
        return declared[1]

    def agreement(separator: str) -> int:
        try:
            widths = Counter(len(cells) for cells in _reader(head, separator))
        except csv.Error:  # with the wrong separator, a whole line is one oversized cell
            return 0
        split = widths.total() - widths.pop(1, 0)
        return max(widths.values(), default=0) + split if 2 * split > len(head) or split > 2 else 0

    best = max("\t;,|", key=agreement)
    return best if agreement(best) else " " if 2 * agreement(" ") > 3 * len(head) else "\t"
