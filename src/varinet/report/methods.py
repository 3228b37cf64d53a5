"""The methods paragraphs, from the settings and versions that a run really used."""

from __future__ import annotations

from importlib.metadata import version
from typing import TYPE_CHECKING

import pandas as pd

from varinet import __version__
from varinet.analysis.findings import PROGRAMME
from varinet.config.enrichment import ONTOLOGIES
from varinet.config.genes import GeneSettings
from varinet.config.model import CALLED
from varinet.figures.axis import is_pooled
from varinet.inputs.covariates import automatic_covariates
from varinet.report.analysis_methods import analysis_methods, ranked_by_gsea
from varinet.report.blocks import count, listed
from varinet.report.run import Run
from varinet.text import slug

if TYPE_CHECKING:
    from varinet.profiler import NetworkProfiler

CRITERIA = {
    "gic": "a generalized information criterion computed from the fit's exact leverages",
    "gic_lqa": "a reconstruction of the generalized information criterion of Park, Imoto and Konishi (2025)",
    "cv": "10-fold cross-validation",
    "aicc": "AICc",
}
MODULATORS = {
    "value": "The modulator was {sources}.",
    "classes": "The modulator was {sources}, with {classes}.",
    "values": "The modulator combined {sources}.",
    "module": "The modulator, {name}, was the first principal component of standardised {sources}, signed so "
    "that high values mean resistance.",
    "survival": "The modulator was the martingale residual of a null survival model on {sources}, which "
    "allows for censoring.",
    "none": "",
}
MOST_NAMED = 12
PACKAGES = {"numpy": "NumPy", "scipy": "SciPy", "numba": "Numba"}
RUN_PACKAGES = {"scikit-learn": "scikit-learn", "gseapy": "GSEApy", "snakemake": "Snakemake"}


def methods(model: NetworkProfiler, run: Run | None) -> list[str]:
    paragraphs = [
        [*_data(model, run), *_estimator(model), *_inference(model)],
        analysis_methods(model, run) if run else [],
        [_software(model, run)],
    ]
    return [" ".join(filter(None, sentences)) for sentences in paragraphs if sentences]


def _is_format_1(model: NetworkProfiler) -> bool:
    """Such a store holds the results of another estimator and test, and is described as it was made."""
    return "pairs_varying" not in model.verdict_


def _data(model: NetworkProfiler, run: Run | None) -> list[str]:
    data, modulator = model.data_, model.modulator_
    classes = ""
    if modulator.kind == "classes":
        column = modulator.values.iloc[:, 0]
        sizes = [f"{name}, n = {size:,}" for name, size in column.value_counts(sort=False).items() if size]
        classes = f"{len(sizes)} {'ordered ' if column.cat.ordered else ''}classes"
        classes += f" ({'; '.join(sizes)})" if len(sizes) <= MOST_NAMED else ""
    read = data.notes[(data.notes["kind"] == "column") & (data.notes["action"] == "read")]
    measures = dict(zip(read["name"], read["reason"], strict=True))  # of drugs found in an official screen
    sources = [f"{name} ({measures[name]})" if name in measures else name for name in modulator.sources]
    actions = data.notes.loc[data.notes["kind"] == "transform", "action"]
    scaled = [action.removeprefix("applied ") for action in actions if action.startswith("applied ")]
    floors, layers = (
        data.notes.loc[data.notes["kind"] == kind, "name"].tolist() for kind in ("floor", "layer")
    )
    unasked = automatic_covariates(data)
    filled = int((data.notes["action"] == "filled").sum())
    return [
        f"Gene networks from {count(len(model.regulators_), 'regulator')} to "
        f"{count(len(model.targets_), 'target gene')} were estimated in {len(model.samples_):,} samples with "
        f"varinet {__version__}, which builds on NetworkProfiler (reviewed by Park et al., 2022).",
        MODULATORS[modulator.kind].format(name=modulator.name, classes=classes, sources=listed(sources)),
        f"Expression came from the layer {layers[0]}." if layers else "",
        f"Values under {floors[0]} were raised to it." if floors else "",
        *_chosen(run),
        *_left_out(data.notes),
        f"The covariates included {listed(unasked)} by default." if unasked else "",
        f"Missing values were filled in for {count(filled, 'gene')}." if filled else "",
        f"Expression was {f'transformed as {scaled[0]} and ' if scaled else ''}standardised, and edges are "
        "given as strengths, in standard deviations.",
    ]


def _chosen(run: Run | None) -> list[str]:
    """How the genes were chosen. Outside a run, only what that left out is known."""
    if not run:
        return []
    how = {role: _choice(getattr(run.settings, role)) for role in ("regulators", "targets")}
    if how["regulators"] == how["targets"]:
        return [f"Regulators and targets were {how['targets']}."]
    return [f"Regulators were {how['regulators']}, and targets were {how['targets']}."]


def _choice(genes: GeneSettings | None) -> str:
    genes = genes or GeneSettings()
    pool = "the measured genes"
    if genes.file:
        pool = (
            f"the genes of {genes.set} in {genes.file.name}"
            if genes.set
            else f"the genes listed in {genes.file.name}"
        )
    elif genes.genes:
        pool = f"a list of {count(len(genes.genes), 'gene')}"
    if not (most := genes.most_variable):
        return pool
    return f"the {f'{most:.0%}' if most < 1 else f'{most:,.0f}'} most variable of {pool}"


def _left_out(notes: pd.DataFrame) -> list[str]:
    sentences = []
    for kind in ("sample", "gene"):
        dropped = notes[(notes["kind"] == kind) & (notes["action"] == "dropped")].drop_duplicates("name")
        reasons = [f"{reason}: {size:,}" for reason, size in dropped["reason"].value_counts().items()]
        if reasons:
            named = "; ".join(reasons[:MOST_NAMED]) + "; and others" * (len(reasons) > MOST_NAMED)
            sentences.append(f"The analysis left out {count(len(dropped), kind)} ({named}).")
    return sentences


def _penalty(alphas: tuple[float, ...]) -> str:
    if len(alphas) > 1:
        return f"an elastic net (mixing chosen from {listed([f'{alpha:g}' for alpha in alphas])})"
    return {1.0: "a lasso", 0.0: "a ridge regression"}.get(
        alphas[0], f"an elastic net (mixing {alphas[0]:g})"
    )


def _kernel(model: NetworkProfiler) -> str:
    settings, values = model.settings, model.modulator_.values
    numbers = values.select_dtypes("number").shape[1]
    if not numbers:
        return "a kernel that gives samples of other classes a lower weight"
    form = (
        "an adaptive nearest-neighbour"
        if settings.kernel == "adaptive"
        else "a multivariate"
        if numbers > 1
        else "a"
    )
    scale = "ranks" if settings.scale == "ranks" and settings.kernel != "adaptive" else "values"
    mixed = ", with a lower weight for other classes" if numbers < values.shape[1] else ""
    return f"{form} Gaussian kernel on the modulator's {scale}{mixed}"


def _estimator(model: NetworkProfiler) -> list[str]:
    settings, plan = model.settings, model.plan_
    local = settings.estimator == "local" and bool(plan.bandwidths)
    trend = not is_pooled(model) and settings.estimator == "shared"
    unpenalised = [
        "an intercept",
        *model.data_.covariates.columns,
        *(["the modulator's effect on mean expression"] * trend),
    ]
    text = [
        f"{'For each sample, each' if local else 'Each'} target was regressed on the regulators other than "
        f"itself by {_penalty(settings.alphas)}, with no penalty on {listed(unpenalised)}.",
        f"The penalty was chosen by {CRITERIA.get(settings.criterion, settings.criterion.upper())}.",
    ]
    if plan.rounds:
        text.append(f"The fit was made sparser by {count(plan.rounds, 'round')} of adaptive reweighting.")
    if not plan.bandwidths:
        return [*text, "All samples had equal weight, and so share one network."]
    candidates = count(len(plan.bandwidths), "candidate")
    if not local and not _is_format_1(model):
        text.append(
            "Each edge was constant or followed a curve along the modulator: its own, or one common to its "
            "target's edges. Curves were posterior means under Gaussian-process priors built from "
            f"{_kernel(model)} at {count(len(plan.bandwidths), 'bandwidth')}. The weights of the priors, "
            "and of no change, were estimated for each target by empirical Bayes."
        )
    elif not local:
        text.append(
            "Edges were held constant unless the data showed change, either in single edges or in many "
            "edges of a target together. These were refitted along the modulator by an adaptive lasso "
            f"weighted with {_kernel(model)}, whose bandwidth was chosen for each target by leave-one-out "
            f"error from {candidates} and a pooled fit."
        )
    elif settings.bandwidth_by == "loo":
        text.append(
            f"Samples were weighted with {_kernel(model)}. Each target got the widest bandwidth, of "
            f"{candidates} and a pooled fit, whose leave-one-out error was within one standard error of the "
            "best."
        )
    else:
        widths = listed([f"{bandwidth:g}" for bandwidth in plan.bandwidths])
        text.append(
            f"Samples were weighted with {_kernel(model)}; the same criterion chose its bandwidth from "
            f"{widths}."
        )
    values = model.modulator_.values
    if (
        plan.grid
        and values.select_dtypes("number").shape[1] == 1
        and len(values.drop_duplicates()) > plan.grid
    ):
        text.append(
            f"Networks were fitted on a grid of {plan.grid} modulator values and interpolated between them."
        )
    return text


def _scan(model: NetworkProfiler) -> list[str]:
    tables = model.scan_.tables
    pairs, sources = tables["modulators"]["pairs_tested"].iloc[0], tables["sets"]["source"]
    go, found = sources.isin(ONTOLOGIES).sum(), (sources == PROGRAMME).sum()
    regulons = (sources == "regulon").sum()
    sizes = [
        (len(sources) - go - found - regulons, "given set"),
        (regulons, "regulon"),
        (go, "Gene Ontology term"),
        (found, "co-expression programme"),
    ]
    sets = listed([count(*size) for size in sizes if size[0]])
    kinds = [f"the level and spread of {count(len(tables['genes']), 'gene')}"]
    kinds += [f"the level and coherence of {sets}"] if sets else []
    if pairs:
        kinds += [
            f"the co-expression and the direct link of {count(pairs, 'pair')}",
            "each regulator's edges together",
        ]
    values = model.modulator_.values
    numbers = values.select_dtypes("number").shape[1]
    against = ["a slope and a bend in the modulator's ranks"] * bool(numbers)
    against += ["each class against the rest"] * (numbers < values.shape[1])
    return [
        f"Change with the modulator was tested in {'; '.join(kinds)}.",
        "Programmes were found in the cohort without the modulator." if found else "",
        "Each test was a t test on per-sample terms, averaged within units and with the covariates "
        f"taken out, for {listed(against)}; the weaker of an equal-variance and a sandwich test was kept.",
        "A direct change was tested given the target's three best regulators, and had to survive tests for a "
        "fixed curve, a detection floor, a change in the regulator's spread, a changed neighbour and "
        "stronger changes at the same target." * bool(pairs),
        f"Findings had a Benjamini–Hochberg q under {CALLED} within their kind.",
        "For co-expression, q allowed for the share of pairs that looked unchanged, after Storey."
        * bool(pairs),
    ]


def _inference(model: NetworkProfiler) -> list[str]:
    found, text = model.verdict_, []
    if not model.scan_.tables["genes"].empty:
        text += _scan(model)
    if found["pairs_tested"] and _is_format_1(model):
        text.append(
            f"For the networks, each of {count(found['pairs_tested'], 'pair')} was tested for change by a "
            "score test of its interaction with the modulator, with outlying residuals capped, a sandwich "
            "variance, and given the target's stronger interactions; edges with a Benjamini–Hochberg q "
            f"under {CALLED} were said to vary."
        )
    if (trust := found.get("prior_trust")) is not None:
        text.append(
            "Pairs in the prior had a lower penalty and more weight in the control of false discoveries, by "
            f"the odds with which the most correlated pairs were in it ({trust:.1f})."
        )
    if units := found.get("units"):
        text.append(
            f"The samples came from {count(units, 'unit')}, which tests, folds, half-samples and "
            "bands treated as the independent observations."
        )
    if model.settings.subsamples:
        text.append(
            f"Stability is the share of {count(model.settings.subsamples, 'random half-sample')} in which "
            "an edge was selected again."
        )
    if not is_pooled(model):
        text.append("Bands are pointwise 95% jackknife intervals around an unpenalised estimate of the edge.")
        if found["validated_targets"]:
            genes = count(found["validated_targets"], "target gene")
            text.append(f"Varying and fixed edges were compared by cross-validation on {genes}.")
    return text


def _software(model: NetworkProfiler, run: Run | None) -> str:
    names, versions = dict(PACKAGES), {name: version(name) for name in PACKAGES}
    if run:
        used = {
            "scikit-learn": run.settings.xprediction.outcome,
            "gseapy": ranked_by_gsea(run, f"analysis/{slug(model.modulator_.name)}"),
        }
        names |= {name: title for name, title in RUN_PACKAGES.items() if used.get(name, True)}
        versions |= run.packages
    packages = [f"{title} {versions[name]}" for name, title in names.items() if name in versions]
    return (
        f"The analysis used {listed(packages)}, and the networks used random seed {model.settings.seed}. "
        "References: Park et al. (2022) Int. J. Mol. Sci. 23, 14398, doi:10.3390/ijms232214398; "
        "Park, Imoto and Konishi (2025) Front. Genet. 16, doi:10.3389/fgene.2025.1583756."
    )
