"""What a run writes down about itself: sizes, checksums, versions and seeds."""

import hashlib
import platform
import re
from collections.abc import Iterable
from importlib import metadata
from typing import Any

import pandas as pd

import varinet
from varinet.cost import Size
from varinet.inputs.dataset import Dataset


def size_of(data: Dataset, points: int) -> Size:
    return Size(len(data.samples), len(data.regulators), len(data.targets), points)


def digest(data: Dataset) -> str:
    """A checksum of all that the fit sees, whichever files it came from."""
    checksum = hashlib.sha256(data.modulator.kind.encode())
    for names in (data.samples, data.expression.columns, data.regulators, data.targets):
        checksum.update(repr(list(names)).encode())
    for column in data.expression.to_numpy().T:
        checksum.update(column.tobytes())
    for frame in (data.modulator.values, data.covariates, pd.DataFrame(data.units)):
        classes = [(list(kind.categories), kind.ordered) for kind in frame.dtypes if kind == "category"]
        checksum.update(f"{frame.to_csv()}{classes}".encode())
    if data.prior:
        checksum.update(f"{data.prior.edges.to_csv()}{data.prior.only}".encode())
    return checksum.hexdigest()


def dropped(outlines: Iterable[Dataset], labels: dict[str, dict[str, str]]) -> pd.DataFrame:
    """The notes of each modulator in one table. `labels` has the symbols or names of each kind of ID."""
    notes = {data.modulator.name: data.notes for data in outlines}
    table = pd.concat(notes, names=["modulator"]).reset_index(level=0).reset_index(drop=True)
    known = [
        labels.get(kind, {}).get(name, "") for kind, name in zip(table["kind"], table["name"], strict=True)
    ]
    if any(known):
        table.insert(list(table).index("name") + 1, "label", known)
    return table


def provenance(config: dict[str, Any], inputs: list[dict[str, Any]]) -> dict[str, Any]:
    sections = {name: section for name, section in config.items() if isinstance(section, dict)}
    return {
        "varinet": varinet.__version__,
        "python": platform.python_version(),
        "platform": platform.platform(),
        "packages": _packages(),
        "seeds": {name: section["seed"] for name, section in sections.items() if "seed" in section},
        "inputs": inputs,
    }


def _packages() -> dict[str, str]:
    """The environment's whole list: a result can depend on a dependency's dependencies."""
    found = {
        re.sub(r"[-_.]+", "-", package.name).lower(): package.version for package in metadata.distributions()
    }
    return dict(sorted(found.items()))
