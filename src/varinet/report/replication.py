"""The short report of a replication: one page, with no script."""

from pathlib import Path

import pandas as pd

from varinet.analysis.findings import WORDS
from varinet.analysis.replication import Replication
from varinet.analysis.replication.second import seen_samples
from varinet.analysis.replication.verdicts import VERDICTS
from varinet.figures import palette
from varinet.report.blocks import count, listed
from varinet.report.rendering import inlined, write_page

SHOWN = 10
KINDS = {kind: words.title for kind, words in WORDS.items()}


def describe(replication: Replication) -> list[str]:
    """What the second cohort is, for the page and for the terminal."""
    first, second = replication.first, replication.second
    units = second.units
    shared = "" if units is None or units.is_unique else f", from {units.nunique():,} units ({units.name})"
    lines = [
        f"Second cohort: {len(second.samples):,} samples{shared}, with {second.expression.shape[1]:,} of the "
        f"first one's {first.expression.shape[1]:,} genes. It is adjusted for "
        f"{listed(list(second.covariates)) or 'no covariate'}."
    ]
    if seen := seen_samples(second):
        kept = (second.notes["action"] == "seen").any()
        fate = "Kept, so this is no independent confirmation" if kept else "Left out"
        lines.append(f"{fate}: {count(seen, 'sample')} that the first cohort seems to have too.")
    return [*lines, f"No change was tested. {replication.withheld}"] if replication.withheld else lines


def write_replication_report(replication: Replication, edges: pd.DataFrame | None, path: Path) -> None:
    findings, summary = replication.findings(), replication.summary()
    rows = [row | {"title": KINDS[row["kind"]]} for row in summary.to_dict("records") if row["findings"]]
    if edges is not None and len(edges):
        counts = edges["edge"].value_counts().reindex(VERDICTS, fill_value=0).to_dict()
        same = (edges["p_edge"].dropna() < 0.5).mean()
        rows.append({"title": "Edges of the network", "findings": len(edges), "same_sign": same, **counts})
    sets = replication.scan.tables["sets"]
    titles = {name: title for name, title in zip(sets["set"], sets["name"], strict=True) if title}
    is_set = findings["kind"].isin(["set_level", "coherence"])
    title = findings["name"].map(lambda name: titles.get(name, name))
    findings["shown"] = findings.get("symbol", findings["name"]).mask(is_set, title)
    partner = findings.get("target_symbol", findings["partner"])
    findings["shown"] += (" and " + partner).where(partner != "", "")
    best = findings[findings["verdict"] == "replicates"].sort_values("second", ascending=False, kind="stable")
    leaders = {
        title: best[best["kind"] == kind].head(SHOWN).to_dict("records") for kind, title in KINDS.items()
    }

    write_page(
        "replication.html.j2",
        path,
        modulator=replication.first.modulator.name,
        tested=int(findings["second"].count()),
        replicated=len(best),
        description=describe(replication),
        rows=rows,
        verdicts=VERDICTS,
        leaders={title: own for title, own in leaders.items() if own},
        palette=palette,
        style=inlined(f"css/{name}.css" for name in ("page", "tables")),
    )
