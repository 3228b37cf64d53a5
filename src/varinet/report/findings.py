"""The findings that open the report: a card for each kind, and a table of them all."""

from dataclasses import dataclass

import pandas as pd

from varinet.analysis.findings import TITLES, Finding, Findings
from varinet.report.blocks import Table

ON_A_CARD, IN_THE_TABLE = 3, 150
QUESTIONS = {
    "level": "A gene is higher or lower.",
    "set_level": "The mean of a set's genes is higher or lower.",
    "wiring": "A regulator's edges change together.",
    "direct": "One edge changes, given the target's other regulators.",
    "coexpression": "Two genes' correlation changes, for whatever reason.",
    "coherence": "A set's genes move together more, or less.",
    "spread": "A gene varies more, or less.",
}


@dataclass
class Card:
    title: str
    question: str
    count: int
    leading: list[Finding]


def cards(found: Findings) -> list[Card]:
    if not found.tested:
        return []
    return [
        Card(title, QUESTIONS[kind], found.counts[kind], found.leading(kind, ON_A_CARD))
        for kind, title in TITLES.items()
    ]


def findings_table(found: Findings, source: str) -> Table:
    """Round by round through the kinds, so that a page short of room keeps the best of each."""
    ranked = [
        (rank, kind, one)
        for kind in TITLES
        for rank, one in enumerate(found.leading(kind, IN_THE_TABLE, distinct=False))
    ]
    ranked.sort(key=lambda entry: entry[0])
    rows = [(one.sentence, TITLES[kind], _detail(one), one.z, one.q) for _, kind, one in ranked]
    return Table(
        "All findings",
        f"The best of each kind in turn. z is positive where the quantity rises towards {found.ends.high}."
        if found.ends.fixed
        else "The best of each kind in turn.",
        pd.DataFrame(rows, columns=["finding", "kind", "detail", "z", "q"]),
        source,
        total=sum(found.counts.values()),
        leads=[one.lead for _, _, one in ranked],
    )


def _detail(one: Finding) -> str:
    return f"{one.set}: {one.detail}" if one.set and one.set not in one.name else one.detail
