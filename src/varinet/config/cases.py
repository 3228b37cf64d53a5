"""The `case:` section: a paper's own procedure, run beside the default, and the findings to check."""

from functools import partial
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from varinet.config.base import Count, Settings
from varinet.config.inputs import Name, Names
from varinet.config.model import ModelSettings
from varinet.config.xprediction import XpredictionSettings

Terms = tuple[Annotated[str, Field(pattern=r"^GO:\d{7}$")], ...]


def _published(given: Any, **fixed: Any) -> Any:
    return {"preset": "published", **fixed, **given} if isinstance(given, dict) else given


def _edge(given: Any) -> Any:
    return (
        [gene.strip() for gene in given.replace("→", "->").split("->")] if isinstance(given, str) else given
    )


Edge = Annotated[tuple[Name, Name], BeforeValidator(_edge)]
PublishedModel = Annotated[
    ModelSettings,
    BeforeValidator(partial(_published, subsamples=0, validate_fit=False, test_variation=False)),
]


class _Case(Settings):
    model: PublishedModel = Field(default_factory=dict, validate_default=True)
    """Changes to the published model, with the keys of the `model:` section."""
    full_search: bool = False
    """Search every mixing and bandwidth in the repeats and in XELOX too, not only the narrowest lasso."""
    seed: Annotated[int, Field(ge=0)] = 0
    """Seeds the draws of lines and genes."""


class RepeatedCase(_Case):
    repeats: Annotated[int, Field(ge=2)] = 50
    """Random draws behind the comparison of criteria."""
    scored_lines: Count = 5
    """Lines of each group whose networks are fitted in a repeat."""
    jobs: Count = 4
    """Workflow jobs that share the repeats. No result depends on it."""


class AmlCase(RepeatedCase):
    """Consensus networks of sensitive and resistant lines over the run's drugs, and their hubs."""

    procedure: Literal["aml"]
    lines: Annotated[int, Field(ge=30)] = 300
    """Lines drawn for each drug, a third each from the sensitive, moderate and resistant ones."""
    genes: Annotated[int, Field(ge=3)] = 36
    """Genes drawn in a repeat. The genes named below are always among them."""
    median_lines: Count = 9
    """Lines, evenly spread over a group, whose networks make its median; the paper takes all 100."""
    control_repeats: Annotated[int, Field(ge=2)] = 20
    """Repeats that also redraw only the lines, only the genes, and shuffle the response."""
    top: Count = 5
    """A hub is among this many genes with the most of a network's strongest edges."""
    pair: tuple[Name, Name] | None = None
    """Two genes whose correlation is said to depend on the response."""
    hubs: Names = ()
    """Genes said to be hubs in both networks."""
    sensitive: Names = ()
    """Genes said to be more active in the sensitive network."""
    resistant: Names = ()
    """Genes said to be hubs in the resistant network only."""
    sensitive_terms: Terms = ()
    """GO terms said to be enriched in the sensitive network."""
    resistant_terms: Terms = ()
    """GO terms said to be enriched in the resistant network."""


class GastricCase(RepeatedCase):
    """The regulators whose effects change most along the run's one modulator."""

    procedure: Literal["gastric"]
    lines: Annotated[int, Field(ge=20)] = 100
    """Lines drawn at random."""
    top: Count = 4
    """How many regulators lead the ranking."""
    markers: Names = ()
    """Genes said to lead it."""
    terms: Terms = ()
    """GO terms said to be enriched in the leading regulators and their targets."""


class XeloxCase(_Case):
    """The edges that predict the outcome of the `xprediction:` section."""

    procedure: Literal["xelox"]
    xprediction: Annotated[XpredictionSettings, BeforeValidator(_published)] = Field(
        default_factory=dict, validate_default=True
    )
    """Changes to the published Xprediction. The outcome, percentiles and model are the run's."""
    drugs: Names = ()
    """Drugs or columns whose distributions are drawn; by default the modulator and the outcome."""
    edges: tuple[Edge, ...] = ()
    """Edges, written `A -> B`, said to matter for the prediction."""
    resistant: tuple[Edge, ...] = ()
    """Edges said to exist in the resistant class only."""
    weaker: tuple[Edge, ...] = ()
    """Edges said to be weaker in the resistant class."""


CaseSettings = Annotated[AmlCase | GastricCase | XeloxCase, Field(discriminator="procedure")]
