"""A paper's finding, the rule that decides it, and what each procedure gives."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import pandas as pd

from varinet.analysis.enrichment import enrich
from varinet.config.enrichment import EnrichmentSettings
from varinet.config.model import CALLED


@dataclass(frozen=True)
class Finding:
    holds: bool | None
    """None where the files cannot say."""
    evidence: str

    @property
    def verdict(self) -> str:
        if self.holds is None:
            return "not testable on these files"
        return "reproduced" if self.holds else "not reproduced"


@dataclass(frozen=True)
class Claim:
    claim: str
    rule: str
    published: Finding
    default: Finding


def untestable(claim: str, rule: str, missing: Iterable[str]) -> Claim:
    finding = Finding(None, f"not among the modelled genes: {', '.join(missing)}")
    return Claim(claim, rule, finding, finding)


def claims_table(claims: Iterable[Claim]) -> pd.DataFrame:
    rows = [
        (
            one.claim,
            one.published.verdict,
            one.published.evidence,
            one.default.verdict,
            one.default.evidence,
            one.rule,
        )
        for one in claims
    ]
    return pd.DataFrame(rows, columns=["claim", "verdict", "published", "default_verdict", "default", "rule"])


def genes_of(edges: pd.DataFrame) -> list[str]:
    return sorted({*edges["regulator"], *edges["target"]})


class TermTests:
    """GO enrichment as published, against the genome, and by default, against the modelled genes."""

    CAPTION = "EASE scores against the genome. The last panel is what the choice of genes gives by itself."

    def __init__(self, modelled: pd.Index) -> None:
        self.modelled = modelled
        self.with_no_network = self.published(modelled)
        self.control = {"All modelled genes, with no network": self.with_no_network}

    def published(self, genes: Iterable[str]) -> pd.DataFrame:
        return enrich(genes, self.modelled, EnrichmentSettings(preset="published"))

    def claim(
        self, subject: str, terms: Sequence[str], published: pd.DataFrame, genes: Iterable[str]
    ) -> Claim:
        """`published` is that procedure's enrichment, and `genes` are those that the default gives."""

        def passing(table: pd.DataFrame, column: str) -> int:
            return int((table["term"].isin(terms) & (table[column] < CALLED)).sum())

        found, anyway = passing(published, "p"), passing(self.with_no_network, "p")
        by_default = passing(enrich(genes, self.modelled), "q")
        return Claim(
            f"{subject} enriched for the paper's GO terms",
            f"At least half of {', '.join(terms)} pass {CALLED}",
            Finding(
                2 * found >= len(terms),
                f"{found} of {len(terms)} at p < {CALLED} against the genome; "
                f"the modelled genes give {anyway} with no network at all",
            ),
            Finding(
                2 * by_default >= len(terms),
                f"{by_default} of {len(terms)} at q < {CALLED} against the modelled genes",
            ),
        )
