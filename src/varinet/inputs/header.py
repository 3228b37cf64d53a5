"""Finding a table's header beneath titles and comments."""

import re
from collections.abc import Collection
from statistics import multimode

from varinet.errors import InputError
from varinet.inputs.names import GENE_HEADER, ID_HEADER, SAMPLE_HEADER, as_names, loose_keys
from varinet.inputs.sheets import Row

_NUMBER = re.compile(r"\s*[+-]?[\d.,]*\d([eE][+-]?\d+)?\s*")


def extent(cells: list[str]) -> int:
    """The number of cells up to the last one that is filled."""
    return next((end for end in range(len(cells), 0, -1) if cells[end - 1].strip()), 0)


def names_any(cells: list[str], expected: Collection[str]) -> bool:
    return bool(expected) and not loose_keys(as_names(cells)).isdisjoint(loose_keys(expected))


def _filled(cells: list[str]) -> int:
    return len(cells) - list(map(str.strip, cells)).count("")


def _numbers(cells: list[str]) -> int:
    return sum(bool(_NUMBER.fullmatch(cell)) for cell in cells[:200])


def most_common(counts: list[int]) -> int:
    """The most common count, and the largest of those that tie."""
    return max(multimode(counts))


def find_header(source: str, head: list[Row], expected: Collection[str] = ()) -> tuple[int, list[str]]:
    """The header's position among the first rows, and a name for every column; "" where it has none."""
    rows = [cells for _, cells in head]
    width = most_common([extent(cells) for cells in rows[len(rows) // 2 :]])
    filled = most_common([_filled(cells) for cells in rows[len(rows) // 2 :]])
    wide = [at for at, cells in enumerate(rows) if _filled(cells) >= max(filled - 1 - filled // 10, 1)]

    def is_title(at: int) -> bool:
        """A short, commented or repetitive line is a title unless numbers start right below it."""
        doubtful = extent(rows[at]) < width or rows[at][0].lstrip().startswith("#")
        doubtful = doubtful or 2 * len(set(rows[at][:width])) < width
        if not doubtful or at + 1 == len(rows):
            return False
        below = rows[at + 1]
        return (
            extent(below) < width - 1 or below[0].startswith("#") or 2 * _numbers(below) < _numbers(rows[-1])
        )

    worded = [at for at in wide if at == wide[0] or 2 * _numbers(rows[at]) <= min(width, 200)]
    named = [at for at in worded if names_any(rows[at], expected)]
    candidates = [at for at in named if extent(rows[at]) >= width and not is_title(at)][:1] or named
    position = next((at for at in candidates or wide if not is_title(at)), (candidates or wide)[0])
    header = rows[position]
    body = rows[position + 1 :]
    # R writes no cell above its row names. A trailing separator on the rows alone is not that.
    one_short = body and len(header) + 1 == most_common([len(cells) for cells in body])
    if one_short and any(extent(cells) > extent(header) for cells in body):
        header = ["", *header]
    elif (
        one_short
        and header[0]
        and not any(w.search(header[0]) for w in (ID_HEADER, GENE_HEADER, SAMPLE_HEADER))
    ):
        raise InputError(
            f"{source}: the rows have one cell more than the header, and it is always empty, so "
            f"{header[0]!r} could head the first column or the second. Give every column a heading."
        )
    return position, as_names(header)


def stacked_header(head: list[Row]) -> tuple[int, list[str], dict[str, list[str]]] | None:
    """As `find_header`, with each heading row by its name, where several rows describe the samples.

    Sanger and pandas write these, and end them with a row that heads only the columns of gene names.
    """
    rows = [cells for _, cells in head[:10]]
    for at, cells in enumerate(rows[2:], 2):
        labels = extent(cells)
        above = [row[labels:] for row in rows[:at]]
        if (
            GENE_HEADER.search(cells[0])
            and 2 * labels < len(cells)
            and all(len(row) == len(cells) and extent(row[:labels]) == 1 for row in rows[:at])
            and all(2 * _numbers(row) < _filled(row[:200]) for row in above)
        ):
            described = {row[0].strip(): as_names(row[labels:]) for row in rows[:at]}
            samples = max(described.values(), key=lambda row: len(set(row)))
            return at, [*as_names(cells[:labels]), *samples], described
    return None
