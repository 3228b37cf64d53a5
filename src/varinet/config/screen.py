"""The `screen:` section: scanning many modulators, and fitting the networks of the best."""

from typing import Annotated

from pydantic import BeforeValidator, Field

from varinet.config.base import Count, Settings
from varinet.config.inputs import InputSettings, ModulatorSettings
from varinet.config.names import Name, several

NETWORKS = "networks"
"""The folder of the best modulators' run."""


class ScreenSettings(Settings):
    """With this section, the run scans `modulators` or, without those, every drug screen or usable column."""

    fit: Annotated[int, Field(ge=0)] = 3
    """How many of the best modulators get full networks, in the folder `networks`."""
    ends: tuple[Name, Name] | None = None
    """What to call every modulator's low and high end, as `[sensitive, resistant]` for a table of AUCs."""
    batch: Count | None = None
    """Modulators per job; by default up to a minute of work. It never changes a result."""


class ScreenInputs(InputSettings):
    modulators: Annotated[tuple[ModulatorSettings, ...], BeforeValidator(several)] = ()
    """What is scanned; by default every drug screen or, without a file of those, every column."""
