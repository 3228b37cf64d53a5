"""A `Dataset` on disk: whole, or in a run as what it adds to the cohort's matrix."""

import shutil
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
import pandas as pd

from varinet.inputs.dataset import Dataset, Modulator
from varinet.store.files import Manifest, join_parts, take_part, write_frame, write_manifest
from varinet.store.matrix import SharedMatrix, fill, write_matrix
from varinet.store.prior import read_prior, write_prior

MANIFEST = "dataset.json"
FILES = EXPRESSION, SAMPLES, NOTES = ("expression.parquet", "samples.parquet", "notes.parquet")


def write_dataset(data: Dataset, folder: Path, shared: SharedMatrix | None = None) -> None:
    """With a `shared` matrix, only genes whose values differ from it are written, such as those with gaps."""
    own = data.expression
    if shared:
        values = np.full(own.shape[::-1], np.nan)
        fill(values, own.columns, data.samples, shared.find(folder))
        own = own.loc[:, (own.to_numpy() != values.T).any(axis=0)]
    write_matrix(own, data.regulators, folder / EXPRESSION)
    parts = {
        "value": data.modulator.values,
        "source": data.modulator.sources,
        "covariate": data.covariates,
        "unit": data.units,
        "column": data.columns,
    }
    write_frame(join_parts(parts, data.samples), folder / SAMPLES)
    write_frame(data.notes.astype("str"), folder / NOTES)
    content = {
        "modulator": {"name": data.modulator.name, "kind": data.modulator.kind},
        "cohort": shared and asdict(shared),
        "genes": list(data.expression.columns),
        "regulators": list(data.regulators),
        "targets": list(data.targets),
        "gene_labels": data.gene_labels,
        "sample_labels": data.sample_labels,
        "prior_only": bool(data.prior and data.prior.only),
    }
    write_manifest(folder / MANIFEST, [*FILES, *write_prior(data.prior, folder)], content)


def copy_dataset(source: Path, folder: Path) -> None:
    """Within one run."""
    for name in (*Manifest(source / MANIFEST).content["files"], MANIFEST):
        shutil.copyfile(source / name, folder / name)


def read_outline(folder: Path) -> Dataset:
    """The data set without its expression values."""
    return _outline(Manifest(folder / MANIFEST))


def _outline(manifest: Manifest) -> Dataset:
    content, samples = manifest.content, manifest.frame(SAMPLES).set_index("sample")
    values, sources, covariates, units, columns = (
        take_part(samples, role) for role in ("value", "source", "covariate", "unit", "column")
    )
    return Dataset(
        samples[[]],
        Modulator(**content["modulator"], values=values, sources=sources),
        covariates,
        pd.Index(content["regulators"], dtype="str"),
        pd.Index(content["targets"], dtype="str"),
        manifest.frame(NOTES),
        units=units.iloc[:, 0] if units.shape[1] else None,
        columns=columns,
        # Format 1 has no labels.
        gene_labels=content.get("gene_labels", {}),
        sample_labels=content.get("sample_labels", {}),
        prior=read_prior(manifest),
    )


def read_dataset(folder: Path, targets: slice | None = None) -> Dataset:
    manifest = Manifest(folder / MANIFEST)
    data = _outline(manifest)
    genes = pd.Index(manifest.content["genes"], dtype="str").sort_values()
    if targets is not None:
        data = replace(data, targets=data.targets[targets])
        genes = data.regulators.union(data.targets)
    values = np.full((len(genes), len(data.samples)), np.nan)
    if shared := manifest.content.get("cohort"):
        fill(values, genes, data.samples, SharedMatrix(**shared).find(folder))
    fill(values, genes, data.samples, manifest.check(EXPRESSION))
    return replace(data, expression=pd.DataFrame(values.T, data.samples, genes, copy=False))
