"""A folder of Parquet files, with a manifest that says that it is whole."""

import hashlib
import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from varinet import __version__
from varinet.errors import DamagedError, InputError
from varinet.text import atomic, checksum

FORMAT = 2
BATCH = 2**18  # rows
PORTABLE: dict[str, Any] = {"data_page_version": "1.0"}
"""Options for every Parquet file: fastparquet misreads categories and lists in the newer pages."""


def _seal(content: dict[str, Any]) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()


def write_frame(frame: pd.DataFrame, path: Path) -> None:
    table = pa.Table.from_pandas(frame, preserve_index=False, nthreads=1)
    names = [field.name for field in table.schema if not pa.types.is_primitive(field.type)]
    with atomic(path) as partial:  # a dictionary of numbers is slow to make and to read, and saves little
        pq.write_table(table, partial, compression="zstd", use_dictionary=names, **PORTABLE)


def write_wide(frame: pd.DataFrame, path: Path) -> None:
    """Many columns of one type of number, with the index and `attrs`, as pandas reads them back.

    `to_parquet` spends most of its time on describing each column.
    """
    names = frame.columns.tolist()
    # pandas stores a level of the index under another name if a column has its own.
    head = pa.Table.from_pandas(frame.loc[:, frame.columns.isin(frame.index.names)], preserve_index=True)
    index = head.drop_columns([name for name in head.column_names if name in names])
    values, about = np.ascontiguousarray(frame.to_numpy().T), head.schema.pandas_metadata
    kind = {"pandas_type": values.dtype.name, "numpy_type": values.dtype.name, "metadata": None}
    levels = about["columns"][-index.num_columns :]
    about["columns"] = [{"name": name, "field_name": name, **kind} for name in names] + levels
    metadata = {"pandas": json.dumps(about), "PANDAS_ATTRS": json.dumps(frame.attrs)}
    table = pa.table([*values, *index.columns], [*names, *index.column_names], metadata=metadata)
    with atomic(path) as partial:  # fastparquet needs the levels of an index as dictionaries
        pq.write_table(table, partial, use_dictionary=index.column_names, write_statistics=False, **PORTABLE)


def join_parts(parts: dict[str, pd.DataFrame | pd.Series | None], samples: pd.Index) -> pd.DataFrame:
    """Tables of the same samples side by side, with each column named `role:name`."""
    frames = [
        pd.DataFrame(part).reindex(samples).add_prefix(f"{role}:")
        for role, part in parts.items()
        if part is not None
    ]
    return pd.concat([pd.DataFrame({"sample": samples}, samples), *frames], axis=1)


def take_part(joined: pd.DataFrame, role: str) -> pd.DataFrame:
    names = joined.columns.tolist()
    places = [place for place, name in enumerate(names) if name.startswith(f"{role}:")]
    part = joined.take(places, axis=1)
    part.columns = pd.Index([names[place][len(role) + 1 :] for place in places], dtype="str")
    return part


def write_manifest(path: Path, files: Iterable[str], content: dict[str, Any]) -> None:
    """Written last: a folder without it is unfinished."""
    digests = {name: checksum(path.parent / name) for name in files}
    content = {"format": FORMAT, "varinet": __version__, "files": digests, **content}
    with atomic(path) as partial:
        partial.write_text(json.dumps({**content, "checksum": _seal(content)}, indent=1), encoding="utf-8")


class StoredFrame:
    """A table whose columns are read when first used. It holds its file open, and so outlives a new run."""

    def __init__(self, file: pq.ParquetFile) -> None:
        self._file, self._lock = file, Lock()
        self._columns: dict[str, pd.Series | None] = dict.fromkeys(file.schema_arrow.names)

    def __iter__(self) -> Iterator[str]:
        return iter(self._columns)

    def __getitem__(self, name: str) -> pd.Series:
        with self._lock:
            if self._columns[name] is None:
                self._columns[name] = self._read(name)
        return self._columns[name]

    def __reduce__(self) -> tuple[Any, ...]:
        return pd.DataFrame, ({name: self[name] for name in self},)

    def _read(self, name: str) -> pd.Series:
        """Batch by batch, which takes a third of the memory."""
        kind, categories, start = self._file.schema_arrow.field(name).type, None, 0
        is_coded = pa.types.is_dictionary(kind)
        values = np.empty(
            self._file.metadata.num_rows, (kind.index_type if is_coded else kind).to_pandas_dtype()
        )
        for part in self._file.iter_batches(BATCH, columns=[name], use_threads=False):
            batch = part[0]
            if is_coded:
                categories = batch.dictionary if categories is None else categories
                if batch.null_count or not batch.dictionary.equals(categories):
                    return self._file.read([name])[0].to_pandas()  # not as Arrow usually writes them
                batch = batch.indices
            values[start : (start := start + len(batch))] = batch.to_numpy(zero_copy_only=False)
        return pd.Series(
            pd.Categorical.from_codes(values, categories.to_pandas()) if categories else values, copy=False
        )


class Manifest:
    """Opens the files beside a manifest, each checked against it on first use."""

    def __init__(self, path: Path) -> None:
        self.folder = path.absolute().parent
        self._checked: set[str] = set()
        try:
            self.content = json.loads(path.read_bytes())
            version, seal = self.content["format"], self.content.pop("checksum", None)
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise DamagedError(
                f"{path} is missing or damaged: the run did not finish, or its files changed."
            ) from error
        if isinstance(version, int) and version > FORMAT:
            raise InputError(
                f"{self.folder} has format {version}, and this varinet reads up to {FORMAT}. Upgrade varinet."
            )
        if seal != _seal(self.content):
            raise DamagedError(f"{path} has changed since it was written.")

    def check(self, name: str) -> Path:
        path = self.folder / name
        if name not in self._checked and (
            not path.is_file() or checksum(path) != self.content["files"][name]
        ):
            raise DamagedError(f"{path} is missing or has changed since it was written.")
        self._checked.add(name)
        return path

    def open(self, name: str) -> pq.ParquetFile:
        return pq.ParquetFile(self.check(name), pre_buffer=False)

    def frame(self, name: str) -> pd.DataFrame:
        return self.open(name).read(use_threads=False).to_pandas(use_threads=False)
