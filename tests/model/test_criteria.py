import numpy as np
import pytest
from real_data import gdsc_expression, gdsc_lines, standardise
from scipy.optimize import fsolve
from sklearn.linear_model import Lasso

from varinet.model import window as windows
from varinet.model.centring import thin_level_shrinkage
from varinet.model.compare import Chooser
from varinet.model.units import deal
from varinet.model.window import Window


def problem(n=80, p=12, seed=0):
    rng = np.random.default_rng(seed)
    x, w = rng.normal(size=(p, n)), np.exp(-(rng.uniform(-1, 1, n) ** 2) / 0.5)
    return x, x[0] - 0.5 * x[1] + rng.normal(size=n), w / w.sum()


def refitted_error(x, y, w, z, lambdas, alpha=1.0):
    total = np.zeros(len(lambdas))
    for i in range(len(y)):
        window = Window(x, np.where(np.arange(len(y)) == i, 0, w), z)
        # The weights are normalised again, so the penalty is too.
        rest = y - window.path(y, alpha=alpha, lambdas=lambdas / (1 - w[i])).coefs @ x
        total += w[i] * (rest[:, i] - window.gamma(rest) @ window.design[:, i]) ** 2
    return total


@pytest.mark.parametrize(("alpha", "tolerance"), [(1.0, 0.03), (0.5, 0.03), (0.0, 1e-9)])
def test_gic_tracks_true_leave_one_out_refits(alpha, tolerance):
    x, y, w = problem(150, 20)
    z, lambdas = np.random.default_rng(1).normal(size=(3, 150)), np.geomspace(0.5, 0.01, 8)
    loo = Window(x, w, z).path(y, alpha=alpha, lambdas=lambdas).loo
    assert loo == pytest.approx(refitted_error(x, y, w, z, lambdas, alpha), rel=tolerance)


def test_gic_counts_the_covariates_on_real_data(shared):
    lines = gdsc_lines(shared).reindex(gdsc_expression(shared).index).dropna().iloc[::2]
    lines = lines[lines.lineage.map(lines.lineage.value_counts()) >= 8]
    genes = standardise(gdsc_expression(shared).loc[lines.index])
    w = np.exp(-((lines.quizartinib.rank(pct=True).to_numpy() - 0.5) ** 2) / 0.2)
    z = (np.unique(lines.lineage)[:, None] == lines.lineage.to_numpy()).astype(float)
    arguments = genes.drop(columns="RELA").to_numpy().T, genes.RELA.to_numpy(), w / w.sum(), z
    lambdas = np.geomspace(0.2, 0.02, 5)
    path = Window(arguments[0], w, z).path(arguments[1], lambdas=lambdas)
    truth = refitted_error(*arguments, lambdas)
    assert path.loo == pytest.approx(truth, rel=0.04)
    assert (path.rss < 0.9 * truth).all()


def test_a_lineage_with_almost_no_weight_does_not_take_all_the_leverage():
    x, _, w = problem()
    z = np.zeros((2, 80))
    z[0, w.argmax()] = z[1, :40] = 1
    assert Window(x, w, z).leverage.max() > 0.999
    shrink = thin_level_shrinkage(w, z)
    assert shrink[1] == 0
    assert Window(x, w, z, shrink).leverage.max() < 0.6


def test_mean_leverage_stands_in_for_many_samples(monkeypatch):
    rng = np.random.default_rng(0)
    x = rng.standard_t(5, size=(200, windows.MANY_SAMPLES + 1))
    y, lambdas = x[:100].sum(axis=0) / 10 + rng.standard_t(5, x.shape[1]), np.geomspace(0.2, 0.005, 8)
    quick = Window(x).path(y, lambdas=lambdas)
    monkeypatch.setattr(windows, "MANY_SAMPLES", np.inf)
    exact = Window(x).path(y, lambdas=lambdas)
    assert quick.loo == pytest.approx(exact.loo, rel=0.003)
    assert np.corrcoef(quick.held_out(7), exact.held_out(7))[0, 1] > 0.999


@pytest.mark.parametrize("alpha", [1.0, 0.5])
def test_lqa_trace_matches_a_numerical_influence_function(alpha):
    x, y, w = problem(40, 6)
    window, lam = Window(x, w), 0.08
    path = window.path(y, alpha=alpha, lambdas=np.array([lam]), trace=True)
    beta = path.coef(0)
    rows, target, beta, n = window.rows[beta != 0], window.centre(y), beta[beta != 0], len(y)
    fitted = np.r_[beta, np.mean((target - beta @ rows) ** 2)]
    curvature = lam * (alpha / np.abs(beta) + 1 - alpha) / (n * fitted[-1])

    def scores(theta):
        e, variance = target - theta[:-1] @ rows, theta[-1]
        return np.vstack([rows * e / variance, (e**2 / variance - 1) / (2 * variance)])

    def estimate(shares):
        return fsolve(
            lambda theta: scores(theta) @ shares - np.r_[curvature * theta[:-1], 0], fitted, xtol=1e-11
        )

    step, even = 1e-5, np.full(n, 1 / n)
    assert estimate(even) == pytest.approx(fitted)
    influence = [
        (estimate(even + step * (one - even)) - estimate(even - step * (one - even))) / (2 * step)
        for one in np.eye(n)
    ]
    assert path.trace[0] == pytest.approx(np.sum(np.array(influence).T * scores(fitted)) / n, rel=1e-4)


def test_classical_criteria_follow_their_formulas():
    x, y, w = problem()
    y -= x[1]  # both edges strong enough for the strictest criteria
    n, p, window = 80, 12, Window(x, w)
    coefs = window.path(y).coefs
    rss = np.array([np.cov(y - beta @ x, aweights=w, ddof=0) for beta in coefs])
    k = np.count_nonzero(coefs, axis=1) + 1
    penalties = {
        "aic": 2 * k,
        "aicc": 2 * k + 2 * k * (k + 1) / (n - k - 1),
        "bic": k * np.log(n),
        "hqc": 2 * k * np.log(np.log(n)),
    }
    chosen = Chooser([window], [*penalties, "ebic", "bicp"]).choose(y)
    for name, penalty in penalties.items():
        assert chosen[name].score == pytest.approx((n * np.log(rss / n) + penalty).min())
    assert (
        np.flatnonzero(chosen["ebic"].coef).tolist() == np.flatnonzero(chosen["bicp"].coef).tolist() == [0, 1]
    )
    fit = n * np.log(rss[k == 3].min() / n) + 3 * np.log(n)
    assert chosen["ebic"].score == pytest.approx(fit + 2 * np.log(p * (p - 1) / 2))
    assert chosen["bicp"].score == pytest.approx(fit + 2 * (2 * np.log(np.e * p / 2) + 2 * np.log(4)))


def test_cross_validation_matches_a_loop_over_scikit_learn():
    x, y, w = problem()
    choice, fold = Chooser([Window(x, w)], ["cv"], seed=3).best(y), deal(80, 10, 3)
    error = 0
    for out in fold == np.arange(10)[:, None]:
        peer = Lasso(choice.path.lambdas[choice.step], tol=1e-10).fit(
            x.T[~out], y[~out], sample_weight=w[~out]
        )
        error += w[out] @ (y[out] - peer.predict(x.T[out])) ** 2
    assert choice.score == pytest.approx(error)


def test_a_tiny_window_does_not_rule_out_a_wide_one(shared):
    genes = gdsc_expression(shared, "expression_rma").iloc[:500]
    x = standardise(genes[genes.var().nlargest(1012).index]).to_numpy().T
    weights = [np.exp(-np.arange(500) / size) for size in (80, 6, 5)]  # as at an outlying response
    for y in x[1000:]:
        same_choice_as_the_full_search(x[:1000], y, weights)


def test_patience_loses_little_against_full_paths(shared):
    genes = gdsc_expression(shared, "expression_rma")
    x = standardise(genes[genes.var().nlargest(500).index]).to_numpy().T
    window, excess = Window(x), []
    for target in range(0, 500, 12):
        short = window.path(x[target], window.penalty(target), strictness=1)
        lambdas = short.lambdas[0] * windows.STEP ** np.arange(45)
        assert len(short.lambdas) < 45
        excess.append(
            short.loo.min() / window.path(x[target], window.penalty(target), lambdas=lambdas).loo.min() - 1
        )
    assert np.mean(np.array(excess) < 1e-9) >= 0.85
    assert np.mean(excess) < 0.002


def same_choice_as_the_full_search(x, y, weights, penalty=None):
    windows_ = [Window(x, w, standardize=True) for w in weights]
    alphas = (0.1, 0.5, 0.9, 1.0)
    quick = Chooser(windows_, ["gic_lqa"], alphas).best(y, penalty)
    # A second criterion needs every fit.
    full = Chooser(windows_, ["gic_lqa", "aic"], alphas).best(y, penalty)
    assert len(quick.path.lambdas) == 1 < len(full.path.lambdas)
    assert (quick.window, quick.alpha) == (full.window, full.alpha)
    assert quick.score == pytest.approx(full.score, abs=0.01)
    assert quick.coef == pytest.approx(full.coef, abs=1e-7)


@pytest.mark.parametrize("seed", range(24))
def test_ruling_fits_out_leaves_the_papers_choice(seed):
    rng = np.random.default_rng(seed)
    n, p = rng.integers(40, 330), rng.integers(330, 450)
    x = rng.standard_t(5, (p, n)) + rng.choice([0, 1, 3]) * rng.normal(size=n)
    x[7] = x[3]
    y = rng.choice([0, 1, 5]) * x[: rng.integers(1, 30)].sum(axis=0) + rng.standard_t(4, n)
    place = rng.uniform(-1, 1, n)
    same_choice_as_the_full_search(x, y, [np.exp(-(place**2) / b) for b in (1, 0.3, 0.08)])


def test_ruling_fits_out_leaves_the_papers_choice_on_real_data(shared):
    genes = gdsc_expression(shared, "expression_rma").iloc[:300]
    x = standardise(genes[genes.var().nlargest(400).index]).to_numpy().T
    for target in range(0, 400, 50):
        weights = [np.exp(-((x[target + 1] - 0.3) ** 2) / b) for b in (4, 1, 0.2)]
        same_choice_as_the_full_search(x, x[target], weights, np.where(np.arange(400) == target, np.inf, 1))


@pytest.mark.parametrize("criteria", [["gic"], ["gic_lqa"], ["gic_lqa", "aic"]])
def test_no_search_goes_below_the_lowest_penalty(criteria):
    rng = np.random.default_rng(0)
    x = rng.normal(size=(150, 80))
    y = x[:20].sum(axis=0) + 0.1 * rng.normal(size=80)
    chooser = Chooser([Window(x)], criteria)
    free = chooser.best(y)
    lowest = 2 * free.path.lambdas[free.step]
    held = chooser.best(y, lowest=lowest)
    assert held.path.lambdas.min() >= lowest and held.coef.any()
