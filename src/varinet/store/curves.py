"""The strengths of the edges that vary: a row per edge and a Parquet column per fitted point.

One sample's network reads one or two columns, and one target's edges one group of rows.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from varinet.store.files import PORTABLE, Manifest
from varinet.text import atomic

FILE = "curves.parquet"
ROWS_PER_GROUP = 8192
STRIP = 64  # rows or columns that are transposed at once, within the processor's cache


def write_curves(blocks: Iterable[np.ndarray], points: int, folder: Path) -> None:
    schema = pa.schema({str(point): pa.float32() for point in range(points)})
    # Plain encoding: fastparquet cannot read a split byte stream, which would be smaller.
    # Snappy packs runs of zeros, and passes quickly over the rest, of which zstd would save only 7%.
    options = {"compression": "snappy", "use_dictionary": False, "write_statistics": False}
    with atomic(folder / FILE) as partial, pq.ParquetWriter(partial, schema, **options, **PORTABLE) as writer:
        waiting, rows = [np.empty((0, points), np.float32)], 0

        def write(values: np.ndarray) -> None:
            columns = np.empty(values.shape[::-1], np.float32)
            for start in range(0, len(values), STRIP):
                columns[:, start : start + STRIP] = values[start : start + STRIP].T
            writer.write_table(pa.table(list(columns), schema=schema))

        for block in blocks:
            waiting.append(block)
            rows += len(block)
            while rows >= ROWS_PER_GROUP:
                values = np.vstack(waiting)
                write(values[:ROWS_PER_GROUP])
                waiting, rows = [values[ROWS_PER_GROUP:]], rows - ROWS_PER_GROUP
        if rows:
            write(np.vstack(waiting))


class StoredCurves:
    def __init__(self, manifest: Manifest) -> None:
        self.manifest = manifest
        self._last: tuple[int, dict[int, np.ndarray]] = (-1, {})
        """The group of rows read last, and its columns so far. Most stores have one group."""

    def read(self, rows: np.ndarray, points: np.ndarray) -> np.ndarray:
        values = np.empty((len(rows), len(points)), np.float32)
        if values.size:
            group, row = np.divmod(rows, ROWS_PER_GROUP)
            opened = cache(lambda: self.manifest.open(FILE))
            for number in np.unique(group):
                last, columns = self._last
                columns = columns if last == number else {}
                if missing := [point for point in dict.fromkeys(points.tolist()) if point not in columns]:
                    table = opened().read_row_group(number, list(map(str, missing)), use_threads=False)
                    columns |= {
                        point: column.to_numpy() for point, column in zip(missing, table, strict=True)
                    }
                self._last = (number, columns)
                places = np.flatnonzero(group == number)
                wanted = row[places]
                ordered = [columns[point] for point in points.tolist()]
                for start in range(0, len(points), STRIP):
                    strip = np.array([column.take(wanted) for column in ordered[start : start + STRIP]])
                    values[places, start : start + STRIP] = strip.T
        return values


@dataclass(frozen=True)
class CurvesInMemory:
    values: np.ndarray

    def read(self, rows: np.ndarray, points: np.ndarray) -> np.ndarray:
        return self.values[np.ix_(rows, points)]
