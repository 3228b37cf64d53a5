"""What a workflow run adds to its fitted models."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

from varinet.analysis.labels import shown
from varinet.config.run import RunSettings
from varinet.text import read_result

# Columns of the analyses' tables that hold names, which may look like numbers.
NAMES = ("list", "outcome", "similar_to", "term", "top_regulators", "top_target", "top_targets")


@dataclass(frozen=True)
class Run:
    folder: Path
    settings: RunSettings
    tables: Sequence[Path] = ()
    """The analyses' files. Others in the folder may be left from earlier settings, and are not read."""
    sections: Sequence[Path] = ()
    """JSON files of further sections, such as the demo's score or a case's claims."""
    packages: dict[str, str] = field(default_factory=dict)
    """The versions that made the results."""

    def has(self, path: str) -> bool:
        return self.folder / path in self.tables

    def read(self, path: str) -> pd.DataFrame:
        """With symbols and names in place of IDs."""
        return shown(read_result(self.folder / path, text=NAMES))
