"""What limits a scan's conclusions: samples that are not independent, and changes too small to see."""

import numpy as np
from scipy.special import bdtrc

from varinet.config.model import CALLED
from varinet.model.scan.direct import guarded
from varinet.model.scan.guards import Edges
from varinet.model.scan.pairs import Pairs
from varinet.model.scan.significance import z_of

MEDIAN_SQUARE = 0.4549  # of a normal score
MEDIAN_EIGENVALUE = 0.808  # in size, of a symmetric matrix of such scores, over the root of its rows
FEWEST_GENES, WHITENED_GENES = 8, 60  # among fewer, one real change reaches most pairs
REAL_INFLATION_SAMPLES = (
    2000  # real, diffuse change added up to 0.5 to the inflation for each so many samples
)
FEWEST_SPARE = 8  # samples beyond the terms of the covariates and the trend
BY_CHANCE = 0.01  # the p-value below which more than half of the scores are large
SAMPLED = 5000  # pairs
POWER = 0.8
PLANTED_PAIRS, PLANTING_STEPS = 24, 3
LARGEST_CHANGE = 30.0  # noise deviations


def inflation(pairs: Pairs, direct: np.ndarray) -> float | None:
    """By how much the typical pair's squared score is too large, if by more than real change explains.

    Real change lies in some edges or in a few directions. Dependent samples inflate every score: the
    `direct` ones of `SAMPLED` pairs, and those in every direction once the genes have been made uncorrelated.
    """
    genes = pairs.genes
    rows = np.flatnonzero(genes.usable)
    count = min(len(rows), WHITENED_GENES, int(genes.spare) // 5)
    if count < FEWEST_GENES or not pairs.tested:
        return None
    r = genes.r[rows[np.linspace(0, len(rows) - 1, count).astype(int)]].astype(float)
    sizes, axes = np.linalg.eigh(r @ r.T / genes.n)
    white, phi = axes / np.sqrt(np.maximum(sizes, 1e-3)) @ axes.T @ r, genes.contrasts[0].phi
    products = white * phi
    scores = products @ white.T / np.sqrt(products**2 @ white.T**2)
    np.fill_diagonal(scores, 0)
    bulk = np.median(np.linalg.eigvalsh(scores) ** 2) / (MEDIAN_EIGENVALUE**2 * (count - 1))
    factor = float(min(bulk, np.median(direct**2) / MEDIAN_SQUARE))
    squares = scores[np.triu_indices(count, 1)] ** 2
    throughout = bdtrc((squares > MEDIAN_SQUARE).sum() - 1, len(squares), 0.5) < BY_CHANCE
    return factor if throughout and factor > 1 + max(1, genes.n / REAL_INFLATION_SAMPLES) else None


def smallest_change(pairs: Pairs) -> tuple[float, float]:
    """The change from end to end at which a lone edge is called with probability `POWER`, or NaN if none is.

    It is given as a strength and in noise deviations. Changes are planted in random pairs, and grown or
    shrunk until they just pass, second tests included.
    """
    genes, contrast = pairs.genes, pairs.genes.contrasts[0]
    needed = z_of(CALLED * contrast.weight / np.count_nonzero(pairs.testable))
    j, k = pairs.genes_at(np.resize(pairs.sample(PLANTED_PAIRS), PLANTED_PAIRS))
    adjusters = pairs.others(j, k)
    noise = genes.deviation(Edges(genes, j, k, adjusters).residual)[:, 0] * np.sqrt(genes.n / genes.spare)
    shape = contrast.phi * genes.left[j] * (noise * np.resize([1, -1], len(j)))[:, None]
    slopes = np.full(len(j), needed / np.sqrt(genes.spare))
    largest = LARGEST_CHANGE / contrast.span
    tried = []
    for _ in range(PLANTING_STEPS):
        z = np.abs(guarded(genes, j, k, adjusters, (slopes[:, None] * shape).astype(np.float32))[0])
        tried.append((slopes, z))
        slopes = np.minimum(slopes * np.clip((needed / np.maximum(z, 0.1)) ** 1.5, 0.5, 8), largest)
    sizes, scores = np.array(tried).swapaxes(0, 1)
    # The try that came nearest, scaled to the score that is needed.
    nearest = np.abs(np.log(np.maximum(scores, 0.1) / needed)).argmin(axis=0), np.arange(len(j))
    in_noise = sizes[nearest] * needed / np.maximum(scores[nearest], 0.1) * contrast.span
    in_noise[scores.max(axis=0) < 0.9 * needed] = np.inf
    found = np.quantile([in_noise * noise, in_noise], POWER, axis=1, method="higher")
    return (float(found[0]), float(found[1])) if np.isfinite(found).all() else (np.nan, np.nan)
