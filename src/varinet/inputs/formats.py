"""Text formats with more than a table in them, GCT and GEO's series matrix, and those that are not read."""

import re
from itertools import islice, takewhile
from pathlib import Path

import pandas as pd

from varinet.errors import InputError
from varinet.inputs.names import as_name, as_names
from varinet.inputs.sheets import Row, Sheet

_TENX_FILES = re.compile(r"(?i)(.*?)(matrix)?\.mtx(\.gz)?")
_OTHER_PROGRAMS = {
    ".loom": "a loom file. Convert it in Python: scanpy.read_loom({path!r}).write_h5ad('cells.h5ad')",
    ".cls": (
        "a CLS file, which has classes but no sample IDs. Make a table of two columns: the samples in the "
        "order of the expression file, and the classes on the last line of this one."
    ),
    **dict.fromkeys(
        [".rds", ".rdata", ".rda"],
        "an R object. Load it in R, and save the matrix or data frame with write.csv(x, 'table.csv').",
    ),
}


def refuse_unread(path: Path) -> None:
    """Name a format that is not read, with the way to convert it."""
    ending = Path(path.name.lower().removesuffix(".gz")).suffix
    if path.is_file() and ending in _OTHER_PROGRAMS:
        raise InputError(f"{path}: this is {_OTHER_PROGRAMS[ending].format(path=str(path))}")
    matrix = min(path.glob("*matrix.mtx*"), default=path) if path.is_dir() else path
    if path.is_file() and ending == ".h5":
        what, call = "an HDF5 file, as 10x Genomics writes", f"read_10x_h5({str(path)!r})"
    elif matrix.is_file() and (named := _TENX_FILES.fullmatch(matrix.name)):
        prefix = f", prefix={named[1]!r}" if named[1] and named[2] else ""
        what = "a Matrix Market matrix, as 10x Genomics writes with its barcodes and features"
        if any(matrix.parent.glob("*features.tsv")):
            what += ". First compress its three files with gzip"
        call = f"read_10x_mtx({str(matrix.parent)!r}{prefix})"
    else:
        return
    raise InputError(
        f"{path}: this is {what}. Convert it in Python, after `pip install scanpy`, and give cells.h5ad:\n"
        f"  import scanpy; scanpy.{call}.write_h5ad('cells.h5ad')"
    )


def is_gct(head: list[Row]) -> bool:
    return len(head) > 2 and bool(re.fullmatch(r"#1\.[23]", head[0][1][0].strip()))


def gct_sizes(head: list[Row]) -> list[int]:
    """The genes, samples, columns that describe genes, and rows that describe samples."""
    counts = [int(size) for size in head[1][1] if size.strip().isdecimal()]
    return [*counts, 1, 0][:4] if len(counts) >= 2 else [0, 0, 0, 0]


def check_gct(path: Path, frame: pd.DataFrame, head: list[Row]) -> None:
    genes, samples, labels, _ = gct_sizes(head)
    if frame.shape != (genes, 1 + labels + samples):
        raise InputError(
            f"{path}: line 2 announces {genes:,} genes and {samples:,} samples, but the table has "
            f"{len(frame):,} and {frame.shape[1] - 1 - labels:,}. It may be cut short."
        )


def gct_samples(sheet: Sheet, head: list[Row]) -> pd.DataFrame:
    """The sample fields of a GCT 1.3 file, a row for each sample."""
    _, samples, labels, fields = gct_sizes(head)
    if not fields:
        raise InputError(f"{sheet.path}: this GCT file has no sample fields. Give a table of the samples.")
    rows = [as_names(cells) for _, cells in islice(sheet.rows(), 2, 3 + fields)]
    frame = pd.DataFrame([cells[1 + labels : 1 + labels + samples] for cells in rows], dtype="str").T
    return frame.fillna("").set_axis(["id", *(cells[0] for cells in rows[1:])], axis=1)


def is_geo(head: list[Row]) -> bool:
    return head[0][1][0].startswith("!series_matrix_table_begin")


def geo_samples(sheet: Sheet) -> pd.DataFrame:
    """The `!Sample_` lines of a series matrix, with each characteristic, `age: 62`, as a column."""
    # The lines on the series are free text, with quotes that need not close.
    start = sheet.find("!Sample_")
    rows = takewhile(lambda cells: cells[0].startswith("!Sample_"), (cells for _, cells in sheet.rows(start)))
    columns: dict[str, dict[int, str]] = {"geo_accession": {}}
    for name, *cells in rows:
        field = name.removeprefix("!Sample_")
        for at, cell in enumerate(as_names(cells)):
            key, value = field, cell
            # Each cell carries its own key: where a sample lacks one, its later ones move up a line.
            if field.startswith("characteristics") and ":" in cell:
                key, value = map(as_name, cell.split(":", 1))
                key += "" if field.endswith("ch1") else f" ({field[-3:]})"
            if value:
                column = columns.setdefault(key, {})
                column[at] = f"{column[at]}; {value}" if column.get(at, value) != value else value
    if not columns["geo_accession"]:
        raise InputError(f"{sheet.path}: this series matrix has no line !Sample_geo_accession.")
    return pd.DataFrame(columns, dtype="str").fillna("").reset_index(drop=True)
