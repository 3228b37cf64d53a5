"""What every reader gives."""

from dataclasses import dataclass, field
from typing import Any

import pandas as pd


@dataclass(frozen=True)
class Grid:
    """The values of an AnnData, which may be too many to put in a frame."""

    values: Any
    """Samples x genes: an array, or a SciPy sparse matrix."""
    genes: pd.DataFrame
    """A row for each gene: its name, and then whatever else describes it."""


@dataclass(frozen=True)
class Table:
    """A frame, and the file or argument that messages should name."""

    source: str
    frame: pd.DataFrame
    grid: Grid | None = None
    """If there is one, the frame holds only the sample IDs."""
    gene_ids: dict[str, str] = field(default_factory=dict)
    """By Entrez or Ensembl ID, the symbols that genes were given in reading."""
    sample_labels: dict[str, str] = field(default_factory=dict)
    """The names that an expression file gives its samples, by ID."""
