"""Settings of the report and the run's figures: the `report:` section."""

from collections.abc import Collection
from difflib import get_close_matches
from typing import Annotated

from pydantic import Field

from varinet.config.base import Settings
from varinet.config.names import Name
from varinet.errors import InputError


class ReportSettings(Settings):
    title: str = ""
    """The report's heading; by default it names the modulators."""
    label: str = ""
    """A caveat, such as "Simulated data", shown at the top of the report and at the foot of every figure."""
    ends: dict[Name, tuple[Name, Name]] = Field(default_factory=dict)
    """By modulator, what to call its low and its high end or its two classes: `{age: [young, old]}`."""
    edges: Annotated[int, Field(ge=1)] = 4000
    """The most leading edges per modulator that the report holds, beside each gene's best."""
    network_edges: Annotated[int, Field(ge=1, le=100)] = 24
    """The leading edges drawn in the network view and the network figure."""
    megabytes: Annotated[float, Field(ge=6)] = 14
    """The size that the report stays under, by holding fewer edges, rows and samples."""

    def check_ends(self, modulators: Collection[str]) -> None:
        """Refuse `ends` for a modulator that the run does not have."""
        for name in self.ends:
            if name not in modulators:
                near = "".join(f" Did you mean '{one}'?" for one in get_close_matches(name, modulators, 1))
                raise InputError(f"report.ends names '{name}', which is not a modulator of this run.{near}")
