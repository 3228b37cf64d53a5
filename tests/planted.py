"""Planted truths, for the tests and the accuracy benchmark."""

import numpy as np

from varinet import NetworkProfiler
from varinet.studies.simulation.generate import simulate

QUICK = {"subsamples": 0, "validate_fit": False, "progress": False}


def band_coverage(scenario, seed):
    """The share of one simulation's true coefficients that lie inside their bands."""
    simulation, covered = simulate(scenario, 50, seed), []
    genes = simulation.expression
    model = NetworkProfiler(**QUICK).fit(genes, simulation.modulator, targets=["y"])
    order = np.argsort(model.position_.to_numpy())
    for j in np.flatnonzero(simulation.beta.any(axis=0)):
        band = model.band(genes.columns[j], "y")
        truth = simulation.beta[order, j] * genes.iloc[:, j].std() / genes.y.std()
        truth = np.interp(band.position, model.position_.iloc[order], truth)
        covered.append(np.mean((band.lower <= truth) & (truth <= band.upper)))
    return np.mean(covered)
