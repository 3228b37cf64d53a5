"""Put the page together, within its size."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from typing import Any

from varinet.analysis.ends import with_ends
from varinet.analysis.evidence import STABLE
from varinet.analysis.findings import Findings
from varinet.config.model import CALLED
from varinet.config.report import ReportSettings
from varinet.errors import InputError
from varinet.figures import palette
from varinet.figures.axis import MOST_GROUPS
from varinet.figures.leading import leading_rows, peaks
from varinet.profiler import NetworkProfiler, load
from varinet.report.analyses import analysis_sections, consensus_sections
from varinet.report.blocks import Chart, Section, Table, listed
from varinet.report.charts import diagnostics_section
from varinet.report.dropped import dropped_section
from varinet.report.edges import edge_section, leader_tables
from varinet.report.explorer import LONGEST_LABEL, explorer_data
from varinet.report.extra import extra_sections
from varinet.report.findings import Card, cards, findings_table
from varinet.report.methods import methods
from varinet.report.packing import Room, as_script
from varinet.report.rendering import inlined, write_page
from varinet.report.run import Run
from varinet.report.samples import profiles, sample_sections
from varinet.report.verdict import Verdict, verdict

SCRIPTS = "data dom chart table address search scene network curve scatter facts explorer main"
STYLES = "page tables explorer"
COLOURS = {
    "positive": palette.POSITIVE,
    "negative": palette.NEGATIVE,
    "ink": palette.INK,
    "grey": palette.GREY,
    "light": palette.LIGHT,
    "varies": palette.VARIES,
}
FRAME_BYTES, WORDS_BYTES = 90_000, 35_000
"""Upper bounds on the page's own code, and on the text about one modulator."""


@dataclass
class Part:
    """Everything that the page shows of one modulator."""

    name: str
    verdict: Verdict
    cards: list[Card]
    findings: Table
    edges: Section
    analyses: list[Section]
    diagnostics: Section
    dropped: Section
    methods: list[str]
    view: dict[str, Any]


def write_report(
    models: NetworkProfiler | Sequence[NetworkProfiler | Path],
    path: str | Path,
    settings: ReportSettings | None = None,
    run: Run | None = None,
) -> None:
    """Write the report of one fitted model, or of one per modulator. `run` adds a workflow's analyses.

    Models given as the paths of their stores are held in memory one at a time.
    """
    settings = settings or ReportSettings()
    models = models if isinstance(models, Sequence) else [models]
    if not models:
        raise InputError("A report needs at least one fitted model.")
    plotly = (files("plotly") / "package_data/plotly.min.js").read_text(encoding="utf-8")
    room = 1e6 * settings.megabytes - len(plotly.encode()) - FRAME_BYTES - WORDS_BYTES * len(models)
    extras = extra_sections(run, 0.4 * room) if run else []
    consensus = consensus_sections(run) if run else []
    room -= sum(len(picture.png) for section in extras for picture in section.pictures)
    room -= _trim(extras + consensus, 0.15 * room)
    parts = [
        _part(load(model) if isinstance(model, Path) else model, settings, run, room / len(models))
        for model in models
    ]

    uses: Counter[str] = Counter()
    for part in parts:  # the address tells the modulators apart by name
        uses[part.name] += 1
        part.view["key"] = part.name + f" ({uses[part.name]})" * (uses[part.name] > 1)

    data: dict[str, Any] = {"tables": [], "charts": [], "views": [part.view for part in parts]}
    data |= {"colours": COLOURS, "fdr": CALLED, "stable": STABLE, "longestLabel": LONGEST_LABEL}
    data["mostGroups"] = MOST_GROUPS

    def keep(kind: str, block: Table | Chart) -> int:
        data[kind].append(block.data())
        return len(data[kind]) - 1

    write_page(
        "report.html.j2",
        path,
        trim=True,
        title=settings.title or _title(parts),
        label=settings.label,
        parts=parts,
        extras=extras,
        consensus=consensus,
        colours=COLOURS,
        stable=STABLE,
        keep=keep,
        data=lambda: as_script(data),
        plotly=plotly,
        script=inlined(f"js/{name}.js" for name in SCRIPTS.split()),
        style=inlined(f"css/{name}.css" for name in STYLES.split()),
    )


def _part(model: NetworkProfiler, settings: ReportSettings, run: Run | None, room: float) -> Part:
    model = with_ends(model, settings.ends.get(model.modulator_.name))
    ranked, found = leading_rows(model.reader), Findings(model)
    findings = findings_table(found, "scan/findings.tsv" if run else "")
    samples = sample_sections(found, run) if run else []
    analyses = [*samples, *analysis_sections(model, run)] if run else []
    diagnostics = diagnostics_section(model, 0.02 * room)
    dropped = dropped_section(model.data_, "dropped.tsv" if run else "")
    room -= _trim([Section("", tables=[findings]), *analyses, diagnostics, dropped], 0.3 * room)
    room -= sum(len(as_script(chart.data())) for chart in diagnostics.charts)
    view = explorer_data(found, ranked, settings, 0.85 * room)
    view["profiles"] = list(Room(room).take(profiles(samples), 0.03))
    listing = edge_section(model, model.reader.table(ranked[: settings.edges]), view, run)
    listing.tables[:0] = leader_tables(model, run)
    _trim([listing], room - len(as_script(view)))
    name = model.modulator_.name
    return Part(
        name,
        verdict(found, peaks(model.reader)),
        cards(found),
        findings,
        listing,
        analyses,
        diagnostics,
        dropped,
        methods(model, run),
        view,
    )


def _trim(sections: list[Section], room: float) -> int:
    """Share `room` bytes among the tables, smallest first. Returns the bytes used."""
    tables = sorted(
        (table for section in sections for table in section.tables), key=lambda table: table.frame.size
    )
    used = 0
    for done, table in enumerate(tables):
        used += table.keep_within((room - used) / (len(tables) - done))
    return used


def _title(parts: list[Part]) -> str:
    names = [part.name for part in parts if not part.view["pooled"]]
    if not names:
        return "A pooled gene network"
    return f"What changes with {listed(names) if len(names) <= 4 else f'{len(names)} modulators'}"
