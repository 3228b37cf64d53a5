"""What to try next, given what a run found."""

from varinet.analysis.findings import PROGRAMME
from varinet.config.enrichment import ONTOLOGIES
from varinet.report.facts import Facts

MANY_PAIRS = 20_000
"""Past this, testing fewer pairs lowers the bar for each by enough to be worth a second run."""


def advice(facts: Facts) -> list[str]:
    found, data = facts.found, facts.model.data_
    if not found.tested:
        return []
    steps = []
    if others := sorted(facts["confounders"] or [], key=lambda one: one["surviving"]):
        column = others[0]["column"]
        steps.append(
            f"If {column} could confound the modulator, and is no part or result of it, run again with "
            f"`--covariate {column}`."
        )
    elif data.covariates.columns.empty:
        steps.append("If the samples differ in tissue, batch or site, name that column under `--covariate`.")
    if any(found.counts.values()):
        steps.append("Test these findings in other samples: `varinet apply` says which of them replicate.")
    else:
        steps.append("Add samples, or compare groups that differ more. Either lets a smaller change show.")
    if not found.counts["direct"] and (facts["pairs_tested"] or 0) > MANY_PAIRS:
        steps.append(
            "For single links, test fewer pairs: give a pathway or the transcription factors under "
            "`--regulators`. Choose them from what is known, not from this page."
        )
    if found.tables["sets"]["source"].isin([PROGRAMME, *ONTOLOGIES]).all():
        steps.append(
            "Test your own pathways or regulons with `--sets FILE.gmt`. A set can show what no one gene does."
        )
    return steps
