"""The methods of the analyses that a run has."""

from __future__ import annotations

from typing import TYPE_CHECKING

from varinet.analysis.evidence import STABLE
from varinet.analysis.summaries.files import RANKING
from varinet.config.enrichment import ONTOLOGIES, EnrichmentSettings
from varinet.config.netscca import NetSCCAStage
from varinet.config.summaries import SummarySettings
from varinet.config.xprediction import XpredictionSettings
from varinet.reference import go_release
from varinet.report.blocks import listed
from varinet.report.run import Run
from varinet.text import slug

if TYPE_CHECKING:
    from varinet.profiler import NetworkProfiler

LEARNERS = {
    "svm": "a Gaussian-kernel support vector machine",
    "forest": "a random forest",
    "network": "a neural network",
}


def analysis_methods(model: NetworkProfiler, run: Run) -> list[str]:
    folder, settings = f"analysis/{slug(model.modulator_.name)}", run.settings
    sentences = {
        "hubs": _summaries(settings.summaries, model),
        "netscca_components": _netscca(settings.netscca),
        "enrichment": _enrichment(settings.enrichment, ranked_by_gsea(run, folder)),
        "xprediction_summary": _xprediction(settings.xprediction),
    }
    return [text for name, text in sentences.items() if run.has(f"{folder}/{name}.tsv")]


def _summaries(settings: SummarySettings, model: NetworkProfiler) -> str:
    ends = f"the {settings.tail:.0%} of samples at each end of the modulator"
    groups = {"none": "all samples", "classes": "each class"}.get(model.modulator_.kind, ends)
    if settings.groups:
        groups = (
            f"each class of {settings.groups}" if isinstance(settings.groups, str) else "each listed group"
        )
    by = {
        "total": f"the summed absolute {settings.units or model.units} of their edges",
        "degree": f"their degree among the strongest {settings.strongest:.0%} of edges",
    }
    text = (
        f"Networks were summarised by their median over {groups}, and hubs ranked by {by[settings.hubs_by]}."
    )
    if settings.supported_only:
        text += (
            " Summaries counted the edges that vary, and those stronger than the largest chance coefficient "
            f"(√(2 log k) standard errors among k candidates) whose stability was not under {STABLE}."
        )
    return text


def _netscca(settings: NetSCCAStage) -> str:
    number = f"set to {settings.n_components}" if settings.n_components else "chosen by parallel analysis"
    penalties = [
        f"the {name} penalty was {'chosen on held-out samples' if value is None else f'{value:g}'}"
        for name, value in (("sparsity", settings.lambda1), ("smoothing", settings.lambda2))
    ]
    if settings.lambda1 is None and settings.lambda2 is None:
        penalties = ["the penalties were chosen on held-out samples"]
    return (
        f"Regulatory effects (an edge times its regulator's expression) were analysed by NetSCCA with "
        f"{'a sign-aware' if settings.signed else 'an unsigned'} network penalty; "
        f"{listed([f'the number of components was {number}', *penalties])}."
    )


def ranked_by_gsea(run: Run, folder: str) -> bool:
    source = f"{folder}/enrichment.tsv"
    return run.has(source) and bool(run.read(source)["list"].str.startswith(RANKING).any())


def _enrichment(settings: EnrichmentSettings, gsea: bool) -> str:
    parts = listed([ONTOLOGIES[name].lower() for name in settings.ontologies])
    sets = [f"Gene Ontology terms ({parts}; release {go_release()})"] if parts else []
    sets += [f"the sets in {path.name}" for path in settings.gmt]
    test = "the EASE score" if settings.test == "ease" else "the hypergeometric test"
    ranking = (
        " The ranking of hubs was tested by unweighted preranked GSEA (GSEApy), with p-values from the "
        "Kolmogorov–Smirnov distribution."
    )
    return (
        f"Gene lists were tested for {listed(sets)} by {test}, against the "
        f"{'genome' if settings.background == 'genome' else 'modelled genes'}, with Benjamini–Hochberg "
        f"correction.{ranking * gsea}"
    )


def _xprediction(settings: XpredictionSettings) -> str:
    text = f"Xprediction used {LEARNERS[settings.model]} to predict {settings.outcome}"
    if settings.percentiles:
        text += " (below percentile {:g} against above percentile {:g})".format(*settings.percentiles)
    text += f" from the edges' effects, with {settings.folds}-fold cross-validation"
    if settings.preset == "published":
        text += f" repeated {settings.repeats} times. "
        text += "Models with and without each edge were compared by a pooled t-test."
    else:
        text += (
            f". The networks were refitted and up to {settings.keep} groups of correlated edges screened "
            "inside each fold, and each group was tested by the loss on held-out samples without it."
        )
    if settings.permutations:
        text += (
            f" Whether the model predicts at all was tested with {settings.permutations} label permutations."
        )
    return text
