"""Expression values on disk, a row per gene. A job reads only the genes that it needs."""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from varinet.errors import DamagedError
from varinet.paths import COHORT
from varinet.store.files import PORTABLE
from varinet.text import atomic, checksum

GENES_PER_GROUP = 256


def write_matrix(expression: pd.DataFrame, regulators: pd.Index, path: Path) -> None:
    # Regulators first and targets in order, so that a shard's genes lie together.
    first = expression.columns.isin(regulators)
    genes, count = expression.columns[first].append(expression.columns[~first]), len(expression)
    schema = pa.schema(
        {"gene": pa.string(), "values": pa.list_(pa.float64(), count)},
        {"samples": json.dumps(list(expression.index))},
    )
    with (
        atomic(path) as partial,
        pq.ParquetWriter(partial, schema, use_dictionary=False, **PORTABLE) as writer,
    ):
        for start in range(0, len(genes), GENES_PER_GROUP):
            some = genes[start : start + GENES_PER_GROUP]
            values = pa.FixedSizeListArray.from_arrays(expression[some].to_numpy().T.ravel(), count)
            writer.write_table(pa.table([list(some), values], schema=schema))


def fill(values: np.ndarray, genes: pd.Index, samples: pd.Index, path: Path) -> None:
    """Put the file's values into genes x samples, for those of the genes that it has."""
    with pq.ParquetFile(path) as file:
        stored = pd.Index(file.read(["gene"])[0].to_pylist(), dtype="str")
        # Format 1 names no samples here: they are the data set's.
        names = (file.schema_arrow.metadata or {}).get(b"samples")
        held = pd.Index(json.loads(names), dtype="str") if names else samples
        columns = held.get_indexer(samples)
        group, row = np.divmod(stored.get_indexer(genes), GENES_PER_GROUP)
        for number in np.unique(group[group >= 0]):
            block = file.read_row_group(number, ["values"])[0].combine_chunks().flatten().to_numpy()
            values[group == number] = block.reshape(-1, len(held))[np.ix_(row[group == number], columns)]


@dataclass(frozen=True)
class SharedMatrix:
    """The matrix of a run's cohort, to which its modulators' data sets refer.

    It is named after its checksum and never changes, so a store stays whole while the cohort is read again.
    """

    file: str
    sha256: str

    @classmethod
    def write(cls, expression: pd.DataFrame, regulators: pd.Index, folder: Path) -> "SharedMatrix":
        write_matrix(expression, regulators, new := folder / ".partial-expression.parquet")
        digest = checksum(new)
        return cls(new.replace(folder / f"expression-{digest[:16]}.parquet").name, digest)

    def find(self, start: Path) -> Path:
        """In the run that holds the folder `start`."""
        for folder in (*start.absolute().parents, *start.resolve().parents):
            if (path := folder / COHORT / self.file).is_file():
                if checksum(path) != self.sha256:
                    raise DamagedError(f"{path} has changed since it was written.")
                return path
        raise DamagedError(
            f"{start} needs {COHORT}/{self.file} of its run, which is missing. To take one modulator out of "
            "a run, use load(run, modulator).save(folder)."
        )
