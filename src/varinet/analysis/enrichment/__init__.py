"""Which GO terms, or sets of the user's own, a gene list holds more of than chance would give. Offline."""

from varinet.analysis.enrichment.testing import enrich, enrich_lists
from varinet.inputs.gene_sets import read_gmt

__all__ = ["enrich", "enrich_lists", "read_gmt"]
