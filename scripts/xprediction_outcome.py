from pathlib import Path

from varinet.analysis.xprediction.task import dataset_outcome
from varinet.config.inputs import InputSettings
from varinet.config.xprediction import XpredictionSettings
from varinet.inputs.prepare import sample_column
from varinet.store.dataset import read_dataset
from varinet.store.files import PORTABLE
from varinet.text import atomic


def main(data: Path, inputs: InputSettings, settings: XpredictionSettings, outcome: Path) -> None:
    dataset = read_dataset(data, targets=slice(0, 1))
    column = sample_column(inputs, str(settings.outcome), dataset.samples)
    dataset_outcome(dataset, column, settings)
    with atomic(outcome) as partial:
        column.to_frame(settings.outcome).to_parquet(partial, **PORTABLE)
