"""A screen's scan on disk. It is written and read a batch at a time, so it need not fit in memory."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from varinet.store.files import PORTABLE, Manifest, write_manifest
from varinet.store.scan import COLUMNS, MANIFEST, Scan, read_scan

_FILES = {name: f"scan_{name}.parquet" for name in COLUMNS}


def join_batches(batches: Sequence[Path], folder: Path) -> None:
    """One scan, as `read_scan` takes it, with false discoveries controlled across all the modulators."""
    best = pd.concat([read_scan(batch).best() for batch in batches])
    folder.mkdir(parents=True, exist_ok=True)
    # A batch of skipped modulators alone lacks the columns of symbols.
    schemas = {
        name: max((pq.read_schema(b / file) for b in batches), key=len) for name, file in _FILES.items()
    }
    groups: list[dict[str, int]] = []
    written = dict.fromkeys(COLUMNS, 0)
    with ExitStack() as stack:
        writers = {
            name: stack.enter_context(
                pq.ParquetWriter(folder / file, schemas[name], compression="zstd", **PORTABLE)
            )
            for name, file in _FILES.items()
        }
        for batch in batches:
            tables = {name: own for name, own in read_scan(batch).across(best).tables.items() if len(own)}
            groups.append({name: written[name] for name in tables})
            for name, table in tables.items():
                rows = pa.Table.from_pandas(table, schemas[name], preserve_index=False)
                writers[name].write_table(rows, row_group_size=len(rows))
                written[name] += 1
    write_manifest(folder / MANIFEST, _FILES.values(), {"row_groups": groups})


def read_batches(folder: Path) -> Iterator[Scan]:
    manifest = Manifest(folder / MANIFEST)
    files = {name: manifest.open(file) for name, file in _FILES.items()}
    for groups in manifest.content["row_groups"]:
        parts = {
            name: file.read_row_group(groups[name]) if name in groups else file.schema_arrow.empty_table()
            for name, file in files.items()
        }
        yield Scan({name: part.to_pandas() for name, part in parts.items()})
