from pathlib import Path

from varinet.config.run import EffectSettings
from varinet.profiler import load
from varinet.store.files import write_wide
from varinet.text import write_table
from varinet.workflow.effects import effect_table


def main(store: Path, settings: EffectSettings, effects: Path, changes: Path) -> None:
    model = load(store)
    table = effect_table(model, settings.max_values)
    write_wide(table, effects)
    write_table(model.effect_changes(table.index.to_frame(index=False)), changes)
