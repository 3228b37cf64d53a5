"""Reading `regulators` and `targets`: a plain list, a table's column, or names given directly."""

import re
from difflib import get_close_matches
from itertools import chain, zip_longest
from pathlib import Path

from varinet.config.genes import GeneSettings
from varinet.errors import InputError
from varinet.inputs import binary
from varinet.inputs.files import reading
from varinet.inputs.gene_sets import read_gmt
from varinet.inputs.genes import GeneChoice
from varinet.inputs.limits import check_cells
from varinet.inputs.names import as_names, find, loose_keys
from varinet.inputs.notes import Notes, examples
from varinet.inputs.official.genes import kegg_members
from varinet.inputs.symbols import undo_dates
from varinet.inputs.tables import Table, choose_sheet, get_column, read_table

_HEADING = re.compile(r"(?i)(\w+[ _.])?(genes?|symbols?|names?|ids?|tfs|regulators?|targets?)|x|V1")


def gene_choice(settings: GeneSettings | None, role: str, table: Table, notes: Notes) -> GeneChoice:
    """What `settings` asks for. The expression `table` shows which column of a file holds the genes."""
    if settings is None:
        return GeneChoice(role)
    names: list[str] | None = None
    if settings.file and settings.column:
        listed = read_table(settings.file, [settings.column], notes)
        names = as_names(get_column([listed], settings.column)[1])
    elif settings.file and (settings.set or ".gmt" in map(str.lower, settings.file.suffixes)):
        names = _one_set(settings.file, settings.set)
    elif settings.file:
        names = _read_list(settings.file, _names_in(table), notes)
    elif settings.genes is not None:
        names = as_names(settings.genes)
    if names is not None:
        names = list(dict.fromkeys(filter(None, undo_dates(names, notes))))
    return GeneChoice(str(settings.file or role), names, settings.most_variable)


def _names_in(table: Table) -> set[str]:
    """Every name that could be a gene of the expression table, whichever way it lies."""
    frame = table.grid.genes if table.grid else table.frame
    leading = (as_names(cells) for _, cells in frame.iloc[:, :6].items() if cells.dtype.kind != "f")
    return loose_keys(chain(frame.columns[1:], *leading))


def _one_set(path: Path, name: str | None) -> list[str]:
    sets = read_gmt(path).set_index("term")["genes"]
    if not name and len(sets) > 1:
        raise InputError(
            f"{path}: this holds {len(sets):,} gene sets. Name one after the file: {path}:{sets.index[0]}"
        )
    if found := find(name or sets.index[0], sets.index):
        return sets[found]
    close = [term for term in sets.index if str(name).casefold() in term.casefold()]
    close = close or get_close_matches(str(name).upper(), sets.index.tolist())
    hint = f"Did you mean {examples(close)}?" if close else f"The sets are {examples(sets.index)}."
    raise InputError(f"{path}: no set {name!r}. {hint}")


def _read_list(path: Path, known: set[str], notes: Notes) -> list[str]:
    with reading(path):
        if path.suffix.lower() in binary.SUFFIXES:
            frame = binary.read_table(path)
            rows = [list(frame.columns), *map(as_names, frame.itertuples(index=False))]
        else:
            sheet, head = choose_sheet(path, (), notes)
            check_cells(str(path), sheet.lines, len(head[-1][1]))
            rows = [as_names(cells) for _, cells in sheet.rows()]
    rows = [cells for cells in rows if not cells[0].startswith("#")]
    if members := kegg_members(rows, str(path)):
        return members

    names = _gene_column(rows, known, path)
    names = [word for name in names for word in _words(name, known)]
    if len(names) > 1 and names[0].upper() == "TF":
        notes.about_file(path, "read", "took its first line, TF, for a heading and not for transferrin")
        del names[0]
    return [name for at, name in enumerate(names) if loose_keys([name]) & known or not _is_heading(at, name)]


def _gene_column(rows: list[list[str]], known: set[str], path: Path) -> list[str]:
    """The cells of the one column that holds genes, or all cells if names are typed side by side."""
    if len(rows) < 2:
        return list(chain.from_iterable(rows))
    columns = [list(filter(None, column)) for column in zip_longest(*rows) if any(column)]
    genes = [known & loose_keys(column) for column in columns]
    most = max(genes, key=len)
    rivals = [at for at, found in enumerate(genes) if found and 5 * len(found) >= len(most)]
    if all(genes[at] == most for at in rivals):
        return columns[genes.index(most)]
    cells = list(chain.from_iterable(columns))
    headed = 2 * len(known & loose_keys(rows[0])) <= len(rows[0])
    if len(rivals) == len(columns) and not headed and len(set(cells)) == len(cells):
        return cells
    raise InputError(
        f"{path}: several columns hold genes: those that start with "
        f"{examples(columns[at][0] for at in rivals)}. Name one, as in `{{file: ..., column: ...}}`, "
        "or give a plain list."
    )


def _words(cell: str, known: set[str]) -> list[str]:
    """A cell's genes: itself, unless it has a comment after it or is several names in a row."""
    if loose_keys([cell]) <= known:
        return [cell]
    words = re.split(r"[\s,;]+", cell.split(" #")[0].strip(" ,;"))
    return words if 2 * len(known & loose_keys(words)) > len(words) else [cell.split(" #")[0]]


def _is_heading(position: int, name: str) -> bool:
    return position < 3 and (" " in name or bool(_HEADING.fullmatch(name)))
