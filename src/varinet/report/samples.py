"""What is each sample's own: its regulators' activities, and where it is unusual."""

from typing import Any

import pandas as pd

from varinet.analysis.findings import Findings
from varinet.config.model import CALLED
from varinet.report.blocks import Section, Table
from varinet.report.run import Run
from varinet.text import slug

IN_A_PROFILE = 6
WHAT = {"regulator": "activity of {}", "set": "level of “{}”", "edge": "effect of {}"}


def sample_sections(found: Findings, run: Run) -> list[Section]:
    folder = f"samples/{slug(found.ends.modulator)}"
    if not run.has(f"{folder}/unusual.tsv"):
        return []
    text = "A sample's network depends on its modulator value alone. Its regulators' activities are its own."
    tables = [_activities(found, run, f"{folder}/activity_changes.tsv")] if found.tested else []
    return [
        Section("Regulators' activity and unusual samples", [text], [*tables, _unusual(found, run, folder)])
    ]


def profiles(section: list[Section]) -> list[tuple[str, list[Any]]]:
    """For each unusual sample, its rows of the section's last table as words and a lead."""
    listed: dict[str, list[Any]] = {}
    for table in (one.tables[-1] for one in section):
        for (sample, words), lead in zip(
            table.frame[["sample", "stands_out_by"]].to_numpy(), table.leads, strict=False
        ):
            listed.setdefault(sample, []).append([words, lead])
    return [(sample, own[:IN_A_PROFILE]) for sample, own in listed.items()]


def _activities(found: Findings, run: Run, source: str) -> Table:
    frame = run.read(source)
    total, frame = len(frame), frame[frame["q"] < CALLED]
    read = [found.ends.read(shape) for shape in frame["shape"]]
    frame = frame.assign(activity=[f"{'higher' if more else 'lower'} in {who}" for who, more in read])
    caption = (
        "Activity is a weighted mean of a regulator's targets, taken from the prior or from the network, so "
        "a change may belong to those genes and not to the regulator."
    )
    columns = ["regulator", "activity", "z", "q", "genes", "source"]
    empty = f"None of the {total:,} activities changes clearly."
    return Table("Regulators whose activity changes", caption, frame[columns], source, empty)


def _unusual(found: Findings, run: Run, folder: str) -> Table:
    source, gene = f"{folder}/unusual.tsv", found.labels.gene
    frame = run.read(source).sort_values("z", key=abs, ascending=False, kind="stable")
    frame["sample"] = frame["sample"].map(found.labels.sample)
    words, leads = [], []
    for row in frame.to_dict("records"):
        what = WHAT[row["kind"]].format(row["feature"].partition(": ")[2])
        words.append(f"{'high' if row['z'] > 0 else 'low'} {what}")
        lead: dict[str, Any] = {"sample": row["sample"]}
        if row["kind"] == "edge":
            lead["edge"] = [gene(row["name"]), gene(row["partner"])]
        elif row["kind"] == "regulator":
            lead["gene"] = gene(row["name"])
        leads.append(lead)
    caption = (
        "Further out than 95% of the samples are in any feature of that kind. One sample in twenty is listed "
        "for each kind whatever the data, so this ranks and does not test."
    )
    table = pd.DataFrame({"sample": frame["sample"], "stands_out_by": words, "z": frame["z"]})
    return Table("Unusual samples", caption, table, source, leads=leads)
