import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from planted import QUICK
from scipy.special import softmax
from scipy.stats import multivariate_normal

from varinet import NetworkProfiler
from varinet.model import compiling, posterior
from varinet.model.shapes import Shapes
from varinet.model.space import Space


@pytest.mark.parametrize("size", [0.0, 0.4, 2.0])
def test_the_posterior_is_that_of_a_mixture_of_normal_densities(size):
    rng, n = np.random.default_rng(0), 120
    m, (x, noise) = np.linspace(-1, 1, n), rng.normal(size=(2, n))
    shapes = Shapes(Space(np.c_[m, np.zeros(n)]), (1.0, 0.05), "fixed")
    y, found = size * np.sin(2 * m) * x + noise, posterior.Departure(x, shapes, shapes.diagonalise(x))
    odds = np.full(found.chance.shape, 0.01)
    found.update(y, np.ones(n), 1.0, np.log(odds))

    densities, means = [multivariate_normal.logpdf(y, cov=np.eye(n))], [np.zeros(n)]
    for b, s in np.ndindex(odds.shape):
        columns = shapes.functions[shapes.owner == b][:, shapes.cell] * x
        columns -= np.outer(columns @ x, x) / (x @ x)
        prior = posterior.SCALES[s] / (x @ x) * columns.T @ columns
        densities.append(np.log(odds[b, s]) + multivariate_normal.logpdf(y, cov=prior + np.eye(n)))
        means.append(prior @ np.linalg.solve(prior + np.eye(n), y))
    chance = softmax(densities)
    assert found.chance.ravel() == pytest.approx(chance[1:], abs=1e-8)
    assert found.fitted == pytest.approx(chance @ means, abs=1e-7)


def curve_of(change, seed, n=800):
    rng = np.random.default_rng(seed)
    genes, m = pd.DataFrame(rng.standard_t(5, (n, 6)), columns=[*"ABCDET"]), pd.Series(np.linspace(-1, 1, n))
    genes["T"] += (0.5 + change(m)) * genes.A + 0.5 * genes.B
    model = NetworkProfiler(test_variation=False, **QUICK).fit(genes / 4, m, targets=["T"])
    return model.curves(pd.DataFrame({"regulator": ["A"], "target": ["T"]}), genes.index, "weight")[0]


def test_a_curve_is_as_smooth_as_the_evidence():
    travelled = [np.abs(np.diff(curve_of(lambda m: 0.3 * m, seed))).sum() for seed in range(8)]
    assert np.median(travelled) == pytest.approx(0.6, abs=0.15)  # as far as the truth travels
    assert max(travelled) < 1
    waves = curve_of(lambda m: np.sin(9 * m), 0)
    assert np.corrcoef(waves, np.sin(9 * np.linspace(-1, 1, 800)))[0, 1] > 0.9
    assert sum(np.ptp(curve_of(lambda m: 0 * m, seed)) > 0 for seed in range(10)) <= 1


def test_a_called_edge_gets_the_curve_that_the_search_alone_would_not_give():
    gained = lost = 0
    for seed in range(8):
        rng = np.random.default_rng(seed)
        genes, m = pd.DataFrame(rng.normal(size=(400, 8))).add_prefix("G"), pd.Series(rng.uniform(-1, 1, 400))
        genes["G0"] += 0.33 * m * genes.G1
        tested, alone = (
            NetworkProfiler(test_variation=test, **QUICK).fit(genes, m, targets=["G0"])
            for test in (True, False)
        )
        called = tested.edges(q=0.05)
        with_test, without = (np.ptp(model.curves(called), axis=1) > 0 for model in (tested, alone))
        gained, lost = gained + np.sum(with_test & ~without), lost + np.sum(~with_test)
    assert gained > 0 and lost == 0


def test_a_cached_kernel_follows_a_change_in_another_file(tmp_path):
    shutil.copy(compiling.__file__, tmp_path)
    head = "from compiling import compiled\n"
    (tmp_path / "outer.py").write_text(
        f"{head}from inner import inner\n@compiled\ndef outer(): return inner()\n"
    )
    for answer in ("1", "22"):
        (tmp_path / "inner.py").write_text(f"{head}@compiled\ndef inner(): return {answer}\n")
        command = [sys.executable, "-B", "-c", "from outer import outer; print(outer())"]
        env = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
        assert subprocess.check_output(command, cwd=tmp_path, env=env, text=True).strip() == answer
    assert list(Path(tmp_path / "cache").rglob("outer*.nbi"))
