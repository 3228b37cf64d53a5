from dataclasses import asdict
from pathlib import Path

from varinet.config.model import ModelSettings
from varinet.stages import count_points
from varinet.text import write_json
from varinet.workflow.layout import key
from varinet.workflow.record import digest, size_of
from varinet.workflow.shards import read_data


def main(data: Path, settings: ModelSettings, layout: Path) -> None:
    dataset = read_data(data)
    size = size_of(dataset, count_points(dataset, settings))
    write_json({"key": key(digest(dataset), settings), "size": asdict(size)}, layout)
