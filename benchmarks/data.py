"""The benchmarks' inputs: GDSC cell lines, and larger tables generated with their correlation."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

DRUG = "Quizartinib"
FACTORS = 200


@dataclass(frozen=True)
class Problem:
    expression: pd.DataFrame
    modulator: pd.Series
    regulators: list[str]
    targets: list[str]

    def arguments(self) -> tuple:
        """What `NetworkProfiler.fit` takes."""
        return self.expression, self.modulator, self.regulators, self.targets

    def write(self, folder: Path) -> list[str | Path]:
        """Write the files that a user would have, and return the options of `varinet run` for them."""
        folder.mkdir(parents=True, exist_ok=True)
        self.expression.T.round(4).rename_axis("gene").to_csv(folder / "expression.tsv", sep="\t")
        self.modulator.rename_axis("sample").to_csv(folder / "samples.tsv", sep="\t")
        (folder / "regulators.txt").write_text("\n".join(self.regulators))
        (folder / "targets.txt").write_text("\n".join(self.targets))
        return [
            *("--expression", folder / "expression.tsv", "--samples", folder / "samples.tsv"),
            *("--regulators", folder / "regulators.txt", "--targets", folder / "targets.txt"),
            *("--modulator", str(self.modulator.name), "--outdir", folder / "run"),
        ]


@cache
def gdsc_expression(data: Path) -> pd.DataFrame:
    """Lines x genes, the most variable genes first."""
    if not (data / "gdsc").is_dir():
        raise SystemExit(f"{data} has no gdsc/ folder. Give --data; benchmarks/README.md lists the files.")
    expression = pd.read_csv(data / "gdsc/expression_rma.tsv.gz", sep="\t", index_col=0).T
    expression.index = expression.index.str.removeprefix("DATA.")
    return expression[expression.var().sort_values(ascending=False).index]


@cache
def drug_responses(data: Path) -> pd.DataFrame:
    """Lines x the drugs of GDSC1, as ln IC50."""
    columns = ["DATASET", "COSMIC_ID", "DRUG_NAME", "LN_IC50"]
    screens = pd.read_csv(
        data / "gdsc/dose_response.tsv.gz", sep="\t", usecols=columns, dtype={"COSMIC_ID": str}
    )
    return screens[screens["DATASET"] == "GDSC1"].pivot_table("LN_IC50", "COSMIC_ID", "DRUG_NAME")


@cache
def _read_gdsc(data: Path) -> tuple[pd.DataFrame, pd.Series]:
    """The lines that have both expression and a response to `DRUG`."""
    expression, response = gdsc_expression(data), drug_responses(data)[DRUG].dropna()
    lines = expression.index.intersection(response.index).sort_values()
    return expression.loc[lines], response[lines]


def gdsc(data: Path, regulators: int, targets: int | None = None, samples: int | None = None) -> Problem:
    """The most variable genes regulate a random draw of the others, or else each other."""
    expression, response = _read_gdsc(data)
    genes = list(expression.columns[:regulators])
    others = np.random.default_rng(0).permutation(expression.columns[regulators:])[: targets or 0].tolist()
    return Problem(expression[genes + others][:samples], response[:samples], genes, others or genes)


def generated(data: Path, regulators: int, targets: int, samples: int) -> Problem:
    """Any number of genes and samples.

    Each gene takes a real gene's loadings on GDSC's leading principal components, and noise of its own for
    the rest of its variance. One target in fifty also gets an edge that changes sign along the modulator.
    """
    real, _ = _read_gdsc(data)
    rng = np.random.default_rng(0)
    _, size, axes = np.linalg.svd((real - real.mean()) / real.std(ddof=0), full_matrices=False)
    others = np.resize(rng.permutation(np.arange(regulators, real.shape[1])), targets)
    model = np.r_[np.arange(regulators), others]
    loadings = size[:FACTORS, None] * axes[:FACTORS, model] / np.sqrt(len(real))
    values = rng.standard_normal((samples, FACTORS)) @ loadings
    values += np.sqrt(1 - (loadings**2).sum(axis=0)) * rng.standard_normal(values.shape)

    modulator = rng.standard_normal(samples)
    varying = np.arange(regulators, regulators + targets, 50)
    values[:, varying] += (
        0.5 * np.tanh(modulator)[:, None] * values[:, rng.integers(regulators, size=len(varying))]
    )

    # A real gene's name is used once, so that enrichment has symbols to work with.
    names = pd.Series(real.columns[model])
    copy = names.groupby(names).cumcount()
    names = names.where(copy == 0, names + "_copy" + copy.astype(str)).tolist()
    index = [f"line{i:05}" for i in range(samples)]
    expression = pd.DataFrame(
        real.mean().to_numpy()[model] + real.std().to_numpy()[model] * values, index, names
    )
    return Problem(
        expression, pd.Series(modulator, index, name="response"), names[:regulators], names[regulators:]
    )
