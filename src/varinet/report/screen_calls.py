"""What the screen's page holds of a scan that may not fit in memory: the leading calls, and the map."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.cluster.hierarchy import leaves_list, linkage

from varinet.analysis.screen import labelled_findings, leading, summary
from varinet.config.model import CALLED
from varinet.report.packing import rows
from varinet.store.scan import KINDS, Scan

OF_A_MODULATOR = 10  # calls of each kind
OF_A_MARKER, MOST_CALLS = 40, 120_000  # calls of each kind of a gene or set, and of all together
COLUMNS = {"level": 34, "set_level": 16}  # of the map
ROWS_PER_COLUMN, LEADING_ROWS = 2, 12
CANDIDATES = 5  # for each column
ALIKE, JUDGED_FROM = 0.85, 50  # the cosine at which a column repeats another, and the modulators to tell by
TABLES = {kind: table for kind, (table, _) in KINDS.items()}


@dataclass(frozen=True)
class Calls:
    modulators: pd.DataFrame
    confounders: pd.DataFrame
    markers: pd.DataFrame
    """table, name and label of every gene and set that was tested, and of the pairs among `calls`."""
    calls: pd.DataFrame
    totals: pd.Series
    """By kind and name: how many modulators have that call."""

    @classmethod
    def of(cls, batches: Iterable[Scan]) -> "Calls":
        modulators, own, rivals = [], [], []
        markers = shared = totals = None
        for batch in batches:
            modulators.append(summary(batch))
            rivals.append(batch.confounders())
            markers = pd.concat([markers, _markers(batch)]).drop_duplicates(["table", "name"])
            findings = labelled_findings(batch)
            own.append(leading(findings, ["modulator", "kind"], OF_A_MODULATOR))
            single = findings[findings["partner"] == ""]
            shared = leading(pd.concat([shared, single]), ["kind", "name"], OF_A_MARKER)
            totals = pd.concat([totals, single.groupby(["kind", "name"]).size()]).groupby(level=[0, 1]).sum()
        assert markers is not None and shared is not None and totals is not None
        place = shared.groupby(["kind", "name"]).cumcount().to_numpy()
        shared = shared[place < max(np.searchsorted(np.bincount(place).cumsum(), MOST_CALLS), 3)]
        calls = pd.concat([shared, *own]).drop_duplicates(["modulator", "kind", "name", "partner"])
        calls = calls.sort_values("z", key=np.abs, ascending=False, kind="stable", ignore_index=True)
        calls["table"] = calls["kind"].map(TABLES)
        calls["name"] = calls["name"].mask(calls["table"] == "pairs", calls["label"])
        pairs = calls.loc[calls["table"] == "pairs", list(markers)].drop_duplicates()
        markers = pd.concat([markers, pairs], ignore_index=True)
        return cls(pd.concat(modulators), pd.concat(rivals), markers, calls, totals)

    def places(self, kinds: Any, names: Any) -> np.ndarray:
        """Rows of `markers`."""
        index = pd.MultiIndex.from_frame(self.markers[["table", "name"]])
        return index.get_indexer(pd.MultiIndex.from_arrays([[TABLES[kind] for kind in kinds], list(names)]))


def _markers(batch: Scan) -> pd.DataFrame:
    genes, sets = batch.tables["genes"].drop_duplicates("gene"), batch.tables["sets"].drop_duplicates("set")
    titles = sets["name"].mask(sets["name"] == "", sets["set"])
    parts = [
        {"table": "genes", "name": genes["gene"], "label": genes.get("symbol", genes["gene"])},
        {"table": "sets", "name": sets["set"], "label": titles},
    ]
    return pd.concat(map(pd.DataFrame, parts))


def level_map(
    found: Calls, batches: Iterable[Scan], ranked: list[str], drugs: Mapping[str, str]
) -> dict | None:
    """The genes and sets that lead for some modulator, against the modulators that they mark best."""
    calls = found.calls[found.calls["kind"].isin(list(COLUMNS))]
    if calls.empty:
        return None
    leaders = calls.drop_duplicates(["modulator", "kind"])
    # With few modulators, their later markers fill the map.
    columns = pd.concat([leaders, calls]).drop_duplicates(["kind", "name"])
    room = CANDIDATES * columns["kind"].map(COLUMNS)
    columns = columns.loc[columns.groupby("kind").cumcount() < room, ["kind", "name"]]
    cells = pd.concat([_cells(batch, kind, columns) for batch in batches for kind in COLUMNS])
    z, q = (cells.pivot(index="modulator", columns=["kind", "name"], values=own) for own in ("z", "q"))
    columns = _unlike(z[pd.MultiIndex.from_frame(columns)])

    marked = calls.merge(columns).assign(drug=lambda own: [drugs[name] or name for name in own["modulator"]])
    best = marked.drop_duplicates(["kind", "name", "drug"]).groupby(["kind", "name"]).head(ROWS_PER_COLUMN)
    z = z.loc[z.index.isin([*best["modulator"], *ranked[:LEADING_ROWS]]), pd.MultiIndex.from_frame(columns)]
    across = [column for kind in COLUMNS for column in _clustered(z.T[z.columns.isin([kind], level=0)])]
    z = z.loc[_clustered(z), across]
    return {
        "modulators": pd.Index(ranked).get_indexer(z.index).tolist(),
        "markers": found.places(*zip(*across, strict=True)).tolist(),
        "z": rows(z.round(1)),
        "called": (q.loc[z.index, across] < CALLED).astype(int).to_numpy().tolist(),
    }


def _cells(batch: Scan, kind: str, columns: pd.DataFrame) -> pd.DataFrame:
    table, key = batch.tables[TABLES[kind]], TABLES[kind].removesuffix("s")
    names = columns.loc[columns["kind"] == kind, "name"]
    table = table[table[key].isin(names)]
    cells = {"modulator": table["modulator"], "name": table[key], "z": table["level"], "q": table["q_level"]}
    return pd.DataFrame(cells).assign(kind=kind)


def _clustered(scores: pd.DataFrame) -> list:
    """The rows' names, with those whose scores point the same way together."""
    if len(scores) < 3:
        return list(scores.index)
    return list(scores.index[leaves_list(linkage(_directions(scores), "average", optimal_ordering=True))])


def _unlike(scores: pd.DataFrame) -> pd.DataFrame:
    """The first columns of each kind that repeat no earlier one, or one shared axis would fill the map."""
    directions, kinds = _directions(scores.T), scores.columns.get_level_values("kind")
    repeats = (np.abs(directions @ directions.T) > ALIKE) & (len(scores) >= JUDGED_FROM)
    kept: dict[str, list[int]] = {kind: [] for kind in COLUMNS}
    for at, kind in enumerate(kinds):
        if len(kept[kind]) < COLUMNS[kind] and not repeats[at, kept[kind]].any():
            kept[kind].append(at)
    return scores.columns[[at for own in kept.values() for at in own]].to_frame(index=False)


def _directions(scores: pd.DataFrame) -> np.ndarray:
    values = scores.to_numpy(float, na_value=0)
    return values / (np.linalg.norm(values, axis=1, keepdims=True) + 1e-12)
