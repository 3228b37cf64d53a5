"""What a finished screen of GDSC found, and how much of it holds in other assays of the same lines.

python benchmarks/accuracy/screen_gdsc.py FOLDER [DATA]; DATA holds gdsc/screened_compounds.tsv and ctrp/.
"""

import sys
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import ndtr

from varinet.analysis.replication.verdicts import verdicts
from varinet.config.model import CALLED
from varinet.inputs.cohort import Cohort
from varinet.scanning.retest import retest
from varinet.store.cohort import StoredCohort
from varinet.store.scan import KINDS, Scan, read_scan
from varinet.store.screen import read_batches
from varinet.text import read_result


def kinds(ranks: pd.DataFrame) -> pd.DataFrame:
    counts = (
        ranks[list(KINDS)].assign(network=ranks["q_network"] < CALLED, any=ranks["evidence"] > 0).astype(int)
    )
    shown = counts > 0
    drugs = shown.groupby(ranks["drug"]).any().sum()
    return pd.DataFrame(
        {"screens": shown.sum(), "drugs": drugs, "median": counts[shown].median(), "all": counts.sum()}
    )


def alone(folder: Path) -> pd.Series:
    """How many screens have a finding before false discoveries are controlled across them."""
    best = pd.concat([read_scan(batch).best() for batch in folder.glob("work/batches/*")])
    return (best < CALLED).sum().rename("screens, each alone")


def pathways(ranks: pd.DataFrame, neighbours: pd.DataFrame, data: Path) -> dict[str, float]:
    """Whether the nearest screen of another drug has the same target pathway. "Other" is no pathway."""
    listed = pd.read_csv(data / "gdsc/screened_compounds.tsv", sep="\t", dtype=str).set_index("DRUG_ID")
    screens = ranks.assign(pathway=ranks["id"].map(listed["TARGET_PATHWAY"]))
    is_known = screens["pathway"].notna() & ~screens["pathway"].str.match("Other|Unclassified")
    screens["pathway"] = screens["pathway"].where(is_known)
    pairs = neighbours.join(screens, on="modulator").join(screens.add_suffix(" near"), on="neighbour")
    nearest = pairs[pairs["drug"] != pairs["drug near"]].drop_duplicates("modulator").dropna(subset="pathway")
    chance = [
        (screens["pathway"][screens["drug"] != drug] == pathway).mean()
        for drug, pathway in zip(nearest["drug"], nearest["pathway"], strict=True)
    ]
    repeated = pairs.drop_duplicates("modulator")
    repeated = repeated[repeated["drug"].map(screens["drug"].value_counts()) > 1]
    return {
        "screens with a pathway": len(nearest),
        "nearest other drug shares it": (nearest["pathway"] == nearest["pathway near"]).mean(),
        "by chance": np.mean(chance),
        "screens of drugs with several": len(repeated),
        "nearest screen is the same drug's": (repeated["drug"] == repeated["drug near"]).mean(),
    }


def with_ctrp(cohort: Cohort, data: Path) -> Cohort:
    """With CTRP's areas under the curve as further modulators, named `compound@CTRP`."""
    lines = pd.read_csv(data / "ctrp/samples.tsv", sep="\t", dtype=str).set_index("ccl_name")["COSMIC_ID"]
    areas = pd.read_csv(data / "ctrp/auc.tsv.gz", sep="\t", dtype={"ccl_name": str}).set_index("ccl_name")
    areas = areas.groupby("DATA." + lines.reindex(areas.index)).mean().reindex(cohort.samples)
    model = next(iter(cohort.modulators.values()))
    added = {
        name: replace(model, settings=model.settings.parse({"name": name}), sources=values.to_frame())
        for name, values in areas.add_suffix("@CTRP").items()
    }
    return replace(cohort, modulators=cohort.modulators | added, notes=cohort.notes[:0])


def partners(ranks: pd.DataFrame, data: Path) -> dict[str, list[tuple[str, str]]]:
    """For each screen, the comparisons and the other screens that it is tested in."""
    largest = ranks.sort_values("samples").reset_index().groupby(["drug", "assay"])["modulator"].last()
    both = largest.unstack()[["GDSC1", "GDSC2"]].dropna()
    matches = pd.read_csv(data / "ctrp/gdsc_matches.tsv", sep="\t", dtype=str)
    names = ranks.reset_index().set_index(["assay", "id"])["modulator"]
    matched = names.reindex(pd.MultiIndex.from_frame(matches[["DATASET", "DRUG_ID"]]))
    comparisons = {
        "GDSC1 in GDSC2": (both["GDSC1"], both["GDSC2"]),
        "GDSC2 in GDSC1": (both["GDSC2"], both["GDSC1"]),
        "GDSC in CTRP": (matched, matches["cpd_name"] + "@CTRP"),
        "GDSC1 in another drug of GDSC2": (both["GDSC1"], np.roll(both["GDSC2"], len(both) // 2)),
    }
    found = defaultdict(list)
    for title, (firsts, seconds) in comparisons.items():
        print(f"{title}: {firsts.count()} pairs of screens")
        for first, second in zip(firsts, seconds, strict=True):
            found[first].append((title, second))
    return found


def holding(folder: Path, ranks: pd.DataFrame, data: Path) -> pd.DataFrame:
    """Each finding is tested as `varinet apply` would: one-sided, at 5% FDR for its screen and kind."""
    cohort, others = with_ctrp(StoredCohort(folder / "cohort").read(), data), partners(ranks, data)
    parts = []
    for batch in read_batches(folder / "scan"):
        for name in ranks.index[ranks["findings"] > 0].intersection(batch.modulators()["modulator"]):
            for title, other in others.get(name, []):
                own = Scan({key: table[table["modulator"] == name] for key, table in batch.tables.items()})
                again = retest(own, cohort.dataset(other)).dropna(subset="second")
                for _, part in again.groupby("kind"):
                    verdict = verdicts(ndtr(-part["second"]), part["measured"])[1]
                    parts.append(
                        part[["kind", "second"]].assign(comparison=title, holds=verdict == "replicates")
                    )
    tests = pd.concat(parts).assign(same_sign=lambda own: own["second"] > 0)
    summary = {"tested": ("holds", "size"), "hold": ("holds", "sum"), "share": ("holds", "mean")}
    return tests.groupby(["comparison", "kind"]).agg(**summary, same_sign=("same_sign", "mean")).round(2)


def main(folder: Path, data: Path = Path("../shared/data")) -> None:
    ranks = read_result(folder / "modulators.tsv").set_index("modulator")
    ranks[["drug", "assay", "id"]] = ranks.index.str.extract(r"(.*)@(GDSC\d):(.*)").to_numpy()
    print(
        f"{len(ranks)} screens of {ranks['drug'].nunique()} drugs",
        kinds(ranks).join(alone(folder)).to_markdown(),
        sep="\n",
    )
    print(
        pd.Series(pathways(ranks, read_result(folder / "neighbours.tsv"), data)).round(3).to_markdown(),
        flush=True,
    )
    print(holding(folder, ranks, data).reset_index().to_markdown(index=False))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
