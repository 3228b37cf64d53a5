"""Small fitted models of every kind, with one edge that flips sign, for the figures and the report."""

from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd

from varinet import NetworkProfiler, drug_module, survival
from varinet.inputs.align import align

# Names that HTML, Plotly, mathtext, a legend and a JavaScript object would each act on.
REGULATOR, TARGET = "</script><b>", "$\\nope$"
GENES = [REGULATOR, TARGET, "constructor", "A&amp;B", "SPI1", "007"]
MODULATOR = "<i>$\\dose$"
CLASSES = ["_<u>early", "$\\mid$", "late"]
KINDS = [
    "value",
    "classes",
    "many",
    "values",
    "mixed",
    "module",
    "survival",
    "pooled",
    "published",
    "untested",
    "empty",
]


def screen(samples=180):
    """REGULATOR → TARGET runs from negative to positive along the modulator; SPI1 → 007 is constant."""
    rng = np.random.default_rng(0)
    names = [f"<img src=x onerror=alert({i})>" if i < 2 else f"line {i}" for i in range(samples)]
    u = pd.Series(rng.uniform(-1, 1, samples), names)
    expression = pd.DataFrame(rng.normal(size=(samples, len(GENES))), names, GENES)
    expression[TARGET] = 1.5 * u * expression[REGULATOR] + 0.4 * expression[TARGET]
    expression["007"] += expression["SPI1"]
    expression["A&amp;B"] -= expression["constructor"]
    return expression + 8, np.exp(2 * u).rename(MODULATOR)


@cache
def fitted(kind):
    expression, dose = screen()
    other = pd.Series(np.random.default_rng(1).normal(size=len(dose)), dose.index, name="other")
    settings = {"subsamples": 4, "progress": False}
    modulator = {
        "classes": lambda: pd.qcut(dose, 3, labels=CLASSES),
        "many": lambda: pd.qcut(dose, 12, labels=False).map("tissue number {}".format),
        "values": lambda: pd.concat([dose, dose + other.rename(None)], axis=1).set_axis(["a", "b"], axis=1),
        "mixed": lambda: pd.concat([dose, (other > 0).map({True: "x", False: "y"})], axis=1),
        "module": lambda: drug_module(pd.DataFrame({"a": dose, "b": dose + 0.3 * other}), "module"),
        "survival": lambda: survival((1 / dose).rename("months"), (other > -1).rename("died")),
        "pooled": lambda: None,
        "null": lambda: other,
    }.get(kind, lambda: dose)()
    if kind == "published":
        settings |= {"preset": "published", "grid": 8, "subsamples": 0}
    if kind == "untested":
        settings |= {"test_variation": False, "validate_fit": False, "subsamples": 0}
    if kind == "empty":
        return NetworkProfiler(**settings).fit(expression, dose, regulators=["constructor"], targets=["SPI1"])
    return NetworkProfiler(**settings).fit(expression.assign(FLAT=1.0), modulator)


@cache
def labelled():
    """The same screen under IDs. Two of its genes share a symbol."""
    expression, dose = screen()
    samples = [f"DATA.{i}" for i in range(len(dose))]
    expression = expression.set_axis(samples).set_axis([f"ENSG{i}" for i in range(1, 7)], axis=1)
    expression["ENSG1"] += 0.5 * np.log(dose.to_numpy())  # so that the markers' figure has a gene to name
    data = align(expression, dose.set_axis(samples).rename("dose"))
    symbols = dict(zip(expression, ["TP53", "MDM2", "JUN", "FOS", "SPI1", "SPI1"], strict=True))
    names = {sample: sample.replace("DATA.", "HCC-") for sample in samples}
    data = replace(data, gene_labels=symbols, sample_labels=names)
    return NetworkProfiler(subsamples=4, progress=False).fit_dataset(data)
