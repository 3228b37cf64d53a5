"""`replicate`, and what it returns."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import ndtr

from varinet.analysis.replication.edges import retest_edges
from varinet.analysis.replication.second import Matching, comparable
from varinet.analysis.replication.verdicts import VERDICTS, verdicts
from varinet.config.model import CALLED
from varinet.errors import InputError
from varinet.inputs.align import Units, cohort_of
from varinet.inputs.dataset import Dataset
from varinet.inputs.names import find
from varinet.inputs.notes import examples
from varinet.profiler import NetworkProfiler
from varinet.scanning.retest import retest
from varinet.scanning.run import why_withheld
from varinet.scanning.scanner import Scanner
from varinet.store.scan import KINDS, Scan

_OF_SEVERAL_GENES = ("wiring", "direct", "set_level", "coherence")
_EDGE_COLUMNS = [
    *("regulator", "target", "edge", "change", "pooled", "second", "p_edge", "q_edge"),
    *("low", "high", "q_varies", "change_ratio", "p_change", "q_change", "missing_regulators"),
]


@dataclass(frozen=True)
class Replication:
    """One modulator's findings, tested in a second cohort. docs/replication.md explains the tables."""

    first: Dataset
    second: Dataset
    """With the first cohort's names for genes and classes. Its `notes` say what was left out."""
    scan: Scan
    model: NetworkProfiler | None = None

    @cached_property
    def withheld(self) -> str:
        """Why the second cohort can test no change, or ""."""
        return "" if self.second.modulator.kind == "none" else why_withheld(Scanner(self.second))

    def findings(self) -> pd.DataFrame:
        """Every finding of the first cohort, with its score and its verdict in the second."""
        return self._findings.copy()

    def summary(self) -> pd.DataFrame:
        """For each kind of finding: how many there are, their verdicts, and the share of the same sign."""
        rows = []
        for kind in KINDS:
            own = self._findings[self._findings["kind"] == kind]
            counts = own["verdict"].value_counts().reindex(VERDICTS, fill_value=0)
            same = (own["second"].dropna() > 0).mean()
            rows.append({"kind": kind, "findings": len(own), **counts, "same_sign": same})
        return pd.DataFrame(rows)

    def edges(self) -> pd.DataFrame:
        """Every edge of the model: whether it holds, and the verdict on its pair's direct change."""
        if self.model is None:
            raise InputError("A scan has no edges. Pass `replicate` a fitted NetworkProfiler.")
        edges = retest_edges(self.model, self.second)
        direct = self._findings[self._findings["kind"] == "direct"]
        either_way = pd.concat([direct, direct.rename(columns={"name": "partner", "partner": "name"})])
        pairs = pd.MultiIndex.from_frame(edges[["regulator", "target"]])
        found = either_way.set_index(["name", "partner"]).reindex(pairs).set_axis(edges.index)
        found = found.where(edges["q_varies"] < CALLED)
        edges["p_change"], edges["q_change"] = found["p_second"], found["q_second"]
        untested = np.where(edges["edge"] == "not measured", "not measured", "not tested")
        change = found["verdict"].where(found["verdict"].notna(), untested)
        edges["change"] = change.where(edges["q_varies"] < CALLED, "")
        edges = edges[_EDGE_COLUMNS].sort_values(["p_change", "p_edge"], kind="stable", ignore_index=True)
        return self._with_symbols(edges, {"regulator": "regulator_symbol", "target": "target_symbol"})

    @cached_property
    def _findings(self) -> pd.DataFrame:
        table = self.scan.findings().assign(measured=True, second=np.nan)
        if len(table) and not self.withheld:
            table = retest(self.scan, self.second)
            lost = self._lost_with_the_genes(table)
            table.loc[lost, "measured"], table.loc[lost, "second"] = False, np.nan
        table["p_second"] = ndtr(-table["second"].astype(float))
        table["q_second"], table["verdict"] = np.nan, ""
        for _, own in table.groupby("kind"):
            q, verdict = verdicts(own["p_second"], own["measured"].astype(bool))
            table.loc[own.index, "q_second"], table.loc[own.index, "verdict"] = q, verdict
        table = table.drop(columns="measured")
        return self._with_symbols(table, {"name": "symbol", "partner": "target_symbol"})

    def _lost_with_the_genes(self, table: pd.DataFrame) -> pd.Series:
        """Findings of several genes that the first cohort itself no longer shows on the shared ones."""
        several = table["kind"].isin(_OF_SEVERAL_GENES)
        genes = self.second.expression.columns
        if len(genes) == self.first.expression.shape[1] or not several.any():
            return pd.Series(False, table.index)
        shared = replace(
            self.first,
            expression=self.first.expression[genes],
            regulators=self.second.regulators,
            targets=self.second.targets,
        )
        return several & ~(ndtr(-retest(self.scan, shared)["second"]) < CALLED)

    def _with_symbols(self, table: pd.DataFrame, beside: dict[str, str]) -> pd.DataFrame:
        for ids, symbols in beside.items() if self.first.gene_labels else ():
            named = table[ids].map(self.first.gene_labels).fillna(table[ids])
            table.insert(table.columns.get_loc(ids) + 1, symbols, named)
        return table


def replicate(
    first: NetworkProfiler | Scan,
    expression: pd.DataFrame,
    modulator: Any = None,
    covariates: pd.Series | pd.DataFrame | None = None,
    units: Units = None,
    classes: Mapping[Any, Any] | None = None,
    *,
    name: str | None = None,
    ids_reused: bool = False,
    keep_seen: bool = False,
    cleaning: dict[str, Any] | None = None,
) -> Replication:
    """Test what a fitted model or a scan found in a second cohort, which is given as to `fit`.

    `classes` maps the second cohort's classes to the first's, where their names differ. `name` picks one of a
    scan's several modulators; by default it is that of `modulator`. Samples that were in the first cohort
    are left out, unless `keep_seen`; `ids_reused` says that equal IDs stand for different samples.
    """
    if isinstance(first, Scan):
        data, scan = _one_modulator(first, name or getattr(modulator, "name", None))
    elif isinstance(first, NetworkProfiler):
        data, scan = first.data_, first.scan_
    else:
        raise InputError("replicate: give a fitted NetworkProfiler, or what `scan` returned, first.")
    genes = list(data.expression.columns)
    cohort = cohort_of(expression, modulator, False, genes, genes, covariates, units, cleaning)
    second = comparable(data, cohort, Matching(classes or {}, {}, ids_reused, keep_seen))
    return Replication(data, second, scan, None if isinstance(first, Scan) else first)


def _one_modulator(scan: Scan, name: Any) -> tuple[Dataset, Scan]:
    cohort = scan.cohort
    if cohort is None:
        raise InputError("This scan was read without its cohort. Pass the model that `load` returns.")
    names = list(cohort.modulators)
    found = names[0] if len(names) == 1 else find(name, names)
    if found is None:
        raise InputError(f"The scan has the modulators {examples(names)}. Choose one with `name=`.")
    own = {key: table[table["modulator"] == found] for key, table in scan.tables.items()}
    return cohort.dataset(found), Scan({key: table.reset_index(drop=True) for key, table in own.items()})
