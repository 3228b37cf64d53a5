"""The prior of a cohort or a data set on disk."""

from pathlib import Path

from varinet.inputs.dataset import Prior
from varinet.store.files import Manifest, write_frame

FILE = "prior.parquet"


def write_prior(prior: Prior | None, folder: Path) -> list[str]:
    """The files for the manifest, whose content must also say `prior_only`."""
    if prior is None:
        (folder / FILE).unlink(missing_ok=True)
        return []
    write_frame(prior.edges, folder / FILE)
    return [FILE]


def read_prior(manifest: Manifest) -> Prior | None:
    if FILE not in manifest.content["files"]:
        return None
    return Prior(manifest.frame(FILE), manifest.content["prior_only"])
