"""Opening a file: compression, workbooks, and the limits that hold before anything is parsed."""

import bz2
import csv
import fnmatch
import gzip
import io
import lzma
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import IO, Any

import pyarrow as pa
from python_calamine import CalamineError

from varinet.config import inputs as limits
from varinet.errors import InputError
from varinet.inputs.notes import examples

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
_OPENERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
_LONGEST_LINE = 200 * limits.MAX_GENES
_DAMAGE = (OSError, EOFError, zipfile.BadZipFile, zlib.error, lzma.LZMAError, CalamineError, pa.ArrowInvalid)


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turn whatever goes wrong in opening or unpacking `path` into a message that names it."""
    if not path.exists():
        raise InputError(f"{path}: no such file.")
    if not path.is_file():
        raise InputError(f"{path}: this is a folder or a stream. Give the path of a file.")
    try:
        yield
    except UnicodeDecodeError:
        raise InputError(
            f"{path}: this is not UTF-8 text. Save it as 'CSV UTF-8' or as xlsx; if it is compressed or a "
            "workbook already, give it the matching ending (.gz, .zip, .xlsx)."
        ) from None
    except csv.Error as error:
        raise InputError(f"{path}: {error}. Look for a quote that is never closed.") from None
    except _DAMAGE as error:
        raise InputError(
            f"{path}: cannot be read ({error}). It may be cut short, or not what its ending says."
        ) from None


def check_size(path: Path, size: int) -> None:
    if size > limits.MAX_UNPACKED_BYTES:
        raise InputError(
            f"{path}: unpacks to more than {limits.MAX_UNPACKED_BYTES / 1e9:g} GB, the limit for one file. "
            "Keep only the genes and samples that you need."
        )


def check_unpacked(path: Path) -> None:
    """Refuse a file or an archive whose declared size is past the limits."""
    check_size(path, path.stat().st_size)
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            check_size(path, sum(member.file_size for member in archive.infolist()))
            _check_used_ranges(path, archive)


def _check_used_ranges(path: Path, archive: zipfile.ZipFile) -> None:
    """A worksheet is read whole, up to its last cell, however few cells are filled."""
    for name in fnmatch.filter(archive.namelist(), "xl/worksheets/*.xml"):
        with archive.open(name) as sheet:
            found = re.search(rb'<dimension ref="\w+:([A-Z]{1,3})(\d+)"', sheet.read(4096))
        if found:
            column, row = found[1].decode(), int(found[2])
            width = sum(26**place * (int(letter, 36) - 9) for place, letter in enumerate(column[::-1]))
            if row * width > limits.MAX_CELLS:
                raise InputError(
                    f"{path}: a worksheet reaches cell {column}{row}, past the limit of "
                    f"{limits.MAX_CELLS:,} cells. Delete the stray cell, or copy the table to a new workbook."
                )


def _open_bytes(path: Path) -> IO[bytes]:
    if path.suffix.lower() != ".zip":
        return _OPENERS.get(path.suffix.lower(), open)(path, "rb")
    with zipfile.ZipFile(path) as archive:
        # macOS adds hidden companions to an archive.
        names = [n for n in archive.namelist() if n[-1] != "/" and PurePosixPath(n).name[0] != "."]
        if len(names) != 1 or names[0].lower().endswith((*WORKBOOKS, *_OPENERS)):
            raise InputError(
                f"{path}: a zip file must hold one text table, not {examples(names)}. Unpack it."
            )
        try:
            return archive.open(names[0])
        except RuntimeError as error:  # a password, or a compression method that Python lacks
            raise InputError(f"{path}: cannot be opened ({error}). Unpack it first.") from None


def open_text(path: Path) -> IO[str]:
    return io.TextIOWrapper(_open_bytes(path), encoding="utf-8-sig")


def count_lines(path: Path) -> int:
    """One pass in constant memory, so that a file past a limit is refused before any of it is kept."""
    size = lines = unbroken = 0
    with _open_bytes(path) as stream:
        while block := stream.read(1 << 20):
            size += len(block)
            check_size(path, size)
            breaks = block.count(b"\n") or block.count(b"\r")
            lines += breaks
            unbroken = 0 if breaks else unbroken + len(block)
            if unbroken > _LONGEST_LINE:
                raise InputError(f"{path}: a line is longer than {_LONGEST_LINE // 10**6} MB, the limit.")
    return lines + 1
