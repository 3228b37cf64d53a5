"""The sections of the analyses that a run has: hubs, NetSCCA, enrichment and Xprediction."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

import pandas as pd

from varinet.analysis.ends import Ends
from varinet.analysis.labels import Labels
from varinet.config.model import CALLED
from varinet.report.blocks import Section, Table, count
from varinet.report.run import Run
from varinet.text import slug

if TYPE_CHECKING:
    from varinet.profiler import NetworkProfiler


MOST_TERMS = 500


def analysis_sections(model: NetworkProfiler, run: Run) -> list[Section]:
    folder = f"analysis/{slug(model.modulator_.name)}"
    ends = None if run.settings.summaries.groups else Ends.of(model)
    makers: dict[str, Callable[[Run, str], Section]] = {
        "hubs": partial(_hubs, ends=ends),
        "netscca_components": _netscca,
        "enrichment": partial(_enrichment, ends=ends),
        "xprediction_summary": partial(_xprediction, labels=Labels.of(model)),
    }
    return [make(run, folder) for name, make in makers.items() if run.has(f"{folder}/{name}.tsv")]


def consensus_sections(run: Run) -> list[Section]:
    if not run.has("analysis/strongest.tsv"):
        return []
    source = "analysis/strongest.tsv"
    edges = Table("Strongest shared edges", "", run.read(source), source)
    if edges.frame.empty:
        text = [
            "There is no consensus. It needs two modulators with the same groups, and an edge that all share."
        ]
        return [Section("Shared by the modulators", text)]
    sign = ", with one sign" if run.settings.summaries.same_sign else ""
    text = [
        f"The consensus keeps the edges that every modulator's median network has{sign}. An edge that never "
        "varies is in all of them, so being shared does not tie it to the modulators."
    ]
    tables = [edges, *_hubs(run, "analysis").tables]
    if run.has("analysis/enrichment.tsv"):
        terms = _enrichment(run, "analysis")
        text, tables = text + terms.text, tables + terms.tables
    return [Section("Shared by the modulators", text, tables)]


def _hubs(run: Run, folder: str, ends: Ends | None = None) -> Section:
    source = f"{folder}/hubs.tsv"
    by = {"total": "total, the summed size of their edges", "degree": "degree among the strongest edges"}
    caption = (
        f"Ranked by {by[run.settings.summaries.hubs_by]}. Targets and regulators count the edges out and in."
    )
    frame = run.read(source).sort_values("rank", kind="stable")
    frame = frame[["gene", *frame.columns.drop("gene")]]
    if ends:
        frame["group"] = frame["group"].map(ends.group)
    text = ["The best-connected genes in the median network of each group of samples. A hub need not change."]
    empty = "There are no edges."
    if run.settings.summaries.supported_only:
        text[0] += " Only edges that are stronger than chance and not unstable count."
        empty = "No edge stands out from chance."
    return Section("Hubs", text, [Table("Hub genes", caption, frame, source, empty)])


def _netscca(run: Run, folder: str) -> Section:
    components, loadings = (f"{folder}/netscca_{name}.tsv" for name in ("components", "loadings"))
    text = [
        "NetSCCA finds small sets of regulators whose effects move together across targets and samples. The "
        "part “all” uses the whole effects, and “changing” only what changes with the modulator."
    ]
    shown = ["part", "component", "explained", "regulators", "above_noise", "top_regulators", "top_targets"]
    frame = run.read(components)
    caption = (
        "Explained is the share of the effects' variance. A component that is not above noise may be chance."
    )
    if "changing" in run.settings.netscca.parts and "changing" not in set(frame["part"]):
        text[0] += " The changing part is empty: no edge both passes the test and bends in the fit."
    if not frame["converged"].all():
        caption += " The solver did not converge, so the loadings are approximate."
    tables = [
        Table(
            "Components",
            caption,
            frame[shown],
            components,
            "No edge stands out, so there is nothing to analyse.",
        )
    ]
    if len(frame):
        weights = run.read(loadings).sort_values("loading", key=abs, ascending=False, kind="stable")
        weights = weights[["regulator", "part", "component", "loading"]]
        tables.append(
            Table("Loadings", "Each regulator's weight in a component, largest first.", weights, loadings)
        )
    return Section("Regulators that act together", text, tables)


def _enrichment(run: Run, folder: str, ends: Ends | None = None) -> Section:
    source = f"{folder}/enrichment.tsv"
    frame = run.read(source).sort_values(["q", "p"], kind="stable")
    distinct = frame[frame["similar_to"].fillna("") == ""]
    passing = distinct.loc[distinct["q"] < CALLED, "term"].nunique()
    text = f"{passing:,} distinct terms are" if passing > 1 else "One term is" if passing else "No term is"
    text += f" enriched at q < {CALLED}, against the "
    if run.settings.enrichment.background == "modelled":
        text += "modelled genes."
    else:
        text += "genome. Genes chosen from one pathway return that pathway whatever the network is."
    caption = (
        "Overlap is how many of the list's genes a term holds. A near-copy of a better term names it, and "
        "follows the distinct terms. The strongest edges and the hub ranking describe the network, not "
        "its change."
    )
    passes, is_copy = frame["q"] < CALLED, frame["similar_to"].fillna("") != ""
    # A term that passes nowhere is listed once, so that a search finds its best row and not its worst.
    others = frame[~passes & ~frame["term"].duplicated()].head(MOST_TERMS)
    shown = pd.concat([frame[passes & ~is_copy], frame[passes & is_copy], others])
    shown = shown[["name", "term", "list", "overlap", "term_size", "fold", "q", "similar_to", "genes"]]
    if ends:
        shown["list"] = shown["list"].str.replace(r"(?<= in )[^:]+", lambda m: ends.group(m[0]), regex=True)
    empty = "No gene list overlaps a term that could be tested."
    table = Table("GO terms and gene sets", caption, shown, source, empty, total=len(frame))
    return Section("Enriched processes", [text], [table])


def _xprediction(run: Run, folder: str, labels: Labels) -> Section:
    summary = run.read(f"{folder}/xprediction_summary.tsv").iloc[0]
    performance, importance = (f"{folder}/xprediction_{name}.tsv" for name in ("performance", "importance"))
    scores = Table(
        "Prediction",
        "On held-out samples, with 95% intervals. P gain tests whether the edges beat that row's inputs.",
        run.read(performance),
        performance,
    )
    edges = run.read(importance)
    tested = edges[edges["tested"]]
    tested = tested.assign(**{name: tested[name].map(labels.edge) for name in ("feature", "group")})
    caption = (
        "Importance is how much worse the prediction gets without the edge and its group. An edge that was "
        "tested and entered no model has importance 0 and p = 1."
    )
    if untested := len(edges) - len(tested):
        why = "too far down the ranking" if summary["preset"] == "published" else "the same in every sample"
        caption += f" Not tested, and not listed: {count(untested, 'edge')} {why}."
    columns = ["feature", "importance", "p", "q", "group"]
    tables = [
        scores,
        Table("Importance of each edge", caption, tested[columns], importance, "No edge was tested."),
    ]
    if "regulator_q" in edges:
        regulators = (
            edges.drop_duplicates("regulator")
            .dropna(subset="regulator_p")
            .sort_values("regulator_p", kind="stable")
        )
        frame = regulators[["regulator", "regulator_importance", "regulator_p", "regulator_q"]]
        frame = frame.set_axis(["regulator", *columns[1:4]], axis=1)
        caption = (
            "The same test of a regulator's plain expression, which makes it a marker whatever its edges do."
        )
        tables.append(Table("Importance of each regulator", caption, frame, importance))
    text = [words for words in summary[["verdict", "note"]] if pd.notna(words) and words]
    return Section(f"Predicting {summary['outcome']} (Xprediction)", text, tables)
