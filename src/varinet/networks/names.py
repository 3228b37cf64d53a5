"""Genes and samples by ID, or by the symbols and cell-line names that a data set knows for them."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from varinet.errors import InputError
from varinet.inputs.names import find


def locate(
    given: Iterable[Any], among: pd.Index, what: str, labels: Mapping[str, str] | None = None
) -> np.ndarray:
    """The places of IDs or of their `labels`, which may be spelt as loosely as in the input files."""
    names = pd.Index(given)
    places = among.get_indexer(names)
    if (places >= 0).all():
        return places
    meanings: dict[str, list[str]] = {}
    for key in among:
        if labels and key in labels:
            meanings.setdefault(labels[key], []).append(key)
    meanings |= {key: [key] for key in among}  # an ID wins over another's label
    which, unknown = pd.factorize(names[places < 0], use_na_sentinel=False)
    found = []
    for name in unknown:
        known = name if name in meanings else find(name, among) or find(name, meanings)
        if known is None:
            some = ", ".join((labels or {}).get(key, key) for key in among[:4])
            raise InputError(f"No {what} '{name}' in this fit. Some that are: {some}.")
        if len(meanings[known]) > 1:
            raise InputError(f"The {what} '{name}' may be {' or '.join(meanings[known])}. Give its ID.")
        found.append(among.get_loc(meanings[known][0]))
    places[places < 0] = np.array(found)[which]
    return places


def with_symbols(edges: pd.DataFrame, labels: Mapping[str, str]) -> pd.DataFrame:
    """Adds `regulator_symbol` and `target_symbol` after `target`, if any gene has a label."""
    for role in ("target", "regulator") if labels else ():
        which, genes = pd.factorize(edges[role])
        names = pd.Index([labels.get(gene, gene) for gene in genes], dtype="str")
        edges.insert(edges.columns.get_loc("target") + 1, f"{role}_symbol", names[which])
    return edges
