"""Figure 2 of the GIC paper: two genes whose correlation differs between sensitive and resistant lines."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
from scipy.special import ndtr

from varinet.config.cases import AmlCase
from varinet.config.model import CALLED
from varinet.inputs.dataset import Dataset
from varinet.inputs.official.genes import match_genes
from varinet.model.centring import Centring
from varinet.networks.encoding import covariate_rows
from varinet.profiler import NetworkProfiler
from varinet.studies.cases.aml import modelled_genes
from varinet.studies.cases.aml_plots import pair_figure
from varinet.studies.cases.claims import Claim, Finding, untestable
from varinet.studies.cases.draws import ENDS, response_groups
from varinet.studies.cases.page import Page


def pair_claims(page: Page, case: AmlCase, models: Sequence[NetworkProfiler]) -> Iterator[Claim]:
    if case.pair is None:
        return
    claim = f"The correlation of {' and '.join(case.pair)} depends on the response"
    rule = (
        f"Fisher's test of sensitive against resistant lines passes {CALLED} for a drug, corrected for their "
        f"number; by default, an edge between the two has q < {CALLED}"
    )
    drugs = [model.data_ for model in models]
    spelling = match_genes(case.pair, modelled_genes(drugs))
    if missing := [gene for gene in case.pair if gene not in spelling]:
        yield untestable(claim, rule, missing)
        return
    pair = [spelling[gene] for gene in case.pair]
    table = pd.concat(_correlations(data, pair) for data in drugs)
    r, adjusted, lines = (table[column].unstack()[ENDS] for column in ("r", "r_given_covariates", "lines"))
    z = np.arctanh(r).diff(axis=1).iloc[:, 1].abs() / np.sqrt((1 / (lines - 3)).sum(axis=1))
    drug, p = z.idxmax(), min(2 * ndtr(-z.max()) * len(z), 1)

    def words(own: pd.DataFrame) -> str:
        return "r = {:z.2f} in sensitive, {:z.2f} in resistant lines".format(*own.loc[drug])

    edges = pd.concat(model.edges() for model in models)
    q = edges["q_varies"][edges["regulator"].isin(pair) & edges["target"].isin(pair)].min()
    tested = "no edge between them is selected and tested" if np.isnan(q) else f"smallest q = {q:.2g}"
    published = Finding(p < CALLED, f"{drug}: {words(r)}; p = {p:.2g}")
    yield Claim(
        claim, rule, published, Finding(q < CALLED, f"{tested}; given the covariates, {words(adjusted)}")
    )

    figure = pair_figure(pd.concat(_points(data, pair) for data in drugs), pair)
    caption = "Sensitive and resistant lines are the outer quartiles; moderate ones lie from 40% to 60%."
    page.figure("figure2", figure, table.reset_index(), f"Figure 2: {' and '.join(pair)}", caption)


def _correlations(data: Dataset, pair: list[str]) -> pd.DataFrame:
    rows = {}
    for group, lines in {"all": data.samples, **response_groups(data)}.items():
        genes = data.expression.loc[lines, pair].to_numpy().T
        z = covariate_rows(data.covariates, data.covariates.loc[lines])
        adjusted = Centring(np.ones(len(lines)), z).centre(genes)
        rows[data.modulator.name, group] = (len(lines), np.corrcoef(genes)[0, 1], np.corrcoef(adjusted)[0, 1])
    index = pd.MultiIndex.from_tuples(rows, names=["modulator", "group"])
    return pd.DataFrame(list(rows.values()), index, ["lines", "r", "r_given_covariates"])


def _points(data: Dataset, pair: list[str]) -> pd.DataFrame:
    points = (
        data.expression[pair]
        .set_axis(["x", "y"], axis=1)
        .assign(modulator=data.modulator.name, group="other")
    )
    for group, lines in response_groups(data).items():
        points.loc[lines, "group"] = group
    return points
