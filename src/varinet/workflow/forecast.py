"""What a whole run will take, from the cost of each of its jobs."""

import math
from dataclasses import dataclass

from varinet import cost
from varinet.config.run import RunSettings
from varinet.cost import Size
from varinet.workflow.batches import Batches
from varinet.workflow.layout import Layout
from varinet.workflow.reading import reading

Step = list[tuple[str, Size]]
"""The rule and the size of jobs that can run side by side."""


@dataclass(frozen=True)
class Forecast:
    seconds: float
    cpu_seconds: float
    megabytes: float
    """Of the largest job."""
    disk_megabytes: float


def _steps(settings: RunSettings, size: Size, is_predicted: bool) -> list[Step]:
    """One modulator's jobs after `cohort`, in the order of the graph."""
    fit = [(stage, part) for stage, _, part in Layout(size, settings.model, settings.shards).jobs()]
    analyses = ["edges", "effects", "record", "samples", "scan_tables", "summarise", "figures"]
    analyses += ["netscca"] * settings.netscca.enabled + ["enrich"] * settings.enrichment.enabled
    tests = []
    if is_predicted:
        analyses += ["xprediction_features"] * settings.xprediction.folds
        tests = ["xprediction_removals", "xprediction_permutations"] * settings.xprediction.jobs + [
            "xprediction"
        ]
    later = [["gather"], analyses, tests, ["report"]]
    steps = [[("dataset", size)], [("layout", size)]]
    steps += [[job for job in fit if job[0] == stage] for stage in ("tune_dataset", *cost.SHARDED)]
    steps[2].append(("scan", size))
    return steps + [[(stage, size) for stage in stages] for stages in later]


def forecast(settings: RunSettings, sizes: dict[str, Size], cores: int) -> Forecast:
    """`sizes` holds the size of each modulator's data set, by name."""
    read_seconds, megabytes = reading(settings)
    times = [[read_seconds]]
    graphs = [_steps(settings, size, name in settings.predicted()) for name, size in sizes.items()]
    for steps in zip(*graphs, strict=True):
        jobs = [job for step in steps for job in step]
        times.append([cost.seconds(stage, size, settings.model) for stage, size in jobs])
        megabytes = max([megabytes, *(cost.megabytes(stage, size, settings.model) for stage, size in jobs)])
    wall = sum(max(sum(step) / cores, max(step)) for step in times if step)
    disk = sum(cost.disk(size, settings.model, settings.effects.max_values) for size in sizes.values())
    disk += max(8e-6 * size.cells for size in sizes.values())  # the cohort's matrix
    predicted = [size for name, size in sizes.items() if name in settings.predicted()]
    disk += sum(cost.xprediction_disk(size, settings.xprediction) for size in predicted)
    workers = min(cores, max(map(len, times)))
    return Forecast(
        cost.SNAKEMAKE_SECONDS + cost.IMPORT_SECONDS + wall,
        cost.SNAKEMAKE_SECONDS + workers * cost.IMPORT_SECONDS + sum(map(sum, times)),
        megabytes,
        disk,
    )


def screen_forecast(settings: RunSettings, batches: Batches, cores: int) -> Forecast:
    """Up to the screen's report."""
    read, batch, join = reading(settings), batches.needs("batch"), batches.needs("join")
    alone = cost.SNAKEMAKE_SECONDS + cost.IMPORT_SECONDS + read[0] + 2 * join[0]
    count = len(batches.names)
    return Forecast(
        alone + math.ceil(count / cores) * batch[0],
        alone + count * batch[0],
        max(read[1], batch[1], join[1]),
        1 + 8e-6 * batches.size.cells + 1.2e-4 * batches.scores,
    )
