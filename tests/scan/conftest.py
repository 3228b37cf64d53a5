import numpy as np
import pandas as pd
import pytest


@pytest.fixture
def cells():
    """Makes independent genes G0, G1, ..., and a modulator from −1 to 1."""

    def make(seed=0, samples=400, genes=12):
        rng = np.random.default_rng(seed)
        index = [f"s{number:04d}" for number in range(samples)]
        expression = pd.DataFrame(rng.normal(size=(samples, genes)), index).add_prefix("G")
        return expression, pd.Series(rng.uniform(-1, 1, samples), index, name="m"), rng

    return make
