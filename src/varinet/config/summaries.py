"""Settings of the summary networks: the `summaries:` section."""

from typing import Annotated, Any, ClassVar, Literal

from pydantic import ConfigDict, Field, field_validator

from varinet.config.base import Settings
from varinet.config.model import CALLED


class SummarySettings(Settings):
    model_config = ConfigDict(coerce_numbers_to_str=True)  # COSMIC IDs are numbers in YAML
    PUBLISHED: ClassVar[dict[str, Any]] = {
        "units": "weight",
        "supported_only": False,
        "at_least": 1,
        "at_most": None,
        "list_edges_per_gene": None,
        "hubs_by": "degree",
        "same_sign": False,
        "change_points": 10,
    }

    preset: Literal["default", "published"] = "default"
    """`published` follows the papers; any key given beside it still wins."""
    groups: str | dict[str, list[str]] | None = None
    """A column with classes, or lists of samples by name. By default the modulator's ends or classes."""
    tail: Annotated[float, Field(gt=0, le=0.5)] = 0.25
    """The share of samples in the `low` (sensitive) and in the `high` (resistant) group."""
    units: Literal["strength", "weight"] | None = None
    """Standard deviations or the input's own units; by default those the model ranks by."""
    supported_only: bool = True
    """Count only edges that stand out from chance, and only changes that pass the test."""
    strongest: Annotated[float, Field(gt=0, le=1)] = 0.05
    """The share of a group's edges that count as its strongest."""
    at_least: Annotated[int, Field(ge=1)] = 20
    """The fewest strongest edges, so that a small network keeps some."""
    at_most: Annotated[int, Field(ge=1)] | None = 500
    """The most strongest edges, so that a large network gives a short list."""
    list_edges_per_gene: Annotated[float, Field(gt=0, le=1000)] | None = 0.2
    """Caps a list to enrich at this many edges per modelled gene: a list of all genes shows nothing."""
    hubs_by: Literal["total", "degree"] = "total"
    """Rank hubs by the summed size of their edges, or by their number of strongest edges."""
    same_sign: bool = True
    """A consensus edge must have one sign for all modulators."""
    consensus: list[str] | None = None
    """The modulators in the consensus; by default all that have a low and a high end."""
    change_points: Annotated[int, Field(ge=2)] | None = None
    """Measure a regulator's change at this many samples spread along the modulator; by default at all."""
    q: Annotated[float, Field(gt=0, le=1)] = CALLED
    """The false discovery rate under which an edge counts as changing; at most 0.05."""
    graphml_edges: Annotated[int, Field(ge=1)] = 10_000
    """The most edges in the GraphML file, strongest first."""

    @field_validator("q")
    @classmethod
    def _no_looser_than_the_fit(cls, q: float) -> float:
        if q > CALLED:
            raise ValueError(
                f"can be at most {CALLED}. Past that a fit keeps only the edges that it selected, so the "
                "lists would miss others that pass. Remove this key, or lower it"
            )
        return q
