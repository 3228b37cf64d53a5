"""Settings of the simulation study: the `simulation:` section."""

from typing import Annotated, Literal, get_args

from pydantic import Field

from varinet.config.base import Count, Settings

Size = Annotated[int, Field(ge=10, le=5000)]
PaperScenario = Literal["1", "2", "3", "4"]
HarderScenario = Literal["flip", "switch", "peak", "skewed", "two", "classes", "constant"]


class SimulationSettings(Settings):
    """The `simulation:` section: run the simulation study, in place of a data set."""

    repeats: Annotated[int, Field(ge=2)] = 100
    """Data sets for each scenario, order and size."""
    regulators: Annotated[tuple[Size, ...], Field(min_length=1)] = (50, 100, 500)
    """The sizes of the paper's four scenarios."""
    harder: tuple[HarderScenario, ...] = get_args(HarderScenario)
    """Scenarios that a pooled network cannot fit, and one in which nothing changes."""
    harder_regulators: tuple[Size, ...] = (50, 100)
    """The sizes of those scenarios."""
    timed_regulators: Annotated[tuple[Size, ...], Field(min_length=1)] = (50, 250, 500, 750, 1000)
    """The sizes at which CPU time is measured."""
    bandwidth: Annotated[float, Field(ge=0.01)] = 0.1
    """b in the kernel exp(−d² / b) of the criteria that are compared."""
    repeats_per_job: Count = 10
    """How the work is cut into jobs. It never changes a result."""
    seed: Annotated[int, Field(ge=0)] = 10_000
    """The seed of the first repeat; the others count up from it."""

    def sizes(self) -> list[int]:
        return sorted({*self.regulators, *(self.harder_regulators if self.harder else ())})

    def cells(self, regulators: int) -> list[tuple[str, int]]:
        """The scenarios and orders that are run at one size."""
        paper = [(scenario, order) for scenario in get_args(PaperScenario) for order in (1, 2)]
        harder = [(scenario, 1) for scenario in dict.fromkeys(self.harder)]
        return paper * (regulators in self.regulators) + harder * (regulators in self.harder_regulators)

    def blocks(self) -> list[range]:
        """The seeds of each job."""
        seeds = range(self.seed, self.seed + self.repeats)
        return [seeds[i : i + self.repeats_per_job] for i in range(0, self.repeats, self.repeats_per_job)]
