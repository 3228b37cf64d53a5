"""The report of a screen: one page that works offline."""

from pathlib import Path
from typing import Any

import pandas as pd

from varinet.analysis.findings import WORDS
from varinet.analysis.screen import LISTED, SHARED_AXES, SHARED_FROM, ranked, skipped
from varinet.config.model import CALLED
from varinet.config.run import ScreenRun
from varinet.config.screen import NETWORKS
from varinet.figures import palette
from varinet.inputs.cohort import Cohort, Measured
from varinet.inputs.official.screens import drug_of
from varinet.inputs.screening import DESCRIBED
from varinet.report.packing import as_script, rows
from varinet.report.rendering import inlined, write_page
from varinet.report.screen_calls import OF_A_MODULATOR, Calls, level_map
from varinet.store.screen import read_batches

STYLES = ("css/page.css", "css/tables.css", "screen/screen.css")
SCRIPTS = ("js/dom.js", "js/table.js", "screen/words.js", "screen/map.js", "screen/screen.js")


def write_screen_report(
    scan: Path, cohort: Cohort, neighbours: pd.DataFrame, fitted: list[str], settings: ScreenRun, path: Path
) -> None:
    """`scan` is the folder of the joined batches, and `fitted` the modulators that get networks."""
    settings.report.check_ends(cohort.modulators)
    found = Calls.of(read_batches(scan))
    ranks, left_out = ranked(found.modulators), skipped(found.modulators)
    names = pd.Index(ranks["modulator"])
    drugs = {name: drug_of(cohort.modulators[name].notes) for name in names}
    noun = "drug screen" if drugs and all(drugs.values()) else "modulator"
    calls, totals = found.calls, found.totals
    shapes, shape_names = pd.factorize(calls["shape"])
    kinds = pd.Index(list(WORDS))
    near = neighbours.assign(neighbour=names.get_indexer(neighbours["neighbour"]))
    near_of = {
        name: rows(own[["neighbour", "similarity"]].round(2)) for name, own in near.groupby("modulator")
    }
    data = {
        "noun": noun,
        "fdr": CALLED,
        "shown": OF_A_MODULATOR,
        "colours": {"positive": palette.POSITIVE, "negative": palette.NEGATIVE},
        "kinds": [{"title": words.short, "more": words.more} for words in WORDS.values()],
        "modulators": [
            _modulator(row, cohort.modulators[row["modulator"]], settings)
            | {"near": near_of.get(row["modulator"], []), "fitted": row["modulator"] in fitted}
            for row in ranks.to_dict("records")
        ],
        "markers": rows(found.markers),
        "shapes": list(shape_names),
        "calls": {
            "modulator": names.get_indexer(calls["modulator"]).tolist(),
            "marker": found.places(calls["kind"], calls["name"]).tolist(),
            "kind": kinds.get_indexer(calls["kind"]).tolist(),
            "shape": shapes.tolist(),
            "tenths": (10 * calls["z"]).round().astype(int).tolist(),
        },
        "totals": {
            "marker": found.places(*(totals.index.get_level_values(at) for at in (0, 1))).tolist(),
            "kind": kinds.get_indexer(totals.index.get_level_values(0)).tolist(),
            "count": totals.tolist(),
        },
        "map": level_map(found, read_batches(scan), list(names), drugs),
        "confounders": rows(found.confounders[["modulator", "column", "share", "findings", "surviving"]]),
        "skipped": rows(left_out),
        "networks": f"{NETWORKS}/report.html",
    }
    showing = [(words.short, words.question, int((ranks[kind] > 0).sum())) for kind, words in WORDS.items()]
    whole = int((ranks["q_network"] < CALLED).sum())
    showing.append(("Whole network", "Co-expression shifts over all pairs together", whole))

    write_page(
        "screen/screen.html.j2",
        path,
        title=settings.report.title
        or f"A screen of {len(found.modulators):,} {noun.replace(' screen', '')}s",
        label=settings.report.label,
        noun=noun,
        tested=len(ranks),
        changing=int((ranks["evidence"] > 0).sum()),
        skipped=len(left_out),
        showing=showing,
        cohort=cohort,
        sets=int((found.markers["table"] == "sets").sum()),
        fitted=fitted,
        networks=data["networks"],
        has_map=data["map"] is not None,
        listed=LISTED,
        shared_axes=SHARED_AXES,
        shared_from=SHARED_FROM,
        palette=palette,
        data=as_script(data),
        style=inlined(STYLES),
        script=inlined(SCRIPTS),
    )


def _modulator(row: dict[Any, Any], measured: Measured, settings: ScreenRun) -> dict[str, Any]:
    notes = measured.notes
    return {
        "name": row["modulator"],
        "about": "; ".join(notes["reason"][notes["action"] == DESCRIBED]),
        "evidence": row["evidence"],
        "samples": row["samples"],
        "units": row["units_found"],
        "counts": [row[kind] for kind in WORDS],
        "whole": bool(row["q_network"] < CALLED),
        "ends": _ends(measured, settings.ends(row["modulator"])),
    }


def _ends(measured: Measured, words: tuple[str, str] | None) -> list[str]:
    """Where a quantity is high if it falls with the modulator, and if it rises."""
    if words:
        return [f"in {word} samples" for word in words]
    if drug_of(measured.notes):
        return ["in sensitive lines", "in resistant lines"]
    numbers = measured.sources.select_dtypes("number")
    if numbers.shape[1] == 1 and (column := numbers.iloc[:, 0]).nunique() == 2:
        return [f"where it is {value:g}" for value in (column.min(), column.max())]
    return ["at low values", "at high values"]
