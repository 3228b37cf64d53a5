"""What reading the input files will take. This is needed before any of them has been parsed."""

import gzip
import zlib
from contextlib import suppress
from functools import cache
from pathlib import Path

from varinet.config.inputs import InputSettings

TEXT = (".csv", ".tsv", ".txt", ".gct")
PACKED = 2.5  # how much smaller than its text a binary or compressed table is, at least
MOST_PACKED = 40


def reading(settings: InputSettings) -> tuple[float, float]:
    """CPU seconds and peak megabytes of the rule `cohort`."""
    path, tables = settings.expression, sum(map(_unpacked, settings.files()[1:]))
    seconds, megabytes = 0.018 * _unpacked(path), 2 * _unpacked(path)
    # Whatever is wrong with the file, the job that reads it will say so.
    with suppress(OSError, EOFError, zlib.error, KeyError, ImportError):
        if path.suffix.lower() == ".h5ad":
            millions = _stored_values(path, settings.cleaning.layer) / 1e6
            seconds, megabytes = 0.2 * millions, 28 * millions
        elif Path(path.name.lower().removesuffix(".gz")).suffix in TEXT:  # counts are short, and so many
            megabytes = max(megabytes, 30 * _cells_per_byte(path) * _unpacked(path))
    return 0.2 + seconds + 0.06 * tables, 190 + megabytes + 7 * tables


def _unpacked(path: Path) -> float:
    size = path.stat().st_size if path.is_file() else 0
    if path.suffix.lower() == ".gz" and size > 4:
        with suppress(OSError), path.open("rb") as file:
            file.seek(-4, 2)  # gzip ends with its last member's size, unless the file was cut short
            if (stated := int.from_bytes(file.read(), "little")) < MOST_PACKED * size:
                return max(PACKED * size, stated) / 1e6
    return (1 if path.suffix.lower() in TEXT else PACKED) * size / 1e6


@cache
def _cells_per_byte(path: Path) -> float:
    with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
        start = file.read(2**21)
    return max(map(start.count, b"\t,; ")) / max(len(start), 1)


@cache
def _stored_values(path: Path, layer: str | None) -> int:
    import h5py

    with h5py.File(path) as file:
        matrix = file["X" if layer is None else "raw/X" if layer == "raw" else f"layers/{layer}"]
        return (matrix["data"] if isinstance(matrix, h5py.Group) else matrix).size
