"""A run's `Cohort` on disk."""

from collections.abc import Collection
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pandas as pd

from varinet.config.inputs import ModulatorSettings
from varinet.inputs.cohort import Cohort, Measured
from varinet.store.files import Manifest, join_parts, take_part, write_frame, write_manifest
from varinet.store.matrix import SharedMatrix, fill
from varinet.store.prior import read_prior, write_prior

MANIFEST = "cohort.json"
FILES = SAMPLES, GAPS, NOTES = ("samples.parquet", "gaps.parquet", "notes.parquet")


def write_cohort(cohort: Cohort, folder: Path) -> None:
    measured = list(cohort.modulators.values())
    parts = {"covariate": cohort.covariates, "unit": cohort.units, "column": cohort.columns}
    parts |= {f"modulator {number}": each.sources for number, each in enumerate(measured)}
    write_frame(join_parts(parts, cohort.samples), folder / SAMPLES)
    samples, genes = np.nonzero(cohort.gaps.to_numpy())
    gaps = {"sample": cohort.samples[samples], "gene": cohort.gaps.columns[genes].astype("str")}
    write_frame(pd.DataFrame(gaps), folder / GAPS)
    notes = {"": cohort.notes} | {name: each.notes for name, each in cohort.modulators.items()}
    write_frame(pd.concat(notes, names=["modulator"]).reset_index(level=0).astype("str"), folder / NOTES)
    content = {
        "matrix": asdict(SharedMatrix.write(cohort.expression, cohort.regulators, folder)),
        "modulators": [
            {"settings": each.settings.model_dump(mode="json"), "files": each.files, "problem": each.problem}
            for each in measured
        ],
        "automatic": cohort.automatic,
        "genes": list(cohort.expression.columns),
        "regulators": list(cohort.regulators),
        "targets": list(cohort.targets),
        "labels": {"gene": cohort.gene_labels, "sample": cohort.sample_labels},
        "prior_only": bool(cohort.prior and cohort.prior.only),
    }
    write_manifest(folder / MANIFEST, [*FILES, *write_prior(cohort.prior, folder)], content)


class StoredCohort:
    def __init__(self, folder: Path) -> None:
        self._manifest = Manifest(folder / MANIFEST)
        self.matrix = SharedMatrix(**self._manifest.content["matrix"])
        self.labels: dict[str, dict[str, str]] = self._manifest.content["labels"]

    def read(self, names: Collection[str] | None = None) -> Cohort:
        """With these modulators, or with all."""
        content, table = self._manifest.content, self._manifest.frame(SAMPLES).set_index("sample")
        genes, regulators, targets = (
            pd.Index(content[role], dtype="str") for role in ("genes", "regulators", "targets")
        )
        values = np.full((len(genes), len(table)), np.nan)
        fill(values, genes, table.index, self.matrix.find(self._manifest.folder))
        notes, units = self._manifest.frame(NOTES), take_part(table, "unit")

        def notes_of(name: str) -> pd.DataFrame:
            return notes[notes["modulator"] == name].drop(columns="modulator").reset_index(drop=True)

        modulators = {}
        for number, each in enumerate(content["modulators"]):
            if names is not None and each["settings"]["name"] not in names:
                continue
            settings, sources = (
                ModulatorSettings.parse(each["settings"]),
                take_part(table, f"modulator {number}"),
            )
            modulators[settings.name] = Measured(
                settings, sources, each["files"], notes_of(settings.name), each["problem"]
            )
        return Cohort(
            expression=pd.DataFrame(values.T, table.index, genes, copy=False),
            gaps=self._gaps(table.index, genes),
            regulators=regulators,
            targets=targets,
            modulators=modulators,
            covariates=take_part(table, "covariate"),
            automatic=tuple(content["automatic"]),
            units=units.iloc[:, 0] if units.shape[1] else None,
            columns=take_part(table, "column"),
            gene_labels=self.labels["gene"],
            sample_labels=self.labels["sample"],
            notes=notes_of(""),
            prior=read_prior(self._manifest),
        )

    def _gaps(self, samples: pd.Index, genes: pd.Index) -> pd.DataFrame:
        cells = self._manifest.frame(GAPS)
        genes = genes[genes.isin(cells["gene"])]
        gaps = np.zeros((len(samples), len(genes)), bool)
        gaps[samples.get_indexer(cells["sample"]), genes.get_indexer(cells["gene"])] = True
        return pd.DataFrame(gaps, samples, genes)
