from pathlib import Path

from varinet.analysis.enrichment import enrich_lists
from varinet.config.enrichment import EnrichmentSettings
from varinet.figures.enrichment import enrichment_figure
from varinet.figures.style import save
from varinet.text import read_result, write_table


def main(lists: Path, settings: EnrichmentSettings, label: str, table: Path, figure: list[Path]) -> None:
    terms = enrich_lists(read_result(lists), settings)
    write_table(terms, table)
    drawn, numbers = enrichment_figure(terms)
    save(drawn, figure[0].with_suffix(""), numbers, label)
