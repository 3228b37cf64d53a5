"""Fisher's z between two groups, the core of DGCA and dcanr."""

import numpy as np
from scipy import stats


def fisher_z(expression, upper):
    """Genes x genes. `upper` marks the samples of one group."""
    groups = expression[upper], expression[~upper]
    with np.errstate(divide="ignore", invalid="ignore"):
        first, second = (np.arctanh(np.corrcoef(group, rowvar=False)) for group in groups)
        return (first - second) / np.sqrt(sum(1 / (len(group) - 3) for group in groups))


def fisher_calls(expression, upper):
    """The number of pairs at a false discovery rate of 5%."""
    z = fisher_z(expression, upper)[np.triu_indices(expression.shape[1], 1)]
    return int((stats.false_discovery_control(2 * stats.norm.sf(np.abs(z[np.isfinite(z)]))) < 0.05).sum())
