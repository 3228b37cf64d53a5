"""A whole run: the inputs, the model, the analyses and where the results go."""

from pathlib import Path
from typing import Annotated, Any, ClassVar, Self

from pydantic import BaseModel, Field, model_validator

from varinet.config.base import Count, Settings
from varinet.config.cases import CaseSettings
from varinet.config.enrichment import EnrichmentSettings
from varinet.config.inputs import InputSettings, ModulatorSettings
from varinet.config.model import ModelSettings
from varinet.config.netscca import NetSCCAStage
from varinet.config.official import DownloadSettings
from varinet.config.report import ReportSettings
from varinet.config.screen import NETWORKS, ScreenInputs, ScreenSettings
from varinet.config.simulation import SimulationSettings
from varinet.config.summaries import SummarySettings
from varinet.config.xprediction import XpredictionSettings


class ShardSettings(Settings):
    """The `shards:` section: how the work is cut into jobs. It never changes a result."""

    targets: Count | None = None
    """Target genes per job; by default about a minute of work."""
    samples: Count | None = None
    """Samples per fitting job, where samples with the same modulator value count once; by default all."""


class EffectSettings(Settings):
    """The `effects:` section: the regulatory-effect matrices."""

    max_values: Count = 25_000_000
    """The most edge-by-sample values written per modulator; the targets that change most come first."""


class DemoSettings(Settings):
    """The `demo:` section: simulate a drug screen, in place of the input files."""

    FOLDER: ClassVar[str] = "demo"
    FILES: ClassVar[tuple[str, ...]] = ("expression.tsv", "samples.tsv", "regulators.txt", "targets.txt")

    lines: Annotated[int, Field(ge=100)] = 600
    """Cell lines in the screen."""
    seed: Annotated[int, Field(ge=0)] = 0
    """Draws the lines; the planted network is the same for every seed."""


class _Run(Settings):
    outdir: Path = Path("results")
    """The folder that the run writes."""

    @model_validator(mode="before")
    @classmethod
    def _skip_empty_keys(cls, given: Any) -> Any:
        # A section whose lines are all commented out is null in YAML.
        if not isinstance(given, dict):
            return given
        return {
            key: value for key, value in given.items() if value is not None or key not in cls.model_fields
        }

    def absolute(self) -> Self:
        """The same settings with every path made absolute, since jobs run inside `outdir`."""
        return _absolute(self)


class RunSettings(_Run, InputSettings):
    """A varinet config. Relative paths start from the folder where the command is run."""

    downloads: DownloadSettings = DownloadSettings()
    """Fetching the public files."""
    model: ModelSettings = ModelSettings()
    """The network model."""
    shards: ShardSettings = ShardSettings()
    """How the work is cut into jobs."""
    effects: EffectSettings = EffectSettings()
    """The regulatory-effect matrices."""
    summaries: SummarySettings = SummarySettings()
    """Median networks, hubs and the consensus over modulators."""
    netscca: NetSCCAStage = NetSCCAStage()
    """Sparse components of the regulatory effects."""
    enrichment: EnrichmentSettings = EnrichmentSettings()
    """Gene-set enrichment."""
    xprediction: XpredictionSettings = XpredictionSettings()
    """Predicting an outcome from the edges."""
    report: ReportSettings = ReportSettings()
    """The report and the figures."""
    case: CaseSettings | None = None
    """A paper's own procedure, run beside the default, and its findings."""
    demo: DemoSettings | None = None
    """Simulate the inputs."""

    @model_validator(mode="before")
    @classmethod
    def _point_at_the_simulated_files(cls, given: Any) -> Any:
        if not isinstance(given, dict) or given.get("demo") is None:
            return given
        folder = Path(str(given.get("outdir") or cls.model_fields["outdir"].default), DemoSettings.FOLDER)
        return {Path(name).stem: folder / name for name in DemoSettings.FILES} | given

    @model_validator(mode="after")
    def _check_ends(self) -> Self:
        if not isinstance(self, ScreenRun):  # whose modulators are known only once its files are read
            self.report.check_ends([modulator.name for modulator in self.modulators])
        return self

    def gene_set_files(self) -> list[Path]:
        return list(self.enrichment.gmt)

    def predicted(self) -> tuple[str, ...]:
        """The names of the modulators on whose networks Xprediction runs."""
        every = tuple(modulator.name for modulator in self.modulators)
        return () if self.xprediction.outcome is None else self.xprediction.modulators or every

    def inputs(self, *modulators: ModulatorSettings) -> InputSettings:
        """Only the keys that decide what is read, for these modulators or for all."""
        keys = {key: getattr(self, key) for key in InputSettings.model_fields}
        keys["modulators"] = modulators or self.modulators
        return InputSettings.model_construct(**keys)

    def shared_inputs(self) -> dict[str, Any]:
        """The keys that bear on every modulator. Where one file holds all, their columns are no genes."""
        return self.inputs().model_dump(exclude=None if self.expression in self.samples else {"modulators"})


class ScreenRun(ScreenInputs, RunSettings):
    """The config of a screen. The sections on networks and analyses apply to its best modulators."""

    screen: ScreenSettings = ScreenSettings()
    """Scan many modulators, and fit networks only for the best."""

    def ends(self, modulator: str) -> tuple[str, str] | None:
        return self.report.ends.get(modulator, self.screen.ends)

    def networks(self, modulators: list[ModulatorSettings]) -> RunSettings:
        """The run that fits these modulators, in a folder inside the screen's."""
        keys: dict[str, Any] = {key: getattr(self, key) for key in RunSettings.model_fields}
        ends = {own.name: words for own in modulators if (words := self.ends(own.name))}
        report = self.report.model_copy(update={"title": "", "ends": ends})
        keys |= {"modulators": tuple(modulators), "outdir": self.outdir / NETWORKS, "report": report}
        return RunSettings.model_construct(**keys)

    @model_validator(mode="after")
    def _check_sections(self) -> Self:
        if self.case or self.demo or self.xprediction.modulators:
            raise ValueError("a screen takes no `case`, `demo` or `xprediction.modulators`")
        return self


class StudySettings(_Run):
    """The config of the simulation study, which reads no data."""

    simulation: SimulationSettings
    """The study's scenarios, sizes and repeats."""


def parse_run(config: dict[str, Any]) -> RunSettings | StudySettings:
    kind = StudySettings if "simulation" in config else ScreenRun if "screen" in config else RunSettings
    return kind.parse(config).absolute()


def _absolute(value: Any) -> Any:
    if isinstance(value, Path):
        path = value.expanduser().absolute()
        return path.resolve() if path.is_dir() or not path.exists() else path.parent.resolve() / path.name
    if isinstance(value, BaseModel):
        return value.model_copy(update={key: _absolute(item) for key, item in value})
    if isinstance(value, tuple):
        return tuple(_absolute(item) for item in value)
    return value
