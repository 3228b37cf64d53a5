"""A scan's result, in memory and on disk."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from varinet.config.model import CALLED
from varinet.inputs.cohort import Cohort
from varinet.model.scan.significance import Favour, Ranking, q_values
from varinet.store.files import Manifest, write_frame, write_manifest
from varinet.text import atomic

MANIFEST = "scan.json"
EDGE_SCORES = "edge_scores.npz"


class Kind(NamedTuple):
    table: str
    score: str
    """The column of its z. Its q-value is `q_<score>`, and the words for its direction `<score>_shape`."""


KINDS = {
    "level": Kind("genes", "level"),
    "spread": Kind("genes", "spread"),
    "wiring": Kind("genes", "wiring"),
    "coexpression": Kind("pairs", "coexpression"),
    "direct": Kind("pairs", "direct"),
    "set_level": Kind("sets", "level"),
    "coherence": Kind("sets", "coherence"),
}
_NUMBER, _TEXT = "float64", "str"


def _scored(*scores: str) -> dict[str, str]:
    return {name: _NUMBER for score in scores for name in (score, f"q_{score}")}


def _text(*names: str) -> dict[str, str]:
    return dict.fromkeys(names, _TEXT)


COLUMNS = {
    "modulators": {
        **{"samples": "int64", "q_network": _NUMBER, **dict.fromkeys(KINDS, "int64")},
        **{"units": "int64", "pairs_tested": "int64"},
        **dict.fromkeys(["smallest_change", "smallest_change_noise"], _NUMBER),
        **_text("withheld", "units_found"),
    },
    "genes": {
        **_text("gene"),
        **_scored("level", "spread", "wiring", "own"),
        **{"explained": _NUMBER, "edges": "int64", "mixed": "bool"},
        **_text("explained_by", "level_shape", "spread_shape", "wiring_shape"),
    },
    "sets": {
        **{"set": _TEXT, "size": "int64", **_scored("level", "coherence")},
        **_text(
            "name", "source", "level_shape", "coherence_shape", "level_genes", "coherence_genes", "alike"
        ),
    },
    "pairs": {
        **_text("regulator", "target"),
        **_scored("coexpression", "direct"),
        **dict.fromkeys(["correlation", "low", "high"], _NUMBER),
        **_text("coexpression_shape", "direct_shape", "group", "adjusted_for"),
        "in_prior": "bool",
    },
    "members": _text("set", "gene"),
    "confounders": {"column": _TEXT, "share": _NUMBER, "findings": "int64", "surviving": "int64"},
}
_SYMBOLS = {"gene": "symbol", "regulator": "regulator_symbol", "target": "target_symbol"}


@dataclass(frozen=True)
class Scan:
    """What changes with each modulator. Scores are signed z values; docs/scan.md explains every column."""

    tables: dict[str, pd.DataFrame]
    cohort: Cohort | None = field(default=None, compare=False, repr=False)
    """What `scan` was given, which `replicate` needs. It is not stored."""

    @classmethod
    def of(cls, modulator: str, tables: dict[str, pd.DataFrame], labels: dict[str, str]) -> "Scan":
        """One modulator's scan. A table that is not given is empty."""
        whole = {}
        for name, types in COLUMNS.items():
            given = tables.get(name, dict.fromkeys(types, ()))
            count = len(given[next(iter(types))])
            columns = {"modulator": pd.array([modulator], _TEXT).take(np.zeros(count, int))}
            for column, kind in types.items():
                columns[column] = (pd.array if kind == _TEXT else np.asarray)(given[column], kind)
                if labels and column in _SYMBOLS:
                    codes, genes = columns[column].factorize()
                    symbols = pd.array([labels.get(gene, gene) for gene in genes.tolist()], _TEXT)
                    columns[_SYMBOLS[column]] = symbols.take(codes)
            whole[name] = pd.DataFrame(columns, copy=False)
        return cls(whole)

    @classmethod
    def join(cls, parts: Sequence["Scan"]) -> "Scan":
        """Several modulators, each with the q-values of its own scan."""
        return cls(
            {name: pd.concat([part.tables[name] for part in parts], ignore_index=True) for name in COLUMNS}
        )

    def best(self) -> pd.DataFrame:
        """Modulators x kinds, and `network`: the least q-value, which is Simes' p-value of any finding."""
        modulators = self.tables["modulators"].set_index("modulator")
        least = {
            kind: self.tables[name].groupby("modulator")[f"q_{score}"].min()
            for kind, (name, score) in KINDS.items()
        }
        return pd.DataFrame(least | {"network": modulators["q_network"]}).reindex(modulators.index)

    def across(self, best: pd.DataFrame | None = None) -> "Scan":
        """With false discoveries controlled across the modulators too, after Benjamini and Bogomolov.

        For each kind, the modulators that show any finding are chosen at the same rate. If R of M are, the
        q-values within each are multiplied by M / R. For one batch of a screen, give the `best` of all.
        """
        best = self.best() if best is None else best
        if len(best) < 2:
            return self
        tables = {name: table.copy() for name, table in self.tables.items()}
        modulators, adjusted = tables["modulators"], best.apply(lambda own: q_values(own.to_numpy(float)))
        for kind, (name, score) in KINDS.items():
            table, column, chosen = tables[name], f"q_{score}", adjusted[kind].dropna()
            within = table[column] * len(chosen) / max((chosen < CALLED).sum(), 1)
            table[column] = np.maximum(within.clip(upper=1), table["modulator"].map(chosen).astype(float))
            calls = table.loc[table[column] < CALLED, "modulator"].value_counts()
            changed = modulators["modulator"].map(calls).fillna(0).astype(int)
            listed = modulators["modulator"].map(
                (self.tables[name][column] < CALLED).groupby(table["modulator"]).sum()
            )
            # Where every listed call stands, so may those beyond the table's limit.
            modulators[kind] = modulators[kind].where(changed == listed, changed)
        modulators["q_network"] = modulators["modulator"].map(adjusted["network"]).astype(float)
        return Scan(tables)

    def modulators(self) -> pd.DataFrame:
        """A row for each modulator, with its count of each kind of finding."""
        return self.tables["modulators"].copy()

    def genes(self) -> pd.DataFrame:
        """Level, spread and wiring; each modulator's genes by falling size of `level`."""
        return self.tables["genes"].copy()

    def sets(self) -> pd.DataFrame:
        """Level and coherence; each modulator's best sets first."""
        return self.tables["sets"].copy()

    def pairs(self) -> pd.DataFrame:
        """Co-expression and direct change, for the called and the best pairs. Two genes have one row."""
        return self.tables["pairs"].copy()

    def confounders(self) -> pd.DataFrame:
        """Other columns of the sample tables that explain much of a modulator, and what survives each."""
        return self.tables["confounders"].copy()

    def findings(self) -> pd.DataFrame:
        """Every call: `name` is a gene, a regulator or a set, and `partner` a pair's target."""
        parts = []
        for kind, (name, score) in KINDS.items():
            table = self.tables[name]
            table = table[table[f"q_{score}"] < CALLED]
            first = {"genes": "gene", "pairs": "regulator", "sets": "set"}[name]
            columns = {
                "modulator": table["modulator"],
                "kind": kind,
                "name": table[first],
                "partner": table.get("target", ""),
                "shape": table[f"{score}_shape"],
                "z": table[score],
                "q": table[f"q_{score}"],
            }
            parts.append(pd.DataFrame(columns).sort_values("z", key=np.abs, ascending=False, kind="stable"))
        return pd.concat(parts, ignore_index=True).astype(_text("kind", "partner"))

    def verdict(self) -> dict[str, Any]:
        """What the scan of one modulator adds to its verdict."""
        (row,) = self.tables["modulators"].astype(object).to_dict("records")
        known = {key: None if pd.isna(value) or value == "" else value for key, value in row.items()}
        kept = ("smallest_change", "smallest_change_noise", "withheld", "units_found")
        return {key: known[key] for key in kept} | {
            "pairs_tested": known["pairs_tested"] or None,
            "pairs_varying": known["direct"] if known["pairs_tested"] else None,
            "units": row["units"] if row["units"] < row["samples"] else None,
            "confounders": self.confounders().drop(columns="modulator").to_dict("records"),
        }


@dataclass(frozen=True)
class EdgeScores:
    """What the networks take from a scan: the direct change of every pair."""

    z: np.ndarray
    """Targets x regulators; NaN where a pair was not tested."""
    ranking: Ranking
    phi: np.ndarray
    """Contrasts x samples."""
    called: np.ndarray
    """Flat places in `z`, in both directions where both were tested."""
    leading: np.ndarray
    """For each of `called`: whether it is its pair's better direction."""
    contrast: np.ndarray
    slope: np.ndarray
    """For each of `called`: the contrast that stands out, and the edge's slope along it."""
    group: np.ndarray
    """For each of `called`: the regulators that cannot be told apart from its own, as text."""
    favour: Favour = field(default_factory=Favour)

    def q(self, places: np.ndarray) -> np.ndarray:
        return self.ranking.q(self.favour.weighted(self.z, places))


class Scanned(NamedTuple):
    scan: Scan
    edges: EdgeScores | None
    """None if no pair was tested."""


def write_scan(scan: Scan, folder: Path, edges: EdgeScores | None = None) -> None:
    files = [f"scan_{name}.parquet" for name in COLUMNS]
    for file, table in zip(files, scan.tables.values(), strict=True):
        write_frame(table, folder / file)
    if edges:
        arrays: dict[str, Any] = dict(vars(edges))
        ranking, favour = arrays.pop("ranking"), arrays.pop("favour")
        arrays |= {"counts": ranking.counts, "extra": ranking.extra, **vars(favour)}
        with atomic(folder / EDGE_SCORES) as partial:
            np.savez(partial, **arrays)
    write_manifest(folder / MANIFEST, files + [EDGE_SCORES] * bool(edges), {})


def read_scan(folder: Path) -> Scan:
    manifest = Manifest(folder / MANIFEST)
    return Scan({name: manifest.frame(f"scan_{name}.parquet") for name in COLUMNS})


def read_scanned(folder: Path) -> Scanned:
    manifest = Manifest(folder / MANIFEST)
    if EDGE_SCORES not in manifest.content["files"]:
        return Scanned(read_scan(folder), None)
    with np.load(manifest.check(EDGE_SCORES)) as stored:
        arrays = dict(stored)
    ranking = Ranking(arrays.pop("counts"), extra=float(arrays.pop("extra")))
    favour = Favour(arrays.pop("places"), float(arrays.pop("weight")))
    return Scanned(read_scan(folder), EdgeScores(ranking=ranking, favour=favour, **arrays))
