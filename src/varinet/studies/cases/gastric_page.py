"""The gastric case's figures, tables and claims."""

from collections.abc import Iterator, Sequence

import pandas as pd

from varinet.analysis.summaries import regulator_change
from varinet.config.cases import GastricCase
from varinet.inputs.official.genes import match_genes
from varinet.profiler import NetworkProfiler
from varinet.studies.cases import gastric
from varinet.studies.cases.claims import Claim, Finding, TermTests, genes_of, untestable
from varinet.studies.cases.criteria import error_claims
from varinet.studies.cases.gastric import BY_DEFAULT
from varinet.studies.cases.gastric_plots import change_figure
from varinet.studies.cases.page import Page, Results
from varinet.studies.cases.plots import deviation_figure, term_figure


def write(page: Page, case: GastricCase, models: Sequence[NetworkProfiler], results: Results) -> None:
    model, ranges, errors = models[0], results.table("ranges"), results.table("errors")
    published = ranges.groupby("regulator")["weight"].sum().sort_values(ascending=False, kind="stable")
    default = regulator_change(model, BY_DEFAULT).set_index("regulator")["change"]
    changes = results.table("changes")
    changes["place"] = changes.groupby(["ranking", "repeat"])["change"].rank(method="first", ascending=False)
    changes["leads"] = (changes["place"] <= case.top) & (changes["change"] > 0)

    claims = [
        *_markers(case, published, default, changes),
        *error_claims(errors),
        *error_claims(errors, "std"),
    ]
    _module(page, model)
    page.errors("figure8", "Figure 8", errors, case)
    caption = (
        f"The range of each edge's weight over the {case.scored_lines} lowest and highest of up to "
        f"{case.lines} lines, for the leading regulators. At the right is the sum over all targets."
    )
    page.figure("figure9", change_figure(ranges, published), ranges, "Figure 9: change in effect", caption)

    leading = published.index[: case.top]
    tests = TermTests(model.regulators_.union(model.targets_))
    found = tests.published(genes_of(ranges[ranges["regulator"].isin(leading) & (ranges["weight"] > 0)]))
    lists = {f"{', '.join(leading)} and their targets": found} | tests.control
    page.figure("figure10", *term_figure(lists), "Figure 10: Gene Ontology", tests.CAPTION)
    if case.terms:
        edges = model.edges()
        moving = edges[edges["regulator"].isin(default.index[: case.top]) & (edges["low"] != edges["high"])]
        claims.append(
            tests.claim("The leading regulators and their targets are", case.terms, found, genes_of(moving))
        )
    _ranking(page, case, changes, model.data_.expression[model.regulators_].std())
    page.finish("The gastric case", claims)


def _markers(
    case: GastricCase, published: pd.Series, default: pd.Series, changes: pd.DataFrame
) -> Iterator[Claim]:
    spelling = match_genes(case.markers, published.index)

    def finding(gene: str, totals: pd.Series, ranking: str) -> Finding:
        leads = changes["leads"][(changes["ranking"] == ranking) & (changes["regulator"] == gene)]
        place = list(totals.index).index(gene) + 1
        where = f"place {place} of {len(totals)}" if totals[gene] > 0 else "none of its edges changes"
        evidence = f"{where}; leads in {leads.sum()} of {len(leads)} draws"
        return Finding(place <= case.top and totals[gene] > 0, evidence)

    for name in case.markers:
        claim, rule = (
            f"{name} changes most along the module",
            f"Among the first {case.top} regulators by change",
        )
        if gene := spelling.get(name):
            yield Claim(
                claim,
                rule,
                finding(gene, published, gastric.PUBLISHED),
                finding(gene, default, gastric.DEFAULT),
            )
        else:
            yield untestable(claim, rule, [name])


def _module(page: Page, model: NetworkProfiler) -> None:
    modulator = model.data_.modulator
    r = modulator.sources.corrwith(modulator.values.iloc[:, 0]).rename("correlation").rename_axis("drug")
    caption = f"How each response follows the module, which holds {(r**2).mean():.0%} of their variance."
    page.table("module", r.reset_index(), "The drug module", caption)


def _ranking(page: Page, case: GastricCase, changes: pd.DataFrame, deviation: pd.Series) -> None:
    """Does the ranking follow the module, or only how little a gene varies?"""
    changes = changes.assign(deviation=changes["regulator"].map(deviation))
    means = changes.groupby(["ranking", "regulator"], sort=False)[["change", "leads", "deviation"]].mean()
    rows = {}
    for name, own in means.groupby("ranking", sort=False):
        own = own.droplevel("ranking")
        leaders = own["leads"][own["leads"] > 0].nlargest(case.top)
        ranks = own.assign(shuffled=means["change"][gastric.SHUFFLED]).corr("spearman")["change"]
        named = ", ".join(f"{gene} ({share:.0%})" for gene, share in leaders.items())
        rows[name] = {
            "with_deviation": ranks["deviation"],
            "with_shuffled": ranks["shuffled"],
            "leaders": named,
        }
    table = pd.DataFrame.from_dict(rows, orient="index").rename_axis("ranking")
    caption = (
        f"Spearman correlation of each regulator's mean change over {case.repeats} draws with its standard "
        "deviation, and with its change under a shuffled module; and the share of draws that a gene leads."
    )
    page.table("ranking", table.reset_index(), "What the ranking follows", caption)
    published = rows[gastric.PUBLISHED]
    page.say(
        f"The published ranking has a Spearman correlation of {published['with_deviation']:.2f} with the "
        f"genes' standard deviations, and of {published['with_shuffled']:.2f} with the ranking that a "
        "shuffled module gives."
    )
    scores = {name: means["change"][name] for name in table.index}
    figure = deviation_figure(scores, deviation, case.top, "mean change in effect")
    caption = "Diamonds lead, and are named in order. The last two panels count in standard deviations."
    page.figure("ranking", figure, means.reset_index(), "The ranking against variability", caption)
