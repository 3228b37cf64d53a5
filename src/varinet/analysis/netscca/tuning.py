"""The number of components and the penalties, for which the review gives no rule.

Both work on G summed apart over blocks of samples, so neither reads the effects again.
"""

import numpy as np
import pandas as pd

from varinet.analysis.netscca.grams import Grams
from varinet.analysis.netscca.solver import NEGLIGIBLE, Problem, added_variance, leading
from varinet.config.netscca import NetSCCASettings

BLOCKS = 12
FOLDS = 3
DRAWS = 19  # the fewest with which a permutation test reaches 5%
LEAST_GAIN = 1.05  # with many samples, ties far too weak to make a module are still significant
LAMBDA1 = (0.6, 0.4, 0.25, 0.15, 0.08, 0.03, 0.01, 0.0)
LAMBDA2 = (0.0, 1.0, 10.0)


def parallel_analysis(grams: Grams, most: int, rng: np.random.Generator) -> int:
    """How many components stand above what unrelated regulators of the same sizes would give.

    Each draw flips the sign of every regulator in every block at random, which keeps G's diagonal and breaks
    the ties between regulators. The count runs to the last eigenvalue that stands out, since a lone hub may
    come first and is no larger than its own flips. One threshold for all holds the error rate at 5%.
    """
    p, blocks = grams.size, grams.blocks
    flips = np.concatenate([np.ones((1, p, blocks)), rng.choice([-1, 1], (DRAWS, p, blocks))])
    flipped = np.zeros((p, p), np.float32)
    spectra = np.array([leading(grams.upper(signs.T, flipped), most, tol=1e-4)[0] for signs in flips])
    # Each row is measured against the others, so that a real component does not widen its own yardstick.
    floor = 100 * NEGLIGIBLE * spectra[:, 0].mean()
    excess = np.empty_like(spectra)
    for row, spectrum in enumerate(spectra):
        others = np.delete(spectra, row, axis=0)
        excess[row] = (spectrum - others.mean(axis=0)) / (others.std(axis=0) + floor)
    large = spectra[0] > LEAST_GAIN * spectra[1:].mean(axis=0)
    above = np.flatnonzero(large & (excess[0] > max(excess[1:].max(), 1)))
    return int(above[-1]) + 1 if len(above) else 0


def choose_penalties(
    grams: Grams, similarity: np.ndarray, count: int, settings: NetSCCASettings
) -> tuple[float, float, pd.DataFrame]:
    """The largest λ1, with its best λ2, that keeps enough of the unpenalised fit's held-out variance.

    Also returns what was tried. Going from sparse to dense, the costly dense fits are seldom reached.
    """
    folds, plain = [], 0.0
    for fold in range(FOLDS):
        held = np.arange(grams.blocks) % FOLDS == fold
        train, test = grams.sum(~held), grams.sum(held)
        problem = Problem(train, similarity, count, settings.signed, settings.one_lambda1)
        folds.append((problem, test))
        plain += added_variance(test, problem.start).sum()

    tried = []
    for lambda1 in LAMBDA1 if settings.lambda1 is None else (settings.lambda1,):
        for lambda2 in LAMBDA2 if settings.lambda2 is None else (settings.lambda2,):
            fits = ((test, problem.solve(lambda1, lambda2, 1e-3, 30)[0]) for problem, test in folds)
            kept = sum(added_variance(*fit).sum() for fit in fits)
            tried.append((lambda1, lambda2, kept / plain if plain else 1.0))
        best = max(tried, key=lambda row: round(row[2], 4))
        if best[2] >= settings.keep:
            break
    return best[0], best[1], pd.DataFrame(tried, columns=["lambda1", "lambda2", "kept"])
