"""Parquet files, AnnData and data frames, in the shape that the text reader gives."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.parquet as pq

from varinet.errors import InputError
from varinet.inputs.files import check_size
from varinet.inputs.limits import check_cells, check_matrix, check_shape
from varinet.inputs.names import as_names
from varinet.inputs.notes import examples
from varinet.inputs.table import Grid, Table

SUFFIXES = (".parquet", ".pq", ".h5ad")


def read_table(path: Path) -> pd.DataFrame:
    """A Parquet file's table, or an AnnData file's `obs`."""
    if path.suffix.lower() != ".h5ad":
        return _parquet(path, matrix=False)
    with _h5ad(path) as file:
        return index_as_column(_annotation(file, "obs"))


def read_matrix(path: Path, layer: str | None) -> Table:
    if path.suffix.lower() != ".h5ad":
        refuse_layer(str(path), layer)
        return Table(str(path), _parquet(path, matrix=True))
    with _h5ad(path) as file:
        # Before anndata 0.7, `raw` was no group of its own.
        raw = next((prefix for prefix in ("raw/", "raw.") if f"{prefix}X" in file), None)
        places = {"X": "X"} if "X" in file else {}
        places |= {"raw": f"{raw}X"} if raw else {}
        places |= {name: f"layers/{name}" for name in file.get("layers", ())}
        place = _choose_layer(str(path), places, layer)
        genes = _annotation(file, f"{raw}var" if place == f"{raw}X" else "var")
        samples, stored = _annotation(file, "obs").index, file[place]
        is_sparse = not hasattr(stored, "shape")
        check_shape(str(path), len(samples), len(genes), stored["data"].size if is_sparse else None)
        return _as_table(str(path), _sparse(stored) if is_sparse else stored[()], samples, genes)


def from_anndata(data: Any, layer: str | None) -> Table:
    holders = {"X": (data, None)} if data.X is not None else {}
    holders |= {"raw": (data.raw, None)} if data.raw is not None else {}
    holders |= {name: (data, name) for name in data.layers if name}
    holder, name = _choose_layer("expression", holders, layer)
    values = holder.layers[name] if name else holder.X
    if hasattr(values, "to_memory"):  # backed by its file
        values = values.to_memory()
    is_sparse = hasattr(values, "nnz")
    check_shape("expression", data.n_obs, len(holder.var), values.nnz if is_sparse else None)
    return _as_table("expression", values if is_sparse else np.asarray(values), data.obs_names, holder.var)


def refuse_layer(source: str, layer: str | None) -> None:
    if layer:
        raise InputError(f"{source}: only an AnnData has layers. Leave out the layer {layer!r}.")


def index_as_column(frame: pd.DataFrame) -> pd.DataFrame:
    """The frame with text for column labels, and its index as the first column."""
    labels = pd.Series(as_names(frame.index), dtype="str")
    joined = pd.concat([labels, frame.reset_index(drop=True)], axis=1)
    joined.columns = pd.Index(as_names([frame.index.name, *frame.columns]))
    joined.attrs = frame.attrs
    return joined


def _parquet(path: Path, matrix: bool) -> pd.DataFrame:
    with pq.ParquetFile(path) as file:
        about = file.metadata
        check_size(path, sum(about.row_group(at).total_byte_size for at in range(about.num_row_groups)))
        (check_matrix if matrix else check_cells)(str(path), about.num_rows, about.num_columns)
        frame = file.read().to_pandas(self_destruct=True)
    counts_rows = isinstance(frame.index, pd.RangeIndex) and frame.index.name is None
    return index_as_column(frame).iloc[:, int(counts_rows) :]


def _choose_layer(source: str, layers: dict[str, Any], layer: str | None) -> Any:
    name = (layer or "X").removeprefix(".")
    if not layers:
        raise InputError(f"{source}: this AnnData holds no values. Is it the expression?")
    if name not in layers:
        raise InputError(
            f"{source}: there is no matrix {name!r}. Set `cleaning: {{layer: ...}}` to one that it has: "
            f"{examples(layers, 12)}."
        )
    return layers[name]


def _as_table(source: str, values: Any, samples: pd.Index, genes: pd.DataFrame) -> Table:
    if values.shape != (len(samples), len(genes)) or not len(samples) or not len(genes):
        raise InputError(
            f"{source}: the matrix is {' x '.join(map(str, values.shape))}, and `obs` and `var` describe "
            f"{len(samples):,} samples and {len(genes):,} genes. Is this the expression?"
        )
    frame = index_as_column(pd.DataFrame(index=samples))
    frame.attrs["genes_in"] = "columns"
    return Table(source, frame, Grid(values, index_as_column(genes)))


@contextmanager
def _h5ad(path: Path) -> Iterator[Any]:
    try:
        import anndata  # noqa: F401
        import h5py
    except ImportError:
        raise InputError(f"{path}: reading h5ad needs a package: pip install anndata") from None
    with h5py.File(path) as file, warnings.catch_warnings(action="ignore"):  # of older encodings
        if "obs" not in file or "var" not in file:
            raise InputError(f"{path}: this is not an AnnData file, which has `obs` and `var`.")
        yield file


def _annotation(file: Any, name: str) -> pd.DataFrame:
    from anndata.io import read_elem

    found = read_elem(file[name])
    if isinstance(found, pd.DataFrame):
        return found
    if getattr(getattr(found, "dtype", None), "names", None) is None:
        raise InputError(f"{file.filename}: `{name}` is not a table. Save the file again with anndata.")
    # Before anndata 0.7: records whose first field is the index, with the names of classes in `uns`.
    frame = pd.DataFrame({field: _decoded(found[field]) for field in found.dtype.names})
    for field in found.dtype.names:
        if (key := f"uns/{field}_categories") in file and frame[field].dtype.kind in "iu":
            frame[field] = pd.Categorical.from_codes(frame[field], _decoded(np.atleast_1d(file[key][()])))
    return frame.set_index(frame.columns[0]).rename_axis(None)


def _decoded(cells: np.ndarray) -> list[Any]:
    return [cell.decode() if isinstance(cell, bytes) else cell for cell in cells.tolist()]


def _sparse(group: Any) -> Any:
    from anndata.io import sparse_dataset

    return sparse_dataset(group).to_memory()
