"""The scan's findings as a reader meets them: by kind, best first, and each in a sentence."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd

from varinet.analysis.ends import Ends
from varinet.analysis.labels import Labels
from varinet.config.enrichment import ONTOLOGIES
from varinet.config.model import CALLED
from varinet.store.scan import KINDS

if TYPE_CHECKING:
    from varinet.profiler import NetworkProfiler


class Words(NamedTuple):
    """What the pages and figures call a kind of finding."""

    title: str
    short: str
    question: str
    more: str
    """What a positive score says."""


WORDS = {
    "level": Words("Levels of genes", "Level", "A gene is higher or lower.", "higher"),
    "set_level": Words(
        "Levels of gene sets", "Set level", "The mean of a set's genes is higher or lower.", "higher"
    ),
    "wiring": Words(
        "Regulators that rewire", "Wiring", "A regulator's edges change together.", "edges stronger"
    ),
    "direct": Words(
        "Direct links",
        "Direct",
        "One edge changes, given the target's other regulators.",
        "edge more positive",
    ),
    "coexpression": Words(
        "Co-expression of pairs",
        "Co-expression",
        "Two genes' correlation changes, for whatever reason.",
        "correlation more positive",
    ),
    "coherence": Words(
        "Coherence of gene sets", "Coherence", "A set's genes move together more, or less.", "more coherent"
    ),
    "spread": Words("Spread of genes", "Spread", "A gene varies more, or less.", "more variable"),
}
"""The kinds, in the order in which they are shown."""
PROGRAMME = "programme"
CARRIERS = 5
MOSTLY = 0.5
"""The share of a gene's change in level that its regulators must explain."""


@dataclass(frozen=True)
class Finding:
    name: str
    """A gene, a pair or a set."""
    sentence: str
    detail: str
    z: float
    q: float
    genes: tuple[str, ...] = ()
    """The gene, or the two of a pair."""
    set: str = ""

    @property
    def lead(self) -> dict[str, Any]:
        """Where the report's network view shows it."""
        if self.set:
            return {"set": self.set}
        return {"edge": list(self.genes)} if len(self.genes) == 2 else {"gene": self.genes[0]}


def signed(number: float, digits: int = 2) -> str:
    return f"{round(number, digits) + 0.0:.{digits}f}".replace("-", "−")


def q_words(q: float) -> str:
    return ("q < 0.001" if q < 0.001 else f"q = {q:.2g}").replace(" ", "\N{NO-BREAK SPACE}")


class Findings:
    """Those of one fitted model."""

    def __init__(self, model: NetworkProfiler) -> None:
        self.model, self.ends, self.labels = model, Ends.of(model), Labels.of(model)
        self.tables = model.scan_.tables
        self.summary: dict[str, Any] = self.tables["modulators"].iloc[0].to_dict()
        self.counts = {kind: int(self.summary[kind]) for kind in WORDS}
        self._called: dict[str, pd.DataFrame] = {}

    @property
    def tested(self) -> bool:
        return not self.tables["genes"].empty

    def called(self, kind: str) -> pd.DataFrame:
        """The rows of the kind's table that pass, best first."""
        if kind not in self._called:
            self._called[kind] = self._passing(kind)
        return self._called[kind]

    def _passing(self, kind: str) -> pd.DataFrame:
        name, score = KINDS[kind]
        table = self.tables[name]
        table = table[table[f"q_{score}"] < CALLED]
        # The middle of a risk score mixes late events with early censoring, so a bend there says less.
        unclear = table[f"{score}_shape"].isin(["peaks", "dips"]) & (self.model.modulator_.kind == "survival")
        return table.iloc[np.lexsort((-table[score].abs(), table[f"q_{score}"], unclear))]

    def leading(self, kind: str, most: int, distinct: bool = True) -> list[Finding]:
        """With `distinct`, a set is passed over if the genes that carry it carry an earlier one."""
        table, score = self.called(kind), KINDS[kind].score
        if table.empty:
            return []
        if distinct and KINDS[kind].table == "sets":
            table = _carried_by_different_genes(table, score, most)
        table = table.head(most)
        if kind == "direct":
            ends = self.model.edges(q=CALLED)[["regulator", "target", "low", "high"]]
            table = table.merge(ends, "left", ["regulator", "target"], suffixes=("_r", ""))
        words: Callable[[Any, str, bool], tuple[str, str]] = getattr(self, f"_{kind}")
        found, columns = [], table.columns.tolist()
        for cells in table.to_numpy(object).tolist():
            row = dict(zip(columns, cells, strict=True))
            genes = tuple(self.labels.gene(row[key]) for key in ("gene", "regulator", "target") if key in row)
            row["name"] = (" → " if kind == "direct" else " and ").join(genes) or row["name"] or row["set"]
            sentence, detail = words(row, *self.ends.read(row[f"{score}_shape"]))
            z, q = row[score], row[f"q_{score}"]
            found.append(Finding(row["name"], sentence, detail, z, q, genes, row.get("set", "")))
        return found

    @staticmethod
    def _have(who: str) -> str:
        """To open a sentence. A user's own name, such as "mTOR-high", keeps its case."""
        first = who.split()[0]
        return f"{who[0].upper() + who[1:] if first.isalpha() and first.islower() else who} have"

    def _level(self, row: Any, who: str, more: bool) -> tuple[str, str]:
        detail = ""
        if row["explained"] >= MOSTLY and row["explained_by"]:
            detail = f"mostly follows {self.labels.listed(row['explained_by'])}"
        elif row["q_own"] < CALLED and row["own"] * row["level"] > 0:
            detail = "moves on its own"
        return f"{self._have(who)} {'more' if more else 'less'} {row['name']}", detail

    def _spread(self, row: Any, who: str, more: bool) -> tuple[str, str]:
        return f"{row['name']} varies {'more' if more else 'less'} among {who}", ""

    def _wiring(self, row: Any, who: str, more: bool) -> tuple[str, str]:
        detail = f"{row['edges']} edges tested together"
        if row["mixed"]:
            return f"The edges of {row['name']} change, some growing and some fading", detail
        return f"The edges of {row['name']} are {'stronger' if more else 'weaker'} in {who}", detail

    def _coexpression(self, row: Any, who: str, more: bool) -> tuple[str, str]:
        """`low` and `high` are those of the contrast that stands out, such as one class and the rest."""
        how = {
            None: f"more {'positively' if more else 'negatively'}",
            True: "more strongly",
            False: "less strongly",
        }
        sentence = f"{row['name']} correlate {how[_grows(row, more)]} in {who}"
        if self._runs_end_to_end(row["coexpression_shape"]):
            return sentence, self._at_the_ends(row, "r =")
        there, elsewhere = sorted([row["low"], row["high"]], reverse=more)
        return sentence, f"r = {signed(there)} there, {signed(elsewhere)} elsewhere"

    def _direct(self, row: Any, who: str, more: bool) -> tuple[str, str]:
        if self._runs_end_to_end(row["direct_shape"]) and _flips(row):
            sentence = f"{row['name']} changes sign, and is positive in {who}"
        else:
            how = {None: f"more {'positive' if more else 'negative'}", True: "stronger", False: "weaker"}
            compared = self._runs_end_to_end(row["direct_shape"]) or not self.ends.fixed
            sentence = f"{row['name']} is {how[_grows(row, more) if compared else None]} in {who}"
        rivals = f"; or from {self.labels.listed(row['group'])}" if row["group"] else ""
        bends = row["direct_shape"] in ("peaks", "dips")
        return sentence, self._at_the_ends(row, "at the ends," if bends else "strength") + rivals

    def _set_level(self, row: Any, who: str, more: bool) -> tuple[str, str]:
        sentence = f"{self._have(who)} {'higher' if more else 'lower'} expression of {_set_name(row)}"
        return sentence, _carriers(row, "level")

    def _coherence(self, row: Any, who: str, more: bool) -> tuple[str, str]:
        sentence = f"The genes of {_set_name(row)} move together {'more' if more else 'less'} in {who}"
        return sentence, _carriers(row, "coherence")

    def _runs_end_to_end(self, shape: str) -> bool:
        return self.ends.fixed and (shape in ("rises", "falls") or len(self.ends.classes) == 2)

    def _at_the_ends(self, row: Any, what: str) -> str:
        if not np.isfinite([row["low"], row["high"]]).all():
            return ""
        low, high = signed(row["low"]), signed(row["high"])
        if not self.ends.fixed:
            return f"{what} {low} to {high} across the classes"
        return f"{what} {low} ({self.ends.low}), {high} ({self.ends.high})"


def _flips(row: Any) -> bool:
    """The weaker end must be a third of the stronger, or it is as good as zero."""
    weaker, stronger = sorted([abs(row["low"]), abs(row["high"])])
    return bool(row["low"] * row["high"] < 0 and 3 * weaker > stronger)


def _grows(row: Any, more: bool) -> bool | None:
    """Whether a link is larger where it stands out; None unless it keeps one sign."""
    return None if np.isnan(row["low"]) or _flips(row) else more == bool(row["low"] + row["high"] > 0)


def _set_name(row: Any) -> str:
    return f"the {row['name']}" if row["source"] in (PROGRAMME, "regulon") else f"“{row['name']}”"


def _carriers(row: Any, score: str) -> str:
    return f"{row['size']} genes, led by {', '.join(row[f'{score}_genes'].split(', ')[:CARRIERS])}"


def _carried_by_different_genes(sets: pd.DataFrame, score: str, most: int) -> pd.DataFrame:
    """One strong gene carries hundreds of GO terms. The user's sets and the programmes come before those."""
    sets = sets.assign(rank=range(len(sets))).iloc[sets["source"].isin(ONTOLOGIES).argsort(kind="stable")]

    def fresh() -> Iterator[int]:
        seen: set[str] = set()
        for place, listed in enumerate(sets[f"{score}_genes"]):
            genes = listed.split(", ")[:CARRIERS]
            if 2 * len(seen.intersection(genes)) < len(genes) and genes[0] not in seen:
                seen.update(genes)
                yield place

    return sets.iloc[list(islice(fresh(), most))].sort_values("rank")
