"""Every value names the sample and the column that it belongs to, and must still do so in the store.

The inputs are of every kind, and their rows are shuffled, partial and repeated.
"""

import tempfile
from dataclasses import dataclass
from pathlib import Path

import anndata
import numpy as np
import pandas as pd
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from varinet.config.inputs import InputSettings
from varinet.inputs.align import align_cohort
from varinet.inputs.prepare import prepare_cohort, sample_column
from varinet.store.dataset import read_dataset, write_dataset

COUNT, GENES, DRUGS = 48, ["G0", "G1", "G2", "G3"], ["alpha", "beta", "gamma", "delta"]
COLUMNS = [*GENES, *DRUGS]
# No two values are alike, and no column rises with another.
ORDERS = np.array([np.random.default_rng(at).permutation(COUNT) for at in range(len(COLUMNS))]).T
TRUTH = pd.DataFrame(1 + np.arange(len(COLUMNS)) + (ORDERS + 1) / 64, columns=COLUMNS)
# The numbers in one kind of ID run otherwise than those in the next.
IDS = pd.DataFrame(
    {
        "plain": [f"S{at}" for at in range(COUNT)],
        "depmap": [f"ACH-{at + 1:06}" for at in ORDERS[:, 0]],
        "sanger": [f"SIDM{at + 1:05}" for at in ORDERS[:, 1]],
        "cosmic": [str(905_000 + at) for at in ORDERS[:, 2]],
        "patient": [f"S{at}" for at in ORDERS[:, 3]],
        "tcga": [f"TCGA-AB-{1000 + at}" for at in ORDERS[:, 4]],
    }
)


@dataclass
class Writer:
    folder: Path
    random: np.random.Generator

    def some(self):
        """The same number each time, so that one table's IDs would fit another's rows."""
        return self.random.permutation(COUNT)[:-4]

    def jumbled(self, frame):
        return pd.concat([frame, frame.sample(3, random_state=self.random)]).sample(
            frac=1, random_state=self.random
        )

    def save(self, name, frame, endings=(".csv", ".tsv.gz", ".xlsx", ".parquet")):
        path = self.folder / (name + self.random.choice(endings))
        if path.suffix == ".xlsx":
            frame.to_excel(path, index=False)
        elif path.suffix == ".parquet":
            frame.to_parquet(path, index=False)
        else:
            frame.to_csv(path, index=False, sep="," if path.suffix == ".csv" else "\t")
        return path

    def expression(self, ids, rows):
        frame = self.jumbled(TRUTH.loc[rows, self.random.permutation(GENES)].set_axis(ids[rows]))
        way = self.random.choice(["rows", "columns", "h5ad"])
        if way == "h5ad":
            frame = frame[~frame.index.duplicated()].rename_axis(None)
            obs, var = (pd.DataFrame(index=names.astype(object)) for names in frame.axes)
            anndata.AnnData(frame.to_numpy(), obs, var).write_h5ad(self.folder / "expression.h5ad")
            return self.folder / "expression.h5ad"
        if way == "rows":
            table = frame.T.reset_index(names="gene")
            return self.save("expression", table, (".csv", ".tsv.gz", ".xlsx"))
        return self.save("expression", frame.reset_index(names="sample"))

    def wide(self, ids, heading, have):
        """Two tables with two drugs each, and the ID in any column."""
        paths = []
        for drugs in (DRUGS[::2], DRUGS[1::2]):
            frame = pd.concat([TRUTH.loc[have[drug], drug] for drug in drugs], axis=1)
            frame = self.jumbled(frame.assign(**{heading: ids}))
            paths.append(self.save(drugs[0], frame[self.random.permutation(frame.columns)]))
        return paths

    def links(self):
        names = {"depmap": "ModelID", "sanger": "SangerModelID", "cosmic": "COSMICID"}
        return self.save("Model", self.jumbled(IDS[list(names)].rename(columns=names)))

    def long(self, have, **ids):
        parts = [
            pd.DataFrame({heading: IDS[kind] for heading, kind in ids.items()})
            .assign(DATASET="GDSC2", DRUG_ID=at, DRUG_NAME=drug, LN_IC50=TRUTH[drug])
            .loc[have[drug]]
            for at, drug in enumerate(DRUGS)
        ]
        return self.save("dose_response", self.jumbled(pd.concat(parts)))

    def prism(self, have, lines_in_rows):
        frame = pd.concat([TRUTH.loc[have[drug], drug] for drug in DRUGS], axis=1).rename(IDS["depmap"])
        compounds = {drug: f"BRD-K0000000{at}::2.5::HTS" for at, drug in enumerate(DRUGS)}
        frame = frame[self.random.permutation(DRUGS)].rename(columns=compounds)
        frame = self.jumbled(frame) if lines_in_rows else frame.T
        listed = pd.DataFrame({"IDs": compounds.values(), "Drug.Name": DRUGS})
        if lines_in_rows:
            listed = listed.set_axis(["column_name", "name"], axis=1).assign(broad_id="BRD")
        matrix = self.save("matrix", frame.reset_index(names=""), (".csv", ".tsv.gz"))
        return [matrix, self.save("compounds", self.jumbled(listed))]

    def patients(self, have):
        table = pd.DataFrame({"PATIENT_ID": IDS["patient"], "SAMPLE_ID": IDS["plain"]})
        return [
            self.save("clinical_sample", self.jumbled(table)),
            *self.wide(IDS["patient"], "PATIENT_ID", have),
        ]


KINDS = {
    "plain tables": (IDS["plain"], lambda write, have: write.wide(IDS["plain"], "sample", have)),
    "GDSC": ("DATA." + IDS["cosmic"], lambda write, have: [write.long(have, COSMIC_ID="cosmic")]),
    "GDSC linked": (
        IDS["depmap"],
        lambda write, have: [write.long(have, SANGER_MODEL_ID="sanger"), write.links()],
    ),
    "PRISM by line": (IDS["depmap"], lambda write, have: write.prism(have, True)),
    "PRISM by compound, linked": (
        "DATA." + IDS["cosmic"],
        lambda write, have: [*write.prism(have, False), write.links()],
    ),
    "cBioPortal": (IDS["plain"], Writer.patients),
    "TCGA": (IDS["tcga"] + "-01A-11R-A12P-07", lambda write, have: write.wide(IDS["tcga"], "case", have)),
    "aligner": ("run_1/" + IDS["plain"] + ".bam", lambda write, have: write.wide(IDS["plain"], "id", have)),
}
examples = settings(derandomize=True, deadline=None, max_examples=4, phases=[Phase.generate])


def check(cohort, ids, rows, have, folder):
    """`alpha` and `beta` are modulators, and `gamma` is the covariate."""
    for drug in DRUGS[:2]:
        write_dataset(cohort.dataset(drug), folder / drug)
        data = read_dataset(folder / drug)
        found = pd.Index(ids).get_indexer(data.samples)
        assert set(found) == set(rows) & set(have[drug]) & set(have["gamma"])
        stored = pd.concat([data.expression, data.modulator.values, data.covariates], axis=1)
        np.testing.assert_array_equal(stored, TRUTH.loc[found, [*GENES, drug, "gamma"]])


@pytest.mark.parametrize("kind", KINDS)
@examples
@given(seed=st.integers(0, 10**6))
def test_from_files(kind, seed):
    with tempfile.TemporaryDirectory() as folder:
        write = Writer(Path(folder), np.random.default_rng([seed, len(kind)]))
        ids, tables = KINDS[kind]
        rows, have = write.some(), {drug: write.some() for drug in DRUGS}
        files = {
            "expression": write.expression(ids, rows),
            "samples": list(write.random.permutation(tables(write, have))),
        }
        module = {"name": "module", "kind": "module", "columns": ["delta", "alpha"]}
        asked = InputSettings.parse(files | {"modulators": [*DRUGS[:2], module], "covariates": "gamma"})
        cohort = prepare_cohort(asked)
        check(cohort, ids, rows, have, write.folder)

        sources = cohort.dataset("module").modulator.sources
        np.testing.assert_array_equal(sources, TRUTH.set_axis(ids).loc[sources.index, ["delta", "alpha"]])
        outcome = sample_column(asked, "delta", cohort.samples)
        expected = TRUTH.loc[have["delta"], "delta"].rename(ids).reindex(cohort.samples)
        np.testing.assert_array_equal(outcome, expected)


@examples
@given(seed=st.integers(0, 10**6))
def test_from_frames(seed):
    with tempfile.TemporaryDirectory() as folder:
        write = Writer(Path(folder), np.random.default_rng(seed))
        rows, have = write.some(), {drug: write.some() for drug in DRUGS}
        drugs = pd.concat([TRUTH.loc[have[drug], drug] for drug in DRUGS[:2]], axis=1)
        parts = TRUTH.loc[rows, GENES], drugs, TRUTH.loc[have["gamma"], ["gamma"]]
        expression, modulators, covariates = (write.jumbled(part.rename(IDS["plain"])) for part in parts)
        cohort = align_cohort(expression, modulators, covariates=covariates)
        check(cohort, IDS["plain"], rows, have, write.folder)
