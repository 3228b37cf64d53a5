"""A scan's findings, tested again in other data: a second cohort, or the same with one more covariate."""

import numpy as np
import pandas as pd
from scipy.special import ndtri

from varinet.inputs.dataset import Dataset
from varinet.model.scan.coexpression import exact_z
from varinet.model.scan.direct import ROWS, beyond_curves
from varinet.model.scan.genes import blocks
from varinet.model.scan.guards import Edges, weaker, z_scores
from varinet.model.scan.pairs import ADJUSTED
from varinet.model.scan.significance import p_of
from varinet.model.scan.wiring import FEWEST_EDGES
from varinet.scanning.gene_sets import FEWEST_GENES
from varinet.scanning.scanner import LIST, Scanner
from varinet.store.scan import Scan

LENIENCE = 1.5  # the first scan has ruled curves out, so here their tests may lose a third of the score


def retest(scan: Scan, data: Dataset, most: int | None = None) -> pd.DataFrame:
    """One modulator's `findings`, with their score in `data`, which has the same names for genes and classes.

    `second` is positive where the change runs as first found, and NaN where it cannot be tested. `measured`
    says whether `data` has the genes. The first scan alone chooses each contrast, set and adjuster.
    Given `most`, only so many of each kind are tested, at even steps of their rank.
    """
    findings, scanner = scan.findings(), Scanner(data)
    if most:
        kinds = findings.groupby("kind")
        findings = findings[kinds.cumcount() % -(-kinds["z"].transform("size") // most) == 0]
    findings = findings.assign(measured=True, second=np.nan)
    for kind, own in findings.groupby("kind", sort=False):
        rows, z = _TESTS[str(kind)](scanner, scan, own)
        findings.loc[own.index, "measured"] = rows
        if len(z):
            contrast, sign = _directions(scanner, own.loc[rows, "shape"])
            if kind == "wiring":  # edges that move both ways have no direction to hold
                sign = np.where(_mixed(scan, own[rows]), np.abs(sign), sign)
            findings.loc[own.index[rows], "second"] = z[contrast, np.arange(rows.sum())] * sign
    return findings


def _directions(scanner: Scanner, shapes: pd.Series) -> tuple[np.ndarray, np.ndarray]:
    known: dict[str, tuple[int, float]] = {}
    for number, (down, up) in enumerate(scanner.words):
        if down.startswith("higher in "):  # of more classes, only two may be left here
            known |= {
                up.replace("higher", "lower", 1): (number, -1),
                down.replace("higher", "lower", 1): (number, 1),
            }
        known |= {down: (number, -1), up: (number, 1)}
    contrast, sign = np.array([known.get(shape, (0, np.nan)) for shape in shapes], float).reshape(-1, 2).T
    return contrast.astype(int), sign


def _rows(scanner: Scanner, names: pd.Series | list[str]) -> np.ndarray:
    """−1 for a gene that is absent or constant."""
    rows = scanner.names.get_indexer(names)
    return np.where(scanner.genes.usable[rows], rows, -1)


def _level(scanner: Scanner, scan: Scan, own: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    rows = _rows(scanner, own["name"])
    return rows >= 0, scanner.genes.level[:, rows[rows >= 0]]


def _spread(scanner: Scanner, scan: Scan, own: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    rows = _rows(scanner, own["name"])
    return rows >= 0, scanner.genes.spread[:, rows[rows >= 0]]


def _mixed(scan: Scan, own: pd.DataFrame) -> np.ndarray:
    return scan.tables["genes"].set_index("gene")["mixed"][own["name"]].to_numpy()


def _wiring(scanner: Scanner, scan: Scan, own: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    rows, mixed = _rows(scanner, own["name"]), _mixed(scan, own)
    measured = (rows >= 0) & (rows < scanner.genes.regulators)
    z = np.full((len(scanner.contrasts), measured.sum()), np.nan)
    for number, (j, both_ways) in enumerate(zip(rows[measured], mixed[measured], strict=True)):
        if len(z) and scanner.wiring.edges[j] >= FEWEST_EDGES:
            *_, (together, squares) = scanner.wiring.tests(j, curves_only=True)
            z[:, number] = _one_sided(squares) if both_ways else together
    return measured, z


def _one_sided(size: np.ndarray) -> np.ndarray:
    """The score whose upper tail is the two-sided p-value of `size`."""
    return -ndtri(np.minimum(p_of(size), 0.5))


def _coexpression(scanner: Scanner, scan: Scan, own: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    j, k = _rows(scanner, own["name"]), _rows(scanner, own["partner"])
    measured = (j >= 0) & (k >= 0)
    return measured, exact_z(scanner.genes, j[measured], k[measured])


def _direct(scanner: Scanner, scan: Scan, own: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    j, k = _rows(scanner, own["name"]), _rows(scanner, own["partner"])
    measured = (j >= 0) & (k >= 0)
    j, k, pairs = j[measured], k[measured], pd.MultiIndex.from_frame(own.loc[measured, ["name", "partner"]])
    listed = scan.tables["pairs"].set_index(["regulator", "target"])["adjusted_for"].reindex(pairs)
    names = [name for text in listed for name in (text.split(LIST) + [""] * ADJUSTED)[:ADJUSTED]]
    adjusters = _rows(scanner, names).reshape(-1, ADJUSTED)
    z = np.empty((len(scanner.contrasts), len(j)))
    for block in blocks(len(j) * bool(len(z)), ROWS * scanner.genes.n):
        edges = Edges(scanner.genes, j[block], k[block], adjusters[block])
        plain = z_scores(edges.plain())
        left = weaker(plain, LENIENCE * beyond_curves(edges, plain))
        z[:, block] = left + 1e-6 * np.sign(plain)  # an explained change keeps its sign
    return measured, z


def _members(scanner: Scanner, scan: Scan, own: pd.DataFrame) -> tuple[np.ndarray, list[np.ndarray]]:
    members = scan.tables["members"]
    rows, places = _rows(scanner, members["gene"]), members.groupby("set").indices
    sets = [(found := rows[places[name]])[found >= 0] for name in own["name"]]
    return np.array([len(found) >= FEWEST_GENES for found in sets]), [
        s for s in sets if len(s) >= FEWEST_GENES
    ]


def _set_level(scanner: Scanner, scan: Scan, own: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    measured, sets = _members(scanner, scan, own)
    return measured, scanner.sets.level(sets)


def _coherence(scanner: Scanner, scan: Scan, own: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    measured, sets = _members(scanner, scan, own)
    return measured, scanner.sets.coherence(sets)


_TESTS = {
    "level": _level,
    "spread": _spread,
    "wiring": _wiring,
    "coexpression": _coexpression,
    "direct": _direct,
    "set_level": _set_level,
    "coherence": _coherence,
}
