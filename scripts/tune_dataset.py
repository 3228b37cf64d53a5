from collections.abc import Callable
from pathlib import Path

from varinet.config.model import ModelSettings
from varinet.stages import tune_dataset
from varinet.store.shards import write_shard
from varinet.workflow.shards import read_data


def main(data: Path, settings: ModelSettings, plan: Path, progress: Callable) -> None:
    write_shard(tune_dataset(read_data(data), settings, progress), plan)
