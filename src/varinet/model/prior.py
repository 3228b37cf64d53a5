"""The evidence for each edge across all samples, and how far it bears out a prior network."""

import numpy as np
from scipy.special import gammaincinv

from varinet.model.centring import Centring
from varinet.model.problem import CAP, Problem

JUDGED_TARGETS = 2000
DOUBT = 0.001  # the chance that one look at the best pairs overrates a prior
UNDERSTATED = 3  # most of the best pairs are no edges, so the odds for a true edge are a power of the trust
LOWEST_PENALTY = 0.5


def _unit_rows(rows: np.ndarray, centring: Centring) -> np.ndarray:
    out = np.empty(rows.shape, np.float32)
    for start in range(0, len(rows), 1000):
        left = centring.centre(rows[start : start + 1000]) / centring.root
        deviation = left.std(axis=1, keepdims=True)
        left = np.clip(left / np.where(deviation > 1e-4, deviation, np.inf), -CAP, CAP)
        left -= left.mean(axis=1, keepdims=True)
        out[start : start + 1000] = left / (np.linalg.norm(left, axis=1, keepdims=True) + 1e-12)
    return out


def correlations(problem: Problem) -> np.ndarray:
    """Targets x regulators, without the covariates; 0 for a gene with itself."""
    centring = Centring(np.ones(problem.space.n), problem.z)
    found = _unit_rows(problem.y, centring) @ _unit_rows(problem.x, centring).T
    found[problem.own >= 0, problem.own[problem.own >= 0]] = 0
    return found


def edge_scores(problem: Problem, trust: float = 1.0) -> np.ndarray:
    """Targets x regulators: the size of the correlation, in multiples of its mean, with two corrections.

    A regulator that goes with many targets is the likelier cause, and a target that goes with many regulators
    says less about each. The scores fall off about exponentially, so a prior's odds add their logarithm.
    """
    scores = correlations(problem)
    np.abs(scores, out=scores)
    by_regulator, by_target = (np.einsum(f"ij,ij->{axis}", scores, scores) + 1e-12 for axis in "ji")
    scores *= by_regulator**0.25
    scores /= by_target[:, None] ** 0.25
    scores /= scores.mean() + 1e-30
    if problem.known is not None:
        scores[problem.known.nonzero()] += UNDERSTATED * np.log(trust)
    return scores


def prior_trust(problem: Problem) -> float:
    """How many times more often than chance the best pairs are the prior's: a lower bound, and at least 1.

    The modulator has no say in it, so it may weigh the tests of change.
    """
    if problem.known is None or not problem.known.nnz:
        return 1.0
    step = -(-len(problem.y) // JUDGED_TARGETS)
    problem = problem.for_targets(slice(None, None, step))
    assert problem.known is not None
    scores = edge_scores(problem)
    own, tested = scores[problem.known.nonzero()], np.count_nonzero(scores)
    if not len(own) or tested < 16:
        return 1.0
    best = 4 ** np.arange(2, int(np.log2(tested) / 2) + 1)
    hits = (own >= np.sort(scores, axis=None)[-best, None]).sum(axis=1)
    # A pair that is listed both ways round may be one hit counted twice, which `DOUBT` allows for.
    lower = np.where(hits > 0, gammaincinv(np.maximum(hits, 1), DOUBT), 0)
    return max(float((lower / (best * len(own) / tested)).max()), 1.0)


def penalty_factors(problem: Problem, target: int, trust: float) -> np.ndarray:
    """For each regulator. Among k an edge needs √(2 log k) standard errors, and a prior divides k."""
    factors = np.full(len(problem.x), np.inf if problem.only_known else 1.0)
    if problem.known is not None:
        left = max(1 - np.log(trust) / np.log(max(len(problem.x), 2)), LOWEST_PENALTY**2)
        own = problem.known.indices[slice(*problem.known.indptr[target : target + 2])]
        factors[own] = 1.0 if problem.only_known else np.sqrt(left)
    if problem.own[target] >= 0:
        factors[problem.own[target]] = np.inf
    return factors
