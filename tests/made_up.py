"""Made-up data in which no edge changes, or exactly one does, for the tests and the benchmarks."""

import numpy as np
import pandas as pd

PAIRS = 6


def arguments(regulators, targets, modulator):
    """For `scan`. Regulator Rk acts on target Tk."""
    names = [[f"{kind}{k}" for k in range(PAIRS)] for kind in "RT"]
    table = pd.DataFrame(np.hstack([regulators, targets]), columns=names[0] + names[1]).rename("s{}".format)
    modulator = pd.Series(modulator, table.index, name="m")
    return {"expression": table, "modulators": modulator, "regulators": names[0], "targets": names[1]}


def noise(rng, n):
    return rng.normal(size=(n, PAIRS))


def saturating(rng):
    """One fixed curve, and a regulator whose level follows the modulator."""
    m = rng.normal(size=400)
    x = 0.5 * m[:, None] + noise(rng, 400)
    return arguments(x, 2 / (1 + np.exp(-1.5 * (x + 1))) + 0.3 * noise(rng, 400), m)


def target_floor(rng):
    """A straight link seen through a detection floor, and a target whose level follows the modulator."""
    m, x = rng.normal(size=400), noise(rng, 400)
    return arguments(x, np.log2(1 + 2 ** (1.4 * x + 1.2 * m[:, None] + 1.2 * noise(rng, 400) + 1)), m)


def counts(rng):
    """Poisson counts, normalised and logged, whose means rise sevenfold."""
    m, x = rng.uniform(size=1000), noise(rng, 1000)
    y = 0.7 * x + 0.5 * noise(rng, 1000)
    size = np.exp(0.2 * rng.normal(size=1000))[:, None]
    x, y = (np.log1p(rng.poisson(size * np.exp(v + 2 * (m[:, None] - 0.5) + 0.3)) / size) for v in (x, y))
    return arguments(x, y, m)


def counts_depth(rng, genes=1000):
    """Only the depth moves, fourfold, among enough genes to measure it."""
    m, x = rng.uniform(size=1000), noise(rng, 1000)
    rest = 0.5 * rng.normal(size=(1000, genes)) + rng.normal(-1, 1, genes)
    size = np.exp(1.4 * (m - 0.5) + 0.2 * rng.normal(size=1000))[:, None]
    x, y, rest = (
        np.log1p(rng.poisson(size * np.exp(v + 0.3)) / size)
        for v in (x, 0.7 * x + 0.5 * noise(rng, 1000), rest)
    )
    given = arguments(x, y, m)
    others = pd.DataFrame(rest, given["expression"].index).add_prefix("other")
    return given | {"expression": given["expression"].join(others)}


def noisy_regulator(rng):
    """The regulator's spread doubles, and the assay's noise stays the same."""
    m = rng.uniform(size=600)
    x = noise(rng, 600) * (0.7 * 2**m)[:, None]
    return arguments(x + 0.6 * noise(rng, 600), 0.8 * x + 0.5 * noise(rng, 600), m)


def donors(rng):
    """20 donors of 50 cells, cases against controls. Donors differ only in their means."""
    donor = np.repeat(np.arange(20), 50)
    x, e = (np.sqrt(0.2) * noise(rng, 20)[donor] + np.sqrt(0.8) * noise(rng, 1000) for _ in range(2))
    given = arguments(x, 0.7 * x + 0.7 * e, np.array(["case", "control"])[donor % 2])
    return given | {"units": pd.Series(donor, given["expression"].index)}


def replicates(rng):
    """100 lines, each measured three times under its own ID."""
    x = noise(rng, 100)
    x, y = (np.repeat(v, 3, axis=0) + 0.2 * noise(rng, 300) for v in (x, 0.7 * x + 0.7 * noise(rng, 100)))
    return arguments(x, y, np.repeat(rng.normal(size=100), 3))


def one_change(rng):
    """P -> A -> B -> D and C -> B, with every gene a regulator and a target. Only A -> B changes."""
    m, (p, c, e, f, g) = rng.uniform(-1, 1, 500), rng.normal(size=(5, 500))
    a = 0.7 * p + 0.7 * e
    b = (0.5 + 0.6 * m) * a + 0.7 * c + 0.5 * f
    table = pd.DataFrame({"P": p, "C": c, "A": a, "B": b, "D": 0.7 * b + 0.7 * g}).rename("s{}".format)
    return {"expression": table, "modulators": pd.Series(m, table.index, name="m")}


def duplicates_in_classes(rng):
    """100 lines in two classes, each measured twice, with nothing but their expression to tell."""
    lines = rng.normal(size=(100, 5)) @ rng.normal(size=(5, 40)) / 3 + rng.normal(size=(100, 40))
    table = pd.DataFrame(np.repeat(lines, 2, axis=0) + 0.2 * rng.normal(size=(200, 40))).add_prefix("G")
    classes = np.repeat(rng.choice(["a", "b"], 100), 2)
    return {"expression": table, "modulators": pd.Series(classes, name="m")}


def smoothed(rng):
    """Independent genes that drift, each cell replaced by the mean of its 15 nearest, as imputation does."""
    m = rng.uniform(size=400)
    cells = rng.normal(size=(400, 20)) + 3 * np.outer(m, rng.normal(size=20))
    near = np.argsort(((cells[:, None] - cells) ** 2).sum(axis=2), axis=1)[:, :15]
    return {
        "expression": pd.DataFrame(cells[near].mean(axis=1)).add_prefix("G"),
        "modulators": pd.Series(m, name="m"),
    }


def random_network(rng, genes=15):
    """A random directed network in which one edge changes. Also returns that pair."""
    m, values = rng.uniform(-1, 1, 500), np.zeros((500, genes))
    changed = rng.integers(3, genes)
    for gene in range(genes):
        parents = rng.permutation(gene)[: rng.integers(1, 4)]
        slopes = np.tile(rng.choice([-1, 1], len(parents)) * rng.uniform(0.4, 0.7, len(parents)), (500, 1))
        if gene == changed:
            slopes[:, 0] += 0.6 * m
            pair = {f"G{parents[0]}", f"G{gene}"}
        values[:, gene] = (slopes * values[:, parents]).sum(axis=1) + 0.7 * rng.normal(size=500)
        values[:, gene] /= values[:, gene].std()
    return {"expression": pd.DataFrame(values).add_prefix("G"), "modulators": pd.Series(m, name="m")}, pair


def both_ways(given):
    """The same data with every pair tested in both directions, as by default."""
    genes = [*given.get("regulators", ()), *given.get("targets", ())] or None
    return given | {"regulators": genes, "targets": genes}


NULLS = (
    *(saturating, target_floor, counts, counts_depth, noisy_regulator),
    *(donors, replicates, duplicates_in_classes, smoothed),
)
