"""Settings of NetSCCA: the arguments of the class, and the `netscca:` section."""

from typing import Annotated, Any, ClassVar, Literal

from pydantic import Field

from varinet.config.base import Settings

Part = Literal["all", "changing"]


class NetSCCASettings(Settings):
    PUBLISHED: ClassVar[dict[str, Any]] = {
        "units": "weight",
        "signed": False,
        "one_lambda1": True,
        "supported_only": False,
    }

    preset: Literal["default", "published"] = "default"
    """`published` follows the review; any key given beside it still wins."""
    n_components: Annotated[int, Field(ge=1)] | None = None
    """By default chosen by parallel analysis."""
    max_components: Annotated[int, Field(ge=1)] = 10
    """The most components that parallel analysis may choose."""
    lambda1: Annotated[float, Field(ge=0, lt=1)] | None = None
    """Sparsity, as a share of the penalty that empties a component; by default chosen on held-out samples."""
    lambda2: Annotated[float, Field(ge=0, allow_inf_nan=False)] | None = None
    """Smoothing over similar genes, where 1 weighs as much as the effects; by default chosen likewise."""
    keep: Annotated[float, Field(gt=0, le=1)] = 0.95
    """Choose the sparsest fit that keeps this share of the unpenalised fit's held-out variance."""
    units: Literal["strength", "weight"] = "strength"
    """Effects from centred, standardised expression, or from the input as it is."""
    supported_only: bool = True
    """Leave out targets with no edge above chance, and changes that do not pass the test."""
    signed: bool = True
    """Let similar genes whose effects are opposed take opposite loadings."""
    one_lambda1: bool = False
    """Give all components the smallest of their sparsity penalties, instead of each its own."""
    max_regulators: Annotated[int, Field(ge=2)] = 3000
    """Beyond this many, use the regulators with the largest effects. Memory grows with its square."""
    seed: Annotated[int, Field(ge=0)] = 0
    """Seeds the folds and the parallel analysis."""


class NetSCCAStage(NetSCCASettings):
    PUBLISHED: ClassVar[dict[str, Any]] = {**NetSCCASettings.PUBLISHED, "parts": ("all",)}

    enabled: bool = True
    """Whether the workflow runs NetSCCA."""
    parts: Annotated[tuple[Part, ...], Field(min_length=1)] = ("all", "changing")
    """Analyse the whole effects, the part of them that changes with the modulator, or both."""
