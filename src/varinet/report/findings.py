"""The findings that open the report: a card for each kind, and a table of them all."""

from dataclasses import dataclass

import pandas as pd

from varinet.analysis.findings import WORDS, Finding, Findings
from varinet.report.blocks import Table

ON_A_CARD, IN_THE_TABLE = 3, 150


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
        Card(words.title, words.question, found.counts[kind], found.leading(kind, ON_A_CARD))
        for kind, words in WORDS.items()
    ]


def findings_table(found: Findings, source: str) -> Table:
    """Round by round through the kinds, so that a page short of room keeps the best of each."""
    ranked = [
        (rank, kind, one)
        for kind in WORDS
        for rank, one in enumerate(found.leading(kind, IN_THE_TABLE, distinct=False))
    ]
    ranked.sort(key=lambda entry: entry[0])
    rows = [(one.sentence, WORDS[kind].title, _detail(one), one.z, one.q) for _, kind, one in ranked]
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
