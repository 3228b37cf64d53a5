"""A small cohort with many columns to screen: planted ones, nulls, and some that cannot be used."""

import numpy as np
import pandas as pd
import yaml

HOSTILE = "=drug </script><img src=x onerror=alert(1)> 'A' {x} $(touch hacked)"
SET = "<b>first</b> six"


def tables(lines=240, seed=0):
    """Genes g0 to g5 fall with the drug and with its twin, g9 marks the mutation, and g10 -> g11 flips."""
    random = np.random.default_rng(seed)
    index = pd.Index([f"line{number:03}" for number in range(lines)], name="sample")
    drug, mutation = random.normal(size=lines), random.integers(2, size=lines)
    values = random.normal(size=(lines, 24))
    values[:, :6] -= 0.6 * drug[:, None]
    values[:, 9] += 1.2 * mutation
    values[:, 11] = 0.6 * values[:, 11] + np.tanh(2 * drug) * values[:, 10]
    columns = {
        HOSTILE: drug,
        "twin": np.where(np.arange(lines) < 120, drug + random.normal(size=lines), np.nan),
        "mutation": mutation,
        **{f"null {number}": random.normal(size=lines) for number in range(2)},
        "null classes": random.choice(["a", "b", "c"], lines),
        "site": random.choice(["lung", "skin"], lines),
        "constant": 1,
        "rare": np.where(np.arange(lines) < 5, drug, np.nan),
        "typo": ["1.5x", *drug[1:].round(3)],
        "barcode": 90_000 + 7 * np.arange(lines),
    }
    genes = [f"g{number}" for number in range(values.shape[1])]
    return pd.DataFrame(values + 8, index, genes).round(4), pd.DataFrame(columns, index).round(4)


def write(folder, **screen):
    """The options of `varinet screen` for these files. It writes to `out` where it is started."""
    expression, samples = tables()
    expression.to_csv(folder / "genes.tsv", sep="\t")
    samples.to_csv(folder / "samples.tsv", sep="\t")
    (folder / "sets.gmt").write_text("\t".join([SET, "", *expression.columns[:6]]))
    (folder / "screen.yaml").write_text(yaml.safe_dump({"screen": screen, "model": {"subsamples": 2}}))
    return [
        *("--configfile", folder / "screen.yaml", "--expression", folder / "genes.tsv"),
        *("--samples", folder / "samples.tsv", "--sets", folder / "sets.gmt", "--covariate", "site"),
        *("--outdir", "out", "--cores", "1"),
    ]
