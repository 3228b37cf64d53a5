from pathlib import Path

from varinet.config.model import ModelSettings
from varinet.config.run import ShardSettings
from varinet.stages import gather
from varinet.store.scan import read_scanned
from varinet.workflow.layout import Layout
from varinet.workflow.shards import parts, read, read_data, repairing


def main(data: Path, settings: ModelSettings, shards: ShardSettings, scan: Path, store: Path) -> None:
    layout = Layout.read(data.parent, settings, shards)
    with repairing(scan):
        scanned = read_scanned(scan)
    gather(read_data(data), read(layout.plan), parts(layout), scanned, store, data)
