from pathlib import Path

import pandas as pd

from varinet.analysis import screen
from varinet.store.screen import join_batches, read_batches
from varinet.text import write_table


def main(
    batches: list[Path], scan: Path, modulators: Path, skipped: Path, findings: Path, neighbours: Path
) -> None:
    join_batches(batches, scan)
    rows, calls, levels = [], [], []
    for batch in read_batches(scan):
        rows.append(screen.summary(batch))
        calls.append(screen.leading(screen.labelled_findings(batch), ["modulator", "kind"], screen.LISTED))
        levels.append(screen.levels(batch))
    every = pd.concat(rows)
    ranks = screen.ranked(every)
    write_table(ranks, modulators)
    write_table(screen.skipped(every), skipped)
    write_table(screen.in_order(pd.concat(calls), ranks), findings)
    write_table(screen.in_order(screen.neighbours(levels), ranks), neighbours)
