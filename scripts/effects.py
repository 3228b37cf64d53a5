from pathlib import Path

from varinet.config.run import EffectSettings
from varinet.profiler import load
from varinet.store.files import PORTABLE
from varinet.text import atomic, write_table
from varinet.workflow.effects import effect_table


def main(store: Path, settings: EffectSettings, effects: Path, changes: Path) -> None:
    model = load(store)
    table = effect_table(model, settings.max_values)
    with atomic(effects) as partial:
        table.to_parquet(partial, compression=None, use_dictionary=False, write_statistics=False, **PORTABLE)
    write_table(model.effect_changes(table.index.to_frame(index=False)), changes)
