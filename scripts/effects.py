from pathlib import Path

from varinet.config.run import EffectSettings
from varinet.profiler import load
from varinet.store.files import PORTABLE
from varinet.text import atomic
from varinet.workflow.effects import effect_table


def main(store: Path, settings: EffectSettings, effects: Path) -> None:
    with atomic(effects) as partial:
        effect_table(load(store), settings.max_values).to_parquet(partial, use_dictionary=False, **PORTABLE)
