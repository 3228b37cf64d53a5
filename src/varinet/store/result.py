"""A fit's result, and the store: the folder that holds it together with its data set."""

import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from varinet.errors import InputError
from varinet.inputs.dataset import Dataset
from varinet.model.problem import Plan
from varinet.store import curves, dataset, scan
from varinet.store.files import Manifest, StoredFrame, write_frame, write_manifest
from varinet.store.scan import Scan
from varinet.store.shards import pack, unpack

MANIFEST = "manifest.json"
TABLES = ("edges", "genes", "tuning")
READ_WHOLE = 100_000  # edges; hundreds of small stores can then be open at once, and hold no files


@dataclass(frozen=True)
class Tables:
    plan: Plan
    points: np.ndarray
    """The positions at which the curves were fitted."""
    edges: pd.DataFrame | StoredFrame
    """The columns of `edges.tsv`, sorted by target and regulator, which are categories. Also `selected`,
    and `curve`: the edge's row among the curves, or −1 if it has the strength `pooled` everywhere."""
    genes: pd.DataFrame
    """gene, mean, deviation: what standardised the expression."""
    tuning: pd.DataFrame
    scan: Scan | Path | None = None
    """The modulator's scan, or the folder that holds it. Format 1 has none."""


def write_tables(tables: Tables, data: Dataset, folder: Path, source: Path | None = None) -> None:
    """Finish a store whose curves have been written. In a run, `source` holds `data` on disk already."""
    if source:
        dataset.copy_dataset(source, folder)
    else:
        dataset.write_dataset(data, folder)
    edges = pd.DataFrame({name: tables.edges[name] for name in tables.edges}, copy=False)
    for name, table in zip(TABLES, (edges, tables.genes, tables.tuning), strict=True):
        write_frame(table, folder / f"{name}.parquet")
    files = [curves.FILE, dataset.MANIFEST, *(f"{name}.parquet" for name in TABLES)]
    if tables.scan:
        scan.write_scan(scan.read_scan(tables.scan) if isinstance(tables.scan, Path) else tables.scan, folder)
        files += [scan.MANIFEST, *Manifest(folder / scan.MANIFEST).content["files"]]
    content = {
        "modulator": data.modulator.name,
        "plan": pack(tables.plan, bytearray()),
        "points": tables.points.tolist(),
    }
    write_manifest(folder / MANIFEST, files, content)


def read_tables(manifest: Manifest) -> Tables:
    with ThreadPoolExecutor(2) as pool:  # the curves and the edges are most of a store
        list(pool.map(manifest.check, manifest.content["files"]))
    file = manifest.open("edges.parquet")
    edges = StoredFrame(file) if file.metadata.num_rows > READ_WHOLE else manifest.frame("edges.parquet")
    genes, tuning = manifest.frame("genes.parquet"), manifest.frame("tuning.parquet")
    plan = unpack(manifest.content["plan"], b"")
    scanned = manifest.folder if scan.MANIFEST in manifest.content["files"] else None
    return Tables(plan, np.array(manifest.content["points"], float), edges, genes, tuning, scanned)


def is_store(folder: Path) -> bool:
    return (folder / MANIFEST).is_file() and (folder / curves.FILE).is_file()


@contextmanager
def replacing(folder: Path) -> Iterator[Path]:
    """A scratch folder whose files move into `folder` once all are written, the manifest last."""
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".partial-", dir=folder) as scratch:
        yield Path(scratch)
        for file in sorted(Path(scratch).iterdir(), key=lambda file: file.name == MANIFEST):
            file.replace(folder / file.name)


def find_store(folder: Path, modulator: str | None) -> Path:
    """The store that `folder` is, or the one for `modulator` in a run's folder."""
    if folder.is_file() and folder.name == MANIFEST:
        folder = folder.parent
    stores = (
        [folder]
        if (folder / curves.FILE).exists()
        else sorted(path for path in folder.glob("store/*") if path.is_dir())
    )
    if not stores:
        raise InputError(f"{folder} holds no finished run or saved model.")
    if modulator is None and len(stores) == 1:
        return stores[0]
    by_name = {Manifest(store / MANIFEST).content["modulator"]: store for store in stores if is_store(store)}
    wanted = str(modulator)
    found = [name for name in by_name if name == wanted] or [
        name for name in by_name if name.lower() == wanted.lower()
    ]
    if modulator is None or len(found) != 1:
        cause = "has several modulators" if modulator is None else f"has no finished modulator '{modulator}'"
        raise InputError(f"{folder} {cause}. Pass modulator= one of: {', '.join(by_name)}.")
    return by_name[found[0]]
