"""The scan's tables of genes, sets and pairs, for one modulator."""

from typing import Any

import numpy as np
import pandas as pd

from varinet.config.model import CALLED
from varinet.model.scan.coexpression import end_correlations
from varinet.model.scan.direct import Direct
from varinet.model.scan.matrix import PairScores
from varinet.model.scan.scores import Scores, promising
from varinet.model.scan.significance import q_values
from varinet.scanning.gene_sets import FEWEST_GENES, ChosenSets
from varinet.scanning.scanner import Scanner
from varinet.store.scan import EdgeScores

BEST_PAIRS, MOST_PAIRS = 1000, 200_000  # the first for each kind
EVERY_PAIR_UP_TO = 20_000
BEST_SETS = 50  # whose coherence is always worked out exactly
CARRIERS = 10  # genes named for a called set


def _columns(
    scanner: Scanner, name: str, scores: Scores, weights: np.ndarray | None = None
) -> dict[str, Any]:
    return {
        name: scores.z,
        f"q_{name}": q_values(scores.p, weights),
        f"{name}_shape": scanner.shapes(scores.contrast, scores.sign, scores.z),
    }


def gene_table(scanner: Scanner, slopes: np.ndarray) -> pd.DataFrame:
    genes, contrasts = scanner.genes, scanner.contrasts
    level, (wiring, mixed) = Scores.of(genes.level, contrasts), scanner.wiring.scores(slopes)
    table = pd.DataFrame(
        {"gene": scanner.names}
        | _columns(scanner, "level", level)
        | _columns(scanner, "spread", Scores.of(genes.spread, contrasts))
    )
    table = table.join(
        pd.DataFrame(_columns(scanner, "wiring", wiring)).assign(mixed=mixed, edges=scanner.wiring.edges)
    )
    table = table.fillna({"wiring_shape": "", "mixed": False, "edges": 0})

    moved = np.intersect1d(np.flatnonzero(table["q_level"] < CALLED), genes.targets)
    regulators = scanner.pairs.adjusters[moved]
    own, explained = (
        part[level.contrast[moved], np.arange(len(moved))] for part in genes.own_level(moved, regulators)
    )
    parts = {"own": own * level.sign[moved] * np.sign(level.z[moved]), "explained": explained}
    given = pd.DataFrame(parts, moved).assign(
        explained_by=[scanner.listed(rows, labelled=True) for rows in regulators]
    )
    given["q_own"] = q_values(Scores.of(own[None], contrasts[:1]).p)
    table = table.join(given.astype({"explained_by": "str"})).fillna({"explained_by": ""})
    return table.sort_values("level", key=np.abs, ascending=False, kind="stable")


def set_tables(scanner: Scanner, chosen: ChosenSets) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The sets, and the members of those that are called."""
    genes, contrasts, row = scanner.genes, scanner.contrasts, scanner.names.get_indexer(chosen.genes)
    sets = chosen.rows(np.where(genes.usable[row], row, -1))
    sizes = np.array([len(own) for own in sets], int)
    table = chosen.table.assign(size=sizes)[sizes >= FEWEST_GENES].reset_index(drop=True)
    sets = [own for own in sets if len(own) >= FEWEST_GENES]
    # A user's fifty sets should not drown among thousands of GO terms.
    _, family, counts = np.unique(table["family"].to_numpy(str), return_inverse=True, return_counts=True)
    weights = len(table) / max(len(counts), 1) / counts[family]

    level = Scores.of(scanner.sets.level(sets), contrasts)
    samples = chosen.samples.get_indexer(scanner.data.samples)
    z = genes.of_rows(chosen.coherence.take(samples, axis=1))[:, sizes >= FEWEST_GENES]
    exact = promising(Scores.of(z, contrasts), weights, BEST_SETS)
    z[:, exact] = scanner.sets.coherence([sets[number] for number in exact])
    coherence = Scores.of(z, contrasts)
    for name, scores in (("level", level), ("coherence", coherence)):
        table = table.assign(**_columns(scanner, name, scores, weights))
        carriers = [""] * len(sets)
        for number in np.flatnonzero(table[f"q_{name}"] < CALLED).tolist():
            own, contrast = sets[number], scores.contrast[number]
            parts = genes.level[contrast][own] if name == "level" else scanner.sets.carried(own, contrast)
            carriers[number] = scanner.listed(own[_carrying(parts * scores.sign[number])], labelled=True)
        table[f"{name}_genes"] = carriers

    called = np.flatnonzero((table["q_level"] < CALLED) | (table["q_coherence"] < CALLED))
    rows = np.concatenate([np.empty(0, int), *(sets[number] for number in called)])
    names = table["set"].array.take(np.repeat(called, table["size"].to_numpy()[called]))
    best = np.lexsort(
        (-np.fmax(np.abs(level.z), np.abs(coherence.z)), np.fmin(table["q_level"], table["q_coherence"]))
    )
    return table.iloc[best], pd.DataFrame({"set": names, "gene": scanner.names[rows]})


def _carrying(parts: np.ndarray) -> np.ndarray:
    """The largest parts, as many as make up four fifths of all that point the same way."""
    order = (-parts).argsort(kind="stable")
    sums = np.fmax(parts[order], 0).cumsum()
    return order[: min(sums.searchsorted(0.8 * sums[-1]) + 1, CARRIERS)]


def pair_table(scanner: Scanner, together: PairScores, direct: Direct) -> pd.DataFrame:
    pairs, both = scanner.pairs, {"coexpression": together, "direct": direct.scores}
    listed = pairs.tested if pairs.tested <= EVERY_PAIR_UP_TO else BEST_PAIRS
    cuts = [min(scores.ranking.cut(CALLED), scores.ranking.of_best(int(listed))) for scores in both.values()]
    places = np.union1d(
        *(own.reaching(cut, pairs.once) for own, cut in zip(both.values(), cuts, strict=True))
    )
    together.share(places)
    places = np.where(np.isin(pairs.mirrored(places), direct.leading), pairs.mirrored(places), places)
    size = np.fmax(*(np.abs(scores.z.flat[places]) for scores in both.values()))
    is_called = np.logical_or(*(s.q(places) < CALLED for s in both.values()))
    # Direct changes first, then the other calls, so that the limit drops the least.
    order = np.lexsort((-size, ~is_called, ~np.isin(places, direct.leading)))
    places = places[order[:MOST_PAIRS]]

    regulators, targets = pairs.genes_at(places)
    table = {"regulator": scanner.names[regulators], "target": scanner.names[targets]}
    for name, scores in both.items():
        z = scores.z.flat[places]
        shapes = scanner.shapes(scores.contrast.flat[places], scores.sign.flat[places], z)
        table |= {name: z, f"q_{name}": scores.q(places), f"{name}_shape": shapes}
    is_direct, (low, high) = table["q_direct"] < CALLED, end_correlations(together, places).T
    texts = np.full((2, len(places)), "", object)
    for row in np.flatnonzero(is_direct):
        adjusters = pairs.others(regulators[row], targets[row])
        texts[:, row] = scanner.listed(direct.groups[places[row]], labelled=True), scanner.listed(adjusters)
    correlation = pairs.correlation[targets, regulators]
    return pd.DataFrame(table).assign(
        correlation=correlation,
        low=low,
        high=high,
        group=texts[0],
        adjusted_for=texts[1],
        in_prior=pairs.favour.holds(places),
    )


def edge_scores(scanner: Scanner, direct: Direct) -> EdgeScores:
    scores = direct.scores
    called = np.union1d(direct.leading, scanner.pairs.mirrored(direct.leading))
    return EdgeScores(
        scores.z,
        scores.ranking,
        np.array([contrast.phi for contrast in scanner.contrasts]),
        called,
        np.isin(called, direct.leading),
        scores.contrast.flat[called],
        direct.slopes(called),
        np.array([scanner.listed(direct.groups.get(place, [])) for place in called], str),
        scores.favour,
    )
