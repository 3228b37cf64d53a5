"""Comparing a screen's modulators: their ranks, their leading findings and their nearest neighbours."""

from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd
from scipy.sparse.linalg import svds

from varinet.config.model import CALLED
from varinet.store.scan import KINDS, Scan

NEIGHBOURS = 5
LISTED = 100  # findings of each modulator and kind in findings.tsv, which should open in a spreadsheet
SHARED_AXES, SHARED_FROM = (
    3,
    100,
)  # taken out before neighbours are sought, among so many modulators and genes
CHUNK = 256  # modulators compared with all others at once


def summary(scan: Scan) -> pd.DataFrame:
    """The modulators, with their `evidence`: the sum of −log10 q of the best finding of each kind.

    A count of findings would favour what moves half of all genes a little, as general drug sensitivity does.
    """
    modulators, best = scan.modulators(), scan.best().to_numpy(float)
    modulators.insert(1, "evidence", np.log10(1 / np.where(best < CALLED, best, 1)).sum(axis=1).round(2))
    modulators.insert(2, "findings", modulators[list(KINDS)].sum(axis=1))
    return modulators


def ranked(modulators: pd.DataFrame) -> pd.DataFrame:
    """The tested modulators of a `summary`, best first."""
    tested = modulators[modulators["withheld"] == ""].drop(columns="withheld")
    order = ["evidence", "q_network", "modulator"]
    tested = tested.sort_values(order, ascending=[False, True, True], ignore_index=True)
    tested.insert(0, "rank", tested.index + 1)
    return tested


def skipped(modulators: pd.DataFrame) -> pd.DataFrame:
    table = modulators.loc[modulators["withheld"] != "", ["modulator", "withheld"]]
    return table.rename(columns={"withheld": "reason"}).sort_values("modulator", ignore_index=True)


def hits(ranks: pd.DataFrame, drugs: Mapping[str, str], count: int) -> list[str]:
    """The best modulators that show any change, with one screen of each drug."""
    names = ranks.loc[ranks["evidence"] > 0, "modulator"]
    return names[~names.map(lambda name: drugs.get(name) or name).duplicated()].head(count).tolist()


def labelled_findings(scan: Scan) -> pd.DataFrame:
    """The findings, with a `label`: the symbols of the gene or pair, or the set's name."""
    findings, genes, sets = scan.findings(), scan.tables["genes"], scan.tables["sets"]
    symbols = _names(genes, "gene", "symbol") if "symbol" in genes else {}

    def shown(names: pd.Series, known: dict[str, str]) -> pd.Series:
        codes, distinct = pd.factorize(names)
        labels = pd.array([known.get(name) or name for name in distinct.tolist()], "str")
        return pd.Series(labels.take(codes), names.index)

    is_set = findings["kind"].isin([kind for kind, (table, _) in KINDS.items() if table == "sets"])
    label = shown(findings["name"], symbols).mask(
        is_set, shown(findings["name"], _names(sets, "set", "name"))
    )
    partner = (" and " + shown(findings["partner"], symbols)).where(findings["partner"] != "", "")
    findings.insert(4, "label", label + partner)
    # Edges that change in opposite directions have no direction together.
    mixed = pd.MultiIndex.from_frame(genes.loc[genes["mixed"], ["modulator", "gene"]])
    is_mixed = pd.MultiIndex.from_frame(findings[["modulator", "name"]]).isin(mixed)
    findings.loc[is_mixed & (findings["kind"] == "wiring"), "shape"] = "mixed"
    return findings


def _names(table: pd.DataFrame, key: str, name: str) -> dict[str, str]:
    return table.drop_duplicates(key).set_index(key)[name].to_dict()


def leading(findings: pd.DataFrame, by: list[str], most: int) -> pd.DataFrame:
    """The strongest rows of each group, strongest first."""
    findings = findings.sort_values("z", key=np.abs, ascending=False, kind="stable")
    return findings.groupby(by, sort=False).head(most)


def in_order(table: pd.DataFrame, ranks: pd.DataFrame) -> pd.DataFrame:
    """By the modulators' ranks, and otherwise as it is."""
    rank = ranks.set_index("modulator")["rank"]
    return table.sort_values("modulator", key=lambda names: names.map(rank), kind="stable")


def levels(scan: Scan) -> pd.DataFrame:
    """Modulators x genes: the scores of level, NaN where there was no test."""
    return scan.tables["genes"].pivot(index="modulator", columns="gene", values="level").astype(np.float32)


def neighbours(parts: Iterable[pd.DataFrame]) -> pd.DataFrame:
    """For each modulator, those whose `levels` correlate best with its own.

    In a large screen the leading axes are what most modulators share, such as an assay's general sensitivity.
    """
    scores = pd.concat(parts).sort_index().sort_index(axis=1)
    names, values = scores.index.to_numpy(), scores.to_numpy(np.float32, na_value=0, copy=True)
    count = min(NEIGHBOURS, len(names) - 1)
    if count < 1:
        return pd.DataFrame(columns=["modulator", "neighbour", "similarity"])
    values -= values.mean(axis=1, keepdims=True)
    if min(values.shape) >= SHARED_FROM:
        axes = svds(values, SHARED_AXES, v0=np.linspace(1, 2, min(values.shape)))[2]
        values -= values @ axes.T @ axes
    values /= np.linalg.norm(values, axis=1, keepdims=True) + 1e-12
    nearest, similarity = [], []
    for start in range(0, len(names), CHUNK):
        alike = values[start : start + CHUNK] @ values.T
        np.fill_diagonal(alike[:, start:], -np.inf)
        nearest.append(np.argsort(-alike, axis=1, kind="stable")[:, :count])
        similarity.append(np.take_along_axis(alike, nearest[-1], axis=1))
    return pd.DataFrame(
        {
            "modulator": names.repeat(count),
            "neighbour": names[np.concatenate(nearest).ravel()],
            "similarity": np.concatenate(similarity).ravel().astype(float).round(4),
        }
    )
