from pathlib import Path

from varinet.analysis.labels import Labels
from varinet.analysis.samples import Profiles
from varinet.config.enrichment import EnrichmentSettings
from varinet.profiler import load
from varinet.store.files import write_wide
from varinet.text import write_table


def main(
    store: Path, scores: Path, ontologies: tuple[str, ...], annotations: str, gmt: tuple[Path, ...]
) -> None:
    model = load(store)
    profiles = Profiles(
        model, EnrichmentSettings.model_construct(ontologies=ontologies, annotations=annotations, gmt=gmt)
    )
    labels = Labels.of(model)
    tables = {
        "activity": profiles.activity().round(3).rename(columns=labels.gene).rename_axis(index="sample"),
        "activity_changes": profiles.activity_changes(),
        "regulons": profiles.regulons(),
        "features": profiles.features(),
        "unusual": profiles.unusual(by="p_any"),
        "map": labels.beside(profiles.map().round(3).reset_index(names="sample")),
    }
    for name, table in tables.items():
        write_table(table, scores.with_name(f"{name}.tsv"))
    write_wide(profiles.scores().astype("float32"), scores)
