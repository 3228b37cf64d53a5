from pathlib import Path

from varinet.config.model import ModelSettings
from varinet.config.run import ShardSettings
from varinet.stages import gather
from varinet.workflow.layout import Layout
from varinet.workflow.shards import parts, read, read_data


def main(data: Path, settings: ModelSettings, shards: ShardSettings, store: Path) -> None:
    layout = Layout.read(data.parent, settings, shards)
    gather(read_data(data), read(layout.plan), parts(layout), store, data)
