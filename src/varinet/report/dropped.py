"""The account of the samples and genes that were left out or changed."""

from varinet.inputs.dataset import Dataset
from varinet.report.blocks import Section, Table, count, listed


def dropped_section(data: Dataset, source: str) -> Section:
    notes = data.notes
    kept = f"The fit used {count(len(data.samples), 'sample')} and {count(data.expression.shape[1], 'gene')}."
    dropped = notes[notes["action"] == "dropped"].drop_duplicates(["kind", "name"])["kind"].value_counts()
    lost = [count(dropped[kind], kind) for kind in ("sample", "gene") if kind in dropped]
    text = [f"{kept} It left out {listed(lost)}." if lost else kept]
    # What was never a candidate, or has no name, is known only as a count for its file.
    uncounted = notes[
        (notes["kind"] == "file")
        & ((notes["action"] == "dropped") | notes["reason"].str.endswith("on no list"))
    ]
    text[0] += "".join(f" {name}: {reason}." for name, reason in uncounted[["name", "reason"]].to_numpy())
    if not lost and uncounted.empty:
        text[0] += " Nothing was dropped."
    if notes.empty:
        return Section("What was left out", text)
    reasons = notes.groupby(["kind", "action", "reason"]).size().rename("count").reset_index()
    reasons = reasons[["kind", "count", "action", "reason"]]
    # Round by round through the reasons, so that a long list of one kind does not crowd out the others.
    turn = notes.groupby(["kind", "action", "reason"]).cumcount() // 100
    labels = {"sample": data.sample_labels, "gene": data.gene_labels}
    known = [labels.get(kind, {}).get(name) for kind, name in notes[["kind", "name"]].to_numpy()]
    notes = notes.assign(
        name=[
            f"{label} ({name})" if label else name for label, name in zip(known, notes["name"], strict=True)
        ]
    )
    tables = [
        Table("By reason", "", reasons.sort_values("count", ascending=False, kind="stable"), source),
        Table(
            "By name",
            "Each sample and gene that was dropped or changed, and what was assumed of each file.",
            notes.iloc[turn.argsort(kind="stable")],
            source,
        ),
    ]
    return Section("What was left out", text, tables if len(notes) > 10 else tables[1:])
