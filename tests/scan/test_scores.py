"""The scan's arithmetic against statsmodels, scipy and brute force."""

import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from statsmodels.stats.multitest import multipletests

from varinet.model.problem import Problem, Trend
from varinet.model.scan.direct import plain_z
from varinet.model.scan.genes import Genes
from varinet.model.scan.pair_loops import count_sizes, edge_overlaps
from varinet.model.scan.pairs import Pairs
from varinet.model.scan.scores import Scores, Terms, sum_of_squares
from varinet.model.scan.significance import Ranking, p_of, q_values
from varinet.model.space import Space


def genes_of(x, positions, y=None, z=None, units=None):
    targets, own = (x, np.arange(len(x))) if y is None else (y, np.full(len(y), -1))
    problem = Problem(x, targets, own, Space(positions.astype(float)), x[:0] if z is None else z, units)
    return Genes(problem, Trend(3))


@settings(max_examples=40, deadline=None, derandomize=True)
@given(seed=st.integers(0, 10**6), count=st.integers(1, 3000), power=st.floats(1, 6))
def test_q_values_are_benjamini_hochberg(seed, count, power):
    rng = np.random.default_rng(seed)
    z = np.r_[rng.normal(size=count) * power ** rng.uniform(size=count), np.nan].astype(np.float32)
    exact = multipletests(p_of(z[:-1]), method="fdr_bh")[1]
    assert q_values(p_of(z))[:-1] == pytest.approx(exact)
    ranking = Ranking(count_sizes(z, np.ones(len(z), bool)))
    q = ranking.q(z)
    assert np.isnan(q[-1]) and (q[:-1] >= exact * (1 - 1e-9)).all()
    assert q[:-1] == pytest.approx(exact, rel=0.04)
    assert ranking.passing(0.05) == (q < 0.05).sum() == (np.abs(z) >= ranking.cut(0.05)).sum()


def test_a_level_is_no_stronger_than_least_squares_and_close_to_it():
    rng = np.random.default_rng(0)
    classes, z = rng.integers(2, size=300), rng.normal(size=(2, 300))
    x = rng.normal(size=(30, 300)) + 0.3 * classes + z[0]
    ours = np.abs(genes_of(x, classes[:, None], z=z).level[0])
    fits = [sm.OLS(gene, sm.add_constant(np.c_[classes, z.T])).fit() for gene in x]
    theirs = stats.norm.isf([fit.pvalues[1] / 2 for fit in fits])
    assert ours == pytest.approx(theirs, abs=0.1) and (ours < theirs + 0.03).all()


def test_units_give_the_t_test_of_their_means():
    rng = np.random.default_rng(1)
    units = np.repeat(np.arange(8), rng.integers(3, 60, 8))
    means = rng.normal(size=(20, 8))
    x = means[:, units] + rng.normal(size=(20, len(units)))
    averages = np.array([x[:, units == unit].mean(axis=1) for unit in range(8)])
    between = genes_of(x, (units % 2)[:, None], units=units).level[0]
    assert p_of(between) == pytest.approx(stats.ttest_ind(averages[1::2], averages[::2]).pvalue, abs=0.03)

    pairs, treated = np.repeat(np.arange(12), 2), np.tile([0, 1], 12)
    x = rng.normal(size=(20, 12))[:, pairs] * 3 + rng.normal(size=(20, 24))
    within = genes_of(x, treated[:, None], units=pairs).level[0]
    assert p_of(within) == pytest.approx(stats.ttest_rel(x[:, 1::2], x[:, ::2], axis=1).pvalue, abs=1e-3)


def test_a_rare_class_in_genes_that_are_mostly_off_is_no_finding():
    rng = np.random.default_rng(2)
    x = 5 * (rng.uniform(size=(3000, 600)) < 0.1) + 0.1 * rng.normal(size=(3000, 600))
    genes = genes_of(x, (np.arange(600) < 15)[:, None])
    assert np.mean(p_of(genes.level) < 0.001) < 0.002
    assert np.mean(p_of(genes.spread) < 0.001) < 0.002


@pytest.mark.parametrize("kind", ["value", "two values", "classes", "value and classes"])
def test_null_p_values_are_uniform_under_unequal_noise(kind):
    rng = np.random.default_rng(0)
    x, m, classes = rng.normal(size=(40, 400)), rng.normal(size=(400, 2)), rng.integers(3, size=400)
    y = x[:2].sum(axis=0) + rng.normal(size=(150, 400)) * np.exp(0.3 * m[:, 0] + 0.2 * classes)
    columns = {"value": 1, "two values": 2, "classes": 0, "value and classes": 1}[kind]
    pairs = Pairs(genes_of(x, np.c_[m[:, :columns], classes * ("classes" in kind)], y))
    p = Scores.of(plain_z(pairs, *pairs.genes_at(np.arange(6000))), pairs.genes.contrasts).p
    assert 0.025 < np.mean(p < 0.05) < 0.06
    assert np.mean(p < 0.001) < 0.002


def test_agrees_with_a_permutation_test_on_a_small_case():
    rng = np.random.default_rng(1)
    x, m = rng.normal(size=(3, 120)), np.c_[rng.uniform(-1, 1, 120), np.zeros(120)]
    y = (x[0] * (1 + 0.3 * m[:, 0]) + rng.normal(size=120))[None]

    def p_values(positions):
        pairs = Pairs(genes_of(x, positions, y))
        return Scores.of(plain_z(pairs, *pairs.genes_at(np.arange(3))), pairs.genes.contrasts).p

    observed, shuffled = p_values(m), np.array([p_values(rng.permutation(m)) for _ in range(600)])
    assert (shuffled <= observed).mean(axis=0) == pytest.approx(observed, abs=0.06)


def test_quick_scores_are_those_of_a_regression_for_each_pair():
    rng = np.random.default_rng(3)
    x = rng.normal(size=(10, 4)) @ rng.normal(size=(4, 500)) + rng.normal(size=(10, 500))
    pairs = Pairs(genes := genes_of(x, np.c_[rng.normal(size=500), np.zeros(500)]))
    phi, r = genes.contrasts[0].phi, genes.r.astype(float)
    together, direct = pairs.quick(np.arange(100)).each[:, 0].reshape(2, 10, 10)
    assert (pairs.adjusters[:-1] >= 0).sum() > 15
    for k, j in zip(*np.nonzero(pairs.testable), strict=True):
        others = [a for a in pairs.adjusters[k] if a not in (-1, j)]
        own, left = (
            sm.OLS(r[gene], sm.add_constant(r[rows].T)).fit().resid
            for gene, rows in ((j, others), (k, [*others, j]))
        )
        rho = r[j] @ r[k] / 500
        scale = np.sqrt((1 + 2 * rho**2) / np.mean(r[j] ** 2 * r[k] ** 2) * genes.spare) / 500
        assert direct[k, j] == pytest.approx(scale * phi @ (own * left) / own.std() / left.std(), abs=2e-3)
        terms = r[j] * r[k] - rho / 2 * (r[j] ** 2 + r[k] ** 2)
        assert together[k, j] == pytest.approx(scale * phi @ terms / (1 - rho**2), abs=2e-3)


def test_a_sum_of_squares_holds_its_level_however_the_scores_correlate():
    rng = np.random.default_rng(4)
    genes = genes_of(rng.normal(size=(2, 300)), np.c_[rng.normal(size=300), np.zeros(300)])
    contrast = genes.contrasts[0]
    for shared in (0.0, 1.0, 4.0):
        p = []
        for _ in range(500):
            rows = (rng.normal(size=(20, 300)) + shared * rng.normal(size=300)).astype(np.float32)
            p.append(sum_of_squares(Terms.of(contrast.phi, rows, contrast, genes.units).pooled(), 20, 1.0))
        assert 0.015 < np.mean(np.array(p) < 0.05) < 0.075


def mixed_roles(seed):
    """12 regulators, of which some are targets too, and 6 further targets, in a shuffled order."""
    rng = np.random.default_rng(seed)
    rows = rng.normal(size=(18, 4)) @ rng.normal(size=(4, 300)) + rng.normal(size=(18, 300))
    chosen = rng.permutation(np.r_[rng.permutation(12)[: rng.choice([0, 7, 12])], 12:18])
    space = Space(np.c_[rng.normal(size=300), np.zeros(300)])
    problem = Problem(rows[:12], rows[chosen], np.where(chosen < 12, chosen, -1), space, rows[:0])
    return Pairs(Genes(problem, Trend(3)))


@pytest.mark.parametrize("seed", range(6))
def test_a_regulators_strongest_edges_and_their_overlaps_are_those_of_regressions(seed):
    pairs = mixed_roles(seed)
    genes, r = pairs.genes, pairs.r.astype(float)

    def left(gene, given):
        residual = sm.OLS(r[gene], np.c_[np.ones(300), r[given[given >= 0]].T]).fit().resid
        return residual / np.linalg.norm(residual)

    numbers, strengths = pairs.strongest(4)
    targets = genes.targets[numbers]
    sums = edge_overlaps(pairs.correlation, genes.r, genes.weights, pairs.adjusters, targets, strengths)
    for j in range(12):
        others = pairs.others(np.full(len(genes.targets), j), genes.targets)
        partial = np.array(
            [
                0 if k == j else left(j, own) @ left(k, own)
                for k, own in zip(genes.targets, others, strict=True)
            ]
        )
        assert set(numbers[j]) == set(np.argsort(-np.abs(partial))[:4])
        assert strengths[j] == pytest.approx(partial[numbers[j]], abs=1e-4)
        rows = np.array([left(k, pairs.adjusters[k]) for k in targets[j]])
        alike = np.corrcoef(rows - np.outer(rows @ r[j], r[j]) / 300)
        assert sums[:, j] == pytest.approx([strengths[j] @ alike @ strengths[j], (alike**2).sum()], rel=1e-3)


@pytest.mark.parametrize("seed", range(6))
def test_a_pairs_quick_score_is_the_best_of_its_contrasts(seed):
    pairs = mixed_roles(seed)
    for kind, among in enumerate((pairs.once, pairs.testable)):
        places = np.random.default_rng(0).permutation(np.flatnonzero(among))
        quick = pairs.quick(places)
        best = Scores.of(quick.each[kind], pairs.genes.contrasts)
        assert quick[kind].z.flat[places] == pytest.approx(best.z, abs=0.015)
        clear = quick[kind].contrast.flat[places] == best.contrast  # all but ties, in steps of a hundredth
        assert clear.mean() > 0.9 and (quick[kind].sign.flat[places] == best.sign)[clear].all()


@pytest.mark.parametrize("n", [12, 40, 70, 900])
def test_a_score_has_the_tail_of_the_weaker_t_test(n):
    rng = np.random.default_rng(n)
    genes = genes_of(rng.normal(size=(2, n)), (np.arange(n) % 2)[:, None])
    contrast = genes.contrasts[0]
    rows = rng.normal(size=(50, n)) + np.geomspace(0.01, 1.5, 50)[:, None] * contrast.phi
    rows -= rows.mean(axis=1, keepdims=True)
    z = Terms.of(contrast.phi, rows.astype(np.float32), contrast, genes.units).z()
    # With equal classes both are the usual test of two means.
    free, rho = n - 2, rows @ contrast.phi / np.linalg.norm(rows, axis=1) / np.sqrt(n)
    expected = stats.norm.isf(stats.t.sf(np.abs(rho) * np.sqrt(free / (1 - rho**2)), free))
    assert np.abs(z) == pytest.approx(expected, abs=1e-4)
