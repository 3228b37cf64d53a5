"""The demo: a simulated drug screen with a planted network, and a fit's score against it.

The gene symbols and drug names are real. Every number, and every edge, is made up.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from varinet.config.model import CALLED
from varinet.store.scan import KINDS as SCORED
from varinet.store.scan import Scan

DRUGS = ("palbociclib", "gemcitabine")
LINEAGES = ("blood", "breast", "colon", "lung", "ovary", "skin")
PROCESS = "GO:0006260"
"""DNA replication: every gene of a changing edge belongs to it, and no other gene does."""

# A coefficient along u, the drug response's rank scaled to (-1, 1), from sensitive to resistant.
SHAPES = {
    "flips": lambda u: 0.8 * np.tanh(2 * u),
    "flips back": lambda u: -0.8 * np.tanh(2 * u),
    "switches on": lambda u: 0.9 / (1 + np.exp(-6 * u)),
    "switches off": lambda u: 0.9 / (1 + np.exp(6 * u)),
    "represses more": lambda u: -0.45 * (1 + u),
    "peaks": lambda u: 0.9 * np.exp(-4 * u**2),
}
# Regulator, target, and the shape along each drug. The first two edges also cause `relapse`.
CHANGING = (
    ("CCNE1", "MCM2", "flips", None),
    ("CDC6", "MCM4", "flips back", None),
    ("CDK2", "CDC45", "switches on", "switches on"),
    ("CDT1", "MCM7", "switches off", "switches off"),
    ("GMNN", "ORC5", "represses more", "represses more"),
    ("CDK2", "POLA1", "switches on", None),
    ("ORC1", "MCM5", "peaks", None),
    ("KAT7", "ORC6", "switches off", None),
    ("CCNE1", "GINS3", "switches on", None),
    ("TOPBP1", "MCM10", None, "flips"),
    ("ORC1", "PRIM1", None, "switches off"),
    ("TOPBP1", "MCM6", None, "switches on"),
    ("CDC6", "POLA2", None, "peaks"),
    ("KAT7", "PRIM2", None, "flips back"),
    ("CCNE1", "ORC2", None, "switches on"),
    ("CDT1", "ORC4", None, "flips"),
    ("GMNN", "MCM3", None, "switches off"),
)
# Co-expressed regulators, each with its sign, that share their targets: a component for NetSCCA to find.
MODULE = {"IRF1": 1, "NFKB1": 1, "RELA": 1, "STAT1": 1, "PPARG": -1}
MODULE_TARGETS = ("BIRC3", "CCL2", "CD274", "CXCL8", "ICAM1", "IL6", "ISG15", "PTGS2", "SOD2", "TNFAIP3")
GLYCOLYSIS = ("ALDOA", "ENO1", "HK2", "LDHA", "PGK1")
MATRIX = ("ANXA1", "CDH2", "COL1A1", "FN1", "MMP2", "SERPINE1", "SPARC")
# One change of each kind along the first drug: the genes or the GO term of its finding, and what was done.
KINDS = {
    "level": (("ABCB1",), "Resistant lines have more ABCB1"),
    "set_level": (("GO:0006096",), "Resistant lines have a little more of each of five glycolytic genes"),
    "wiring": (("CDK2",), "Both edges of CDK2 switch on in resistant lines"),
    "direct": (("CCNE1", "MCM2"), "CCNE1 → MCM2 turns from negative to positive"),
    "coexpression": (("ESR1", "MUC1"), "ESR1 → MUC1 is fixed, so their correlation grows with ESR1's spread"),
    "coherence": (("GO:0062023",), "Seven matrix genes share a hidden signal in resistant lines only"),
    "spread": (("ESR1",), "ESR1 varies more among resistant lines"),
}
_REGULATORS = """
AR ATF4 CEBPA CEBPB EGR1 ELK1 ESR1 ETS1 FOS FOXA1 FOXO3 GATA3 HIF1A HNF4A IRF1 JUN KLF4 MITF MYB MYC
NFE2L2 NFKB1 NOTCH1 PAX8 PPARG RELA RUNX1 SMAD3 SNAI2 SOX2 SOX9 SPI1 SREBF1 STAT1 STAT3 TEAD1 TP53 XBP1
YAP1 ZEB1
"""
_TARGETS = """
ABCB1 ACTA2 ALDOA ANXA1 ASNS AXL BAX BCL2 BIRC3 CA9 CAV1 CCL2 CD274 CD44 CDH1 CDH2 CLDN4 COL1A1 CXCL8
DDIT3 DUSP6 EGFR ENO1 EPCAM ERBB2 FASN FN1 G6PD GCLC HK2 HMGCR HMOX1 HSPA5 ICAM1 IL6 ISG15 ITGB1 KRT18
KRT19 LDHA MCL1 MET MMP2 MUC1 NQO1 PGK1 PLAU PTGS2 SCD SERPINE1 SLC2A1 SLC7A11 SOCS3 SOD2 SPARC TFRC
TNFAIP3 VEGFA VIM
"""
REGULATORS = sorted({*_REGULATORS.split(), *(edge[0] for edge in CHANGING)})
TARGETS = sorted({*_TARGETS.split(), *(edge[1] for edge in CHANGING)})


@dataclass(frozen=True)
class Screen:
    expression: pd.DataFrame
    """Lines x genes, on a log2 scale."""
    samples: pd.DataFrame
    """Each line's lineage, ln IC50 for each drug, and relapse (yes or no)."""
    truth: pd.DataFrame
    """modulator, regulator, target, shape, and the strengths pooled, low and high of each planted edge."""


def simulate(lines: int, seed: int) -> Screen:
    """The seed draws the lines. The network is always the same, so another seed gives a second cohort."""
    random, wiring = np.random.default_rng([1, seed]), np.random.default_rng(0)
    index = pd.Index([f"SIM{seed}-{number:04d}" for number in range(1, lines + 1)], name="sample")
    lineage = random.integers(len(LINEAGES), size=lines)
    # The responses are independent, so an edge that changes with one drug is truly constant along the other.
    responses = pd.DataFrame(2.5 - 1.2 * random.gamma(4, 0.5, (lines, 2)), index, list(DRUGS))
    u = 2 * (responses.rank() - 0.5) / lines - 1

    def nuisance(genes: list[str]) -> pd.DataFrame:
        """Lineage effects, and a drift with the responses that must not be mistaken for an edge."""
        drift = wiring.normal(0, 0.5, (2, len(genes))) * (wiring.random((2, len(genes))) < 0.2)
        shifts = wiring.normal(0, 0.4, (len(LINEAGES), len(genes)))
        return pd.DataFrame(shifts[lineage] + u.to_numpy() @ drift, index, genes)

    programmes = pd.DataFrame(random.normal(size=(lines, 9)), index)
    shared = 0.5 * programmes[wiring.integers(1, 9, len(REGULATORS))].set_axis(REGULATORS, axis=1)
    shared[list(MODULE)] = np.outer(programmes[0], list(MODULE.values()))
    own, first = shared + 0.8 * random.normal(size=shared.shape), u[DRUGS[0]]
    own["ESR1"] *= np.exp(0.8 * first - 0.2)
    x = nuisance(REGULATORS) + own
    x -= x.mean()
    y = nuisance(TARGETS) + 0.7 * random.normal(size=(lines, len(TARGETS)))
    edges = _plant(wiring, u)
    effects = [x[regulator] * sum(parts.values()) for regulator, _, _, parts in edges]
    for (_, target, _, _), effect in zip(edges, effects, strict=True):
        y[target] += effect

    risk = effects[0] + effects[1]
    relapse = np.where(risk / risk.std() + random.normal(0, 0.4, lines) > 0, "yes", "no")
    samples = responses.round(4).assign(lineage=np.array(LINEAGES)[lineage], relapse=relapse)
    y["ABCB1"] += 0.9 * first
    y[list(GLYCOLYSIS)] += np.outer(0.25 * first, np.ones(len(GLYCOLYSIS)))
    y[list(MATRIX)] += np.outer(0.7 * random.normal(size=lines) * (first > 0), np.ones(len(MATRIX)))
    genes = pd.concat([x, y], axis=1).sort_index(axis=1)
    expression = genes * wiring.uniform(0.4, 0.9, genes.shape[1]) + wiring.uniform(6, 10, genes.shape[1])
    return Screen(expression.round(3).copy(), samples, _truth(edges, u, genes.std()))


Edge = tuple[str, str, dict[str, str], dict[str, Any]]
"""Regulator, target, its shape by drug, and the parts that add up to its coefficient in each line."""


def _plant(random: np.random.Generator, u: pd.DataFrame) -> list[Edge]:
    edges: list[Edge] = []
    for regulator, target, *along in CHANGING:
        shapes = {drug: shape for drug, shape in zip(DRUGS, along, strict=True) if shape}
        parts = {drug: SHAPES[shape](u[drug]) / np.sqrt(len(shapes)) for drug, shape in shapes.items()}
        edges.append((regulator, target, shapes, parts))
    for target in MODULE_TARGETS:
        edges += [(gene, target, {}, {"constant": 0.3 * sign}) for gene, sign in MODULE.items()]
    others = [gene for gene in _REGULATORS.split() if gene not in MODULE]
    reach = random.permutation(1 / np.arange(2, len(others) + 2))  # a few hubs, and many small regulators
    for target in TARGETS:
        for regulator in random.choice(others, random.integers(1, 4), replace=False, p=reach / reach.sum()):
            weight = random.uniform(0.2, 0.55) * random.choice([1, 1, -1])
            edges.append((str(regulator), target, {}, {"constant": weight}))
    return [*edges, ("ESR1", "MUC1", {}, {"constant": 0.9})]


def _truth(edges: list[Edge], u: pd.DataFrame, deviations: pd.Series) -> pd.DataFrame:
    rows = []
    for drug in DRUGS:
        for regulator, target, shapes, parts in edges:
            scale = deviations[regulator] / deviations[target]
            pooled = sum(np.mean(part) for part in parts.values())
            ends = [pooled, pooled]
            if drug in shapes:
                ends = pooled - parts[drug].mean() + parts[drug][[u[drug].idxmin(), u[drug].idxmax()]]
            strengths = np.round(scale * np.array([pooled, *ends]), 4)
            rows.append((drug, regulator, target, shapes.get(drug, "constant"), *strengths))
    return pd.DataFrame(rows, columns=["modulator", "regulator", "target", "shape", "pooled", "low", "high"])


def score(edges: pd.DataFrame, truth: pd.DataFrame) -> pd.DataFrame:
    """How many planted edges were found, and how many of the calls are planted, for each drug fitted."""
    rows = []
    for drug in truth["modulator"].drop_duplicates():
        found = edges[edges["modulator"] == drug].set_index(["regulator", "target"])
        planted = truth[truth["modulator"] == drug].set_index(["regulator", "target"])
        # An edge that flips with the other drug averages to nothing along this one.
        present = planted[planted[["pooled", "low", "high"]].abs().max(axis=1) > 0.01]
        changing = planted[planted["shape"] != "constant"]
        for question, calls, right in (
            ("edges", found, present),
            ("changing edges", found[found["q_varies"] < CALLED], changing),
        ):
            hits = len(calls.index.intersection(right.index))
            if len(found):
                recall, precision = hits / len(right), hits / len(calls) if len(calls) else np.nan
                rows.append((drug, question, len(right), len(calls), hits, recall, precision))
    columns = ["modulator", "question", "planted", "called", "correct", "recall", "precision"]
    return pd.DataFrame(rows, columns=columns).round(3)


def kinds_found(scan: Scan) -> pd.DataFrame:
    """The scan's answer to each of `KINDS`. A GO term may have a near-copy that stands for it."""
    rows = []
    for kind, (names, planted) in KINDS.items():
        name, score = SCORED[kind]
        table = scan.tables[name]
        table = table[table["modulator"] == DRUGS[0]]
        if name == "sets":
            table = table[(table["set"] + table["alike"]).str.contains(names[0])]
        else:
            table = table[table.filter(["gene", "regulator", "target"]).isin(names).all(axis=1)]
        for z, q in table[[score, f"q_{score}"]].to_numpy()[:1]:
            rows.append((kind, planted, bool(q < CALLED), z, q))
    return pd.DataFrame(rows, columns=["kind", "planted", "found", "z", "q"])


def section(scores: pd.DataFrame, table: str, kinds: str) -> dict[str, Any]:
    """The report's section on the score. `table` and `kinds` are paths in the run's folder."""
    sentences = [
        f"Along {row.modulator}, {row.correct} of the {row.planted} planted changes of an edge were found, "
        f"with {row.called - row.correct} false {'call' if row.called - row.correct == 1 else 'calls'}."
        for row in scores[scores["question"] == "changing edges"].itertuples()
    ]
    intro = (
        "These data are simulated. The gene symbols and drug names are real, but every number and edge is "
        "made up and says nothing about biology. The changing edges were planted among the genes of DNA "
        f"replication ({PROCESS}), and relapse was made to depend on two of them, "
        f"{' → '.join(CHANGING[0][:2])} and {' → '.join(CHANGING[1][:2])}."
    )
    caption = (
        f"An edge is called if it is in edges.tsv, and called changing at a false discovery rate of "
        f"{CALLED:.0%}. Recall is the share of planted edges that were called; precision, the share of calls "
        "that were planted."
    )
    others = "A fifth of the genes also drift with each drug, and their targets and sets follow them."
    return {
        "title": "Score against the planted network",
        "intro": [intro, " ".join(sentences)],
        "tables": [
            {"title": f"One change of each kind, along {DRUGS[0]}", "path": kinds, "caption": others},
            {"title": "Found against planted", "path": table, "caption": caption},
        ],
    }
