import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from known_networks import KnownNetworks, module_networks, random_curves
from scipy.linalg import sqrtm
from sklearn.linear_model import Lasso

from varinet import InputError, NetSCCA
from varinet.analysis.netscca.effects import Effects
from varinet.analysis.netscca.grams import Grams, jaccard
from varinet.analysis.netscca.solver import Problem, laplacian, lasso_step, leading
from varinet.analysis.netscca.tables import run_netscca
from varinet.config.netscca import NetSCCAStage

quick = settings(derandomize=True, max_examples=20, deadline=None)
seeds = st.integers(0, 10_000)


def effect_matrices(model, units="strength", part="all"):
    """Every R, in full: targets x samples x regulators."""
    curves = model.dense.astype(float) * (2 if units == "weight" else 1)
    if part == "changing":
        curves = curves - curves.mean(axis=2, keepdims=True)
    return curves.transpose(1, 2, 0) * model.effect_values(units).to_numpy()


def plain_gram(*args, **options):
    return sum(r.T @ r for r in effect_matrices(*args, **options))


def random_problem(seed, p=8):
    rng = np.random.default_rng(seed)
    root = rng.normal(size=(20, p)) + rng.normal(size=(20, 1)) * rng.choice([-1, 1], p)
    similarity = np.triu(rng.random((p, p)) * (rng.random((p, p)) < 0.5), 1)
    return root.T @ root, similarity + similarity.T


def lasso_on_stacked_rows(gram, similarity, signed, a, lambda1, lambda2):
    """Step 3.2 as the review writes it, with Q and a row per pair of genes, solved by scikit-learn."""
    root, unit = sqrtm(gram).real, np.eye(len(gram))
    signs = np.sign(gram) if signed else np.ones_like(gram)
    pairs = zip(*np.triu_indices(len(gram), 1), strict=True)
    rows = [np.sqrt(lambda2 * similarity[j, s]) * (unit[j] - signs[j, s] * unit[s]) for j, s in pairs]
    x, y = np.vstack([root, rows]), np.concatenate([root @ a, np.zeros(len(rows))])
    return Lasso(lambda1 / (2 * len(x)), fit_intercept=False, tol=1e-12, max_iter=10**6).fit(x, y).coef_


@quick
@given(
    seeds, st.integers(1, 7), st.sampled_from(["strength", "weight"]), st.sampled_from(["all", "changing"])
)
def test_g_summed_over_shards_and_blocks_is_the_plain_sum(seed, shard, units, part):
    model = KnownNetworks(random_curves(seed), shard=shard)
    effects = Effects.of(model, units, part)
    blocks = np.array_split(np.random.default_rng(seed).permutation(24), 5)
    grams = Grams(effects, blocks)
    for block, samples in enumerate(blocks):
        expected = sum(r.T @ r for r in effect_matrices(model, units, part)[:, samples])
        np.testing.assert_allclose(
            grams.sum(np.arange(5) == block), expected, atol=1e-5 * (1 + expected.max())
        )
    np.testing.assert_allclose(
        effects.sizes(), plain_gram(model, units, part).diagonal(), rtol=1e-4, atol=1e-6
    )


@quick
@given(seeds)
def test_jaccard_counts_neighbours_in_both_directions(seed):
    curves = random_curves(seed, 5, 5, density=0.3)
    names = list("abcde"), list("xcyaz")
    curves[0, 3] = curves[2, 1] = 0  # no gene regulates itself
    model = KnownNetworks(curves, names=names)
    neighbours = {gene: set() for gene in "abcdexyz"}
    for j, t in zip(*np.nonzero(curves.any(axis=2)), strict=True):
        neighbours[names[0][j]].add(names[1][t])
        neighbours[names[1][t]].add(names[0][j])
    found = jaccard(Effects.of(model, "strength", "all"))
    for j, s in np.ndindex(5, 5):
        one, other = neighbours[names[0][j]], neighbours[names[0][s]]
        assert found[j, s] == pytest.approx(len(one & other) / len(one | other) if j != s and one else 0)


@pytest.mark.parametrize(("preset", "units"), [("default", "strength"), ("published", "weight")])
@pytest.mark.parametrize("p", [12, 320])  # below and above the switch to Lanczos iteration
def test_without_penalties_the_loadings_are_the_leading_eigenvectors(preset, units, p):
    model = KnownNetworks(random_curves(1, p, 15, 30))
    fit = NetSCCA(3, lambda1=0, lambda2=0, preset=preset).fit(model)
    values, vectors = np.linalg.eigh(plain_gram(model, units))
    vectors = vectors[:, :-4:-1]
    vectors *= np.sign(vectors[np.abs(vectors).argmax(axis=0), range(3)])
    np.testing.assert_allclose(fit.loadings_, vectors, atol=1e-4)
    np.testing.assert_allclose(fit.explained_variance_ratio_, values[:-4:-1] / values.sum(), rtol=1e-4)


@quick
@given(seeds, st.booleans(), st.floats(0.5, 60), st.floats(0, 30))
def test_inner_step_matches_scikit_learn(seed, signed, lambda1, lambda2):
    gram, similarity = random_problem(seed)
    a = leading(gram, 1)[1][:, 0]
    theta = np.zeros(len(a))
    smoothing = laplacian(similarity, gram, signed)
    settled, product = lasso_step(gram, smoothing, lambda2, gram @ a, lambda1, theta, 1e-11)
    assert settled
    np.testing.assert_allclose(product, gram @ theta, atol=1e-9)
    np.testing.assert_allclose(
        theta, lasso_on_stacked_rows(gram, similarity, signed, a, lambda1, lambda2), atol=1e-6
    )


def test_published_alternation_follows_algorithm_1():
    gram, similarity = random_problem(3)
    basis = np.linalg.eigh(gram)[1][:, :-3:-1]
    lambda1 = 0.3 * 2 * np.abs(gram @ basis).max(axis=0).min()
    lambda2 = 0.5 * gram.trace() / similarity.sum()
    for _ in range(120):
        theta = np.transpose(
            [lasso_on_stacked_rows(gram, similarity, False, a, lambda1, lambda2) for a in basis.T]
        )
        left, _, right = np.linalg.svd(gram @ theta, full_matrices=False)
        basis = left @ right
    found, converged = Problem(gram, similarity, 2, signed=False, one_lambda1=True).solve(
        0.3, 0.5, 1e-9, 5000
    )
    assert converged
    np.testing.assert_allclose(found, theta / np.linalg.norm(theta, axis=0), atol=1e-4)


@pytest.mark.parametrize("signs", [[1] * 8, [1, -1, -1, 1, 1, -1, 1, -1]])
@pytest.mark.parametrize("seed", range(5))
def test_a_planted_module_is_recovered_with_its_signs(signs, seed):
    model = module_networks(seed, signs)
    fit = NetSCCA().fit(model)
    first = fit.loadings_["C1"].to_numpy()
    assert fit.converged_ and fit.n_above_noise_ == 1
    assert list(np.sign(first * first[0])) == [*signs, *[0] * 32]
    assert set(fit.target_shares_["C1"].nlargest(25).index) == set(model.targets_[:25])
    assert abs(np.corrcoef(fit.scores_["C1"], model.x.iloc[:, :8].mean(axis=1))[0, 1]) > 0.98


def test_the_signed_penalty_needs_no_detour_for_mixed_signs():
    """Flipping regulators' edges must flip their loadings and nothing else; the unsigned penalty cannot."""
    signs = np.array([1, 1, 1, 1, 1, 1, -1, -1])
    gaps = {}
    for signed in (True, False):
        fit = NetSCCA(1, lambda1=0.3, lambda2=10, signed=signed)
        same, mixed = (fit.fit(module_networks(0, s)).loadings_["C1"].abs() for s in ([1] * 8, signs))
        gaps[signed] = (same - mixed).abs().max()
    assert gaps[True] < 0.05 < 0.2 < gaps[False]


def test_the_changing_part_finds_a_module_that_constant_edges_hide():
    model = module_networks(0, [1, -1] * 4, switch=True)
    assert NetSCCA().fit(model).loadings_["C1"].abs().idxmax() not in model.regulators_[:8]
    assert list(np.flatnonzero(NetSCCA(part="changing").fit(model).loadings_["C1"])) == list(range(8))


def test_parallel_analysis_counts_modules_behind_a_lone_hub():
    rng = np.random.default_rng(0)
    x, edges = rng.standard_normal((200, 30)), np.zeros((30, 40))
    for module in range(2):
        members = slice(6 * module, 6 * module + 6)
        x[:, members] = 0.85 * rng.standard_normal((200, 1)) + 0.5 * x[:, members]
        edges[members, 10 * module : 10 * module + 10] = 0.5 + 0.1 * module
    edges[12:, 20:] = rng.normal(0, 0.3, (18, 20)) * (rng.random((18, 20)) < 0.2)
    edges[29, 20:] = 2
    fit = NetSCCA().fit(KnownNetworks(np.repeat(edges[:, :, None], 200, axis=2), x, shard=40))
    members = [list(np.flatnonzero(fit.loadings_[name])) for name in fit.loadings_]
    assert members == [[29], list(range(6, 12)), list(range(6))]


def test_parallel_analysis_seldom_finds_components_among_unrelated_regulators():
    found = 0
    for seed in range(100):
        x = np.random.default_rng(seed + 999).standard_normal((60, 12))
        model = KnownNetworks(random_curves(seed, 12, 15, 60), x, shard=15)
        found += NetSCCA(lambda1=0, lambda2=0).fit(model).n_above_noise_ > 0
    assert found <= 10  # the 99th percentile at a true rate of 5% is 11


def test_scores_and_explained_variance_match_the_full_effects():
    model = KnownNetworks(random_curves(2, 10, 12, 30))
    fit = NetSCCA(2, lambda1=0.2, lambda2=0.3).fit(model)
    effects, loadings = effect_matrices(model), fit.loadings_.to_numpy()
    left_over = effects - effects @ loadings @ np.linalg.pinv(loadings)
    assert fit.explained_variance_ratio_.sum() == pytest.approx(
        1 - (left_over**2).sum() / (effects**2).sum(), 1e-4
    )
    per_target = (effects @ loadings[:, 0]).T
    left, size, _ = np.linalg.svd(per_target)
    np.testing.assert_allclose(fit.scores_["C1"].abs(), np.abs(left[:, 0] * size[0]), atol=1e-4)
    np.testing.assert_allclose(
        fit.target_shares_["C1"], (per_target**2).sum(0) / (per_target**2).sum(), atol=1e-5
    )


def test_shards_are_let_go_and_their_size_changes_nothing():
    curves = random_curves(4, 10, 20, 30)
    small, whole = KnownNetworks(curves, shard=2), KnownNetworks(curves, shard=20)
    one, other = NetSCCA(2).fit(small), NetSCCA(2).fit(whole)
    assert small.most_shards_alive == 1
    pd.testing.assert_frame_equal(one.loadings_, other.loadings_, atol=1e-4)
    pd.testing.assert_frame_equal(one.scores_, other.scores_, atol=1e-3)


def test_past_max_regulators_the_largest_are_used_and_shares_stay_of_the_whole():
    model = module_networks(0, [1, -1] * 4)
    full, cut = NetSCCA(1).fit(model), NetSCCA(1, max_regulators=15).fit(model)
    assert list(np.flatnonzero(cut.loadings_["C1"])) == list(range(8))
    np.testing.assert_allclose(cut.explained_variance_ratio_, full.explained_variance_ratio_, rtol=0.02)


@pytest.mark.parametrize("edges", [0, 1])
def test_networks_with_next_to_nothing(edges):
    curves = np.zeros((4, 3, 8))
    curves[2, 1] = edges
    model = KnownNetworks(curves)
    assert NetSCCA(2).fit(model).loadings_.to_numpy().tolist() == [[0, 0], [0, 0], [edges, 0], [0, 0]]
    tables = run_netscca(model, NetSCCAStage())
    assert [len(table) for table in tables] == [edges, edges, 8 * edges]
    assert not tables.components["above_noise"].any()


def test_mistakes_are_named():
    with pytest.raises(InputError, match="lambda1"):
        NetSCCA(lambda1=5)
    with pytest.raises(InputError, match="'all' or 'changing'"):
        NetSCCA(part="varying")
    with pytest.raises(InputError, match="more than the 6 regulators"):
        NetSCCA(7).fit(KnownNetworks(random_curves(0)))
    with pytest.raises(InputError, match="fitted NetworkProfiler"):
        NetSCCA().fit(pd.DataFrame())
