"""The XELOX case's figures, tables and claims."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from varinet.config.cases import Edge, XeloxCase
from varinet.config.model import CALLED
from varinet.figures.netscca import netscca_figure
from varinet.inputs.official.genes import match_genes
from varinet.model.kernels import SMALLEST_SIZE
from varinet.profiler import NetworkProfiler
from varinet.studies.cases.claims import Claim, Finding, untestable
from varinet.studies.cases.page import Page, Results
from varinet.studies.cases.plots import paired_networks
from varinet.studies.cases.xelox import modelled_edges
from varinet.studies.cases.xelox_plots import BY_RANKS, FIXED, kernel_figure, kernel_table, response_figure

CLASSES = {"low": "sensitive", "high": "resistant"}
MOST_DRAWN = 21  # as many as the review draws
WEAKER = 0.8


@dataclass(frozen=True)
class Prediction:
    """One procedure's networks and Xprediction's tables for them."""

    model: NetworkProfiler
    importance: pd.DataFrame
    performance: pd.DataFrame
    predictions: pd.DataFrame
    measure: str
    """The column that decides whether an edge matters: p as published, q by default."""

    def significant(self) -> pd.DataFrame:
        return self.importance[self.importance[self.measure] < CALLED]

    def medians(self, edges: pd.DataFrame) -> pd.DataFrame:
        """The edges with their median in each class."""
        edges = edges[["regulator", "target"]].reset_index(drop=True)
        for label, name in CLASSES.items():
            lines = self.predictions["sample"][self.predictions["outcome"] == label]
            edges[name] = np.median(self.model.curves(edges, lines, self.model.units), axis=1)
        return edges


def write(
    page: Page,
    case: XeloxCase,
    published: Prediction,
    default: Prediction,
    responses: Mapping[str, pd.Series],
    results: Results,
) -> None:
    both = (published, default)
    claims = [*_table(page, case, both), *_interplays(case, both), _skill(page, both)]
    caption = "The run's cell lines that have each response. Lower is more sensitive."
    page.figure("figure1", *response_figure(responses), "Figure 1: drug responses", caption)
    claims.append(_kernels(page, default.model))

    found, note = published.significant(), results.table("summary")["note"].iloc[0]
    drawn = published.medians(found.head(MOST_DRAWN))
    networks = {f"{name.capitalize()} lines": drawn.assign(weight=drawn[name]) for name in CLASSES.values()}
    caption = f"Median weights of Table 1's edges, up to {MOST_DRAWN}, in the outcome's two classes."
    page.figure("figure3", paired_networks(networks, "weight", ()), drawn, "Figure 3: the networks", caption)
    caption = f"Edges whose removal changes the accuracy at p < {CALLED}. {note}"
    page.table(
        "table1",
        found[["regulator", "target", "importance", "p", "q"]],
        "Table 1: edges that matter",
        caption,
    )
    tested = len(published.importance)
    page.say(
        f"The published test calls {len(found)} of the {tested} edges that it removed, where chance at its "
        f"level gives {CALLED * tested:.0f}. For {(found['importance'] < 0).sum()} of them the prediction is "
        f"better without the edge. The default calls {len(default.significant())} at q < {CALLED}."
    )
    tables = [results.table(name) for name in ("components", "loadings", "scores")]
    caption = "NetSCCA as published, on the published networks."
    page.table(
        "netscca",
        tables[0][["component", "explained", "regulators", "top_regulators"]],
        "Common components",
        caption,
    )
    page.figure("netscca", *netscca_figure(*tables), "Common components", caption)
    page.finish("The XELOX case", claims)


def _name(edge: Edge) -> str:
    return " → ".join(edge)


def _table(page: Page, case: XeloxCase, both: tuple[Prediction, Prediction]) -> Iterator[Claim]:
    if not case.edges:
        return
    spelling = modelled_edges(case.edges, both[0].model)
    table = pd.DataFrame(
        {"edge": map(_name, case.edges), "modelled": [edge in spelling for edge in case.edges]}
    )
    features = pd.Series([_name(spelling.get(edge, ("", ""))) for edge in case.edges])
    findings = []
    for procedure, own in zip(("published", "default"), both, strict=True):
        values = table[f"{procedure}_{own.measure}"] = features.map(
            own.importance.set_index("feature")[own.measure]
        )
        count = int((values < CALLED).sum())
        evidence = (
            f"{len(spelling)} of {len(table)} have both genes; {count} of these pass {own.measure} < {CALLED}"
        )
        findings.append(Finding(2 * count >= len(spelling) if spelling else None, evidence))
    caption = (
        "An empty cell is an edge that is not in the networks or, by default, that no fold's screen kept."
    )
    page.table("paper_edges", table, "The edges of the paper's Table 1", caption)
    rule = "At least half of those with both genes modelled are significant"
    yield Claim("The edges of the paper's Table 1 matter for the prediction", rule, *findings)


def _interplays(case: XeloxCase, both: tuple[Prediction, Prediction]) -> Iterator[Claim]:
    rules: list[tuple[tuple[Edge, ...], str, str, Callable[[float, float], bool]]] = [
        (
            case.resistant,
            "exists in resistant lines only",
            "Its median is zero in sensitive lines alone",
            lambda low, high: low == 0 != high,
        ),
        (
            case.weaker,
            "is weaker in resistant lines",
            f"Its median there is under {WEAKER} of that in sensitive lines",
            lambda low, high: abs(high) < WEAKER * abs(low),
        ),
    ]
    genes = both[0].model.regulators_.union(both[0].model.targets_)
    for edges, words, wording, rule in rules:
        spelling = modelled_edges(edges, both[0].model)
        for edge in edges:
            if edge not in spelling:
                missing = [gene for gene in edge if not match_genes([gene], genes)]
                yield untestable(f"{_name(edge)} {words}", wording, missing or edge)
                continue
            findings = []
            for own in both:
                medians = own.medians(pd.DataFrame([spelling[edge]], columns=["regulator", "target"]))
                low, high = medians.loc[0, list(CLASSES.values())]
                findings.append(
                    Finding(rule(low, high), f"median {low:.2g} in sensitive, {high:.2g} in resistant lines")
                )
            yield Claim(f"{_name(edge)} {words}", wording, *findings)


def _skill(page: Page, both: tuple[Prediction, Prediction]) -> Claim:
    tables, findings = {}, []
    for procedure, own in zip(("published", "default"), both, strict=True):
        tables[procedure] = own.performance
        auc = own.performance[own.performance["metric"] == "auc"].set_index("inputs")
        edges = auc.loc["edges"]
        baselines = ", ".join(f"{name} {value:.2f}" for name, value in auc["value"].drop("edges").items())
        evidence = f"AUC {edges['value']:.2f} ({edges['lower']:.2f} to {edges['upper']:.2f}); {baselines}"
        findings.append(Finding(edges["lower"] > 0.5, evidence))
    caption = f"Held-out skill in {len(both[0].predictions)} lines, with 95% intervals, beside the baselines."
    page.table(
        "performance", pd.concat(tables, names=["procedure"]).reset_index("procedure"), "Prediction", caption
    )
    return Claim("The edges predict the outcome's class", "The AUC's 95% interval lies above 0.5", *findings)


def _kernels(page: Page, model: NetworkProfiler) -> Claim:
    table = kernel_table(model.data_)
    caption = (
        "Weights for the line with the median response, and for the line farthest from it. A window is "
        f"widened until it holds {SMALLEST_SIZE} effective lines, so the fixed kernel is worse than it looks."
    )
    page.figure(
        "figure2", kernel_figure(table, model.modulator_.name), table, "Figure 2: kernel weights", caption
    )
    sizes = table.groupby(["kernel", "region"])["n_eff"].first()
    findings = [
        Finding(
            4 * sizes[kernel, "sparse"] < sizes[kernel, "dense"],
            f"{sizes[kernel, 'sparse']:.0f} effective lines, against {sizes[kernel, 'dense']:.0f}",
        )
        for kernel in (FIXED, BY_RANKS)
    ]
    return Claim(
        "A fixed bandwidth leaves few lines in a sparse region",
        "Under a quarter of the effective lines at the median; any window at an end loses half",
        *findings,
    )
