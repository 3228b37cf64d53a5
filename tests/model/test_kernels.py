import numpy as np
import pytest

from varinet.model.centring import effective_size
from varinet.model.kernels import SMALLEST_SIZE, bandwidth_grid, kernel_weights, typical_size
from varinet.model.space import Space

RNG = np.random.default_rng(0)
M, TWO = RNG.normal(size=200), RNG.normal(size=(200, 2)) @ [[1, 0.8], [0, 3]]
CLASSES = np.arange(200) % 4


def space(values=None, classes=0, **options):
    values = np.empty((200, 0)) if values is None else values
    return Space(np.column_stack([values, np.broadcast_to(classes, 200)]).astype(float), **options)


def first(where, bandwidth, kernel="fixed"):
    weights = kernel_weights(where, where.positions[:1], bandwidth, kernel)[0]
    assert weights.sum() == pytest.approx(1)
    return weights / weights[0]


def test_each_kernel_follows_its_formula():
    distance = np.abs(M - M[0])
    assert first(space(M, by_ranks=False), 0.5) == pytest.approx(np.exp(-(distance**2) / 0.5))
    width = np.sort(distance)[20] * np.ptp(M)
    assert first(space(M, by_ranks=False), 0.1, "adaptive") == pytest.approx(np.exp(-(distance**2) / width))
    apart = TWO - TWO[0]
    mahalanobis = (apart @ np.linalg.inv(1.5 * 0.4 * np.cov(TWO.T)) * apart).sum(axis=1)
    assert first(space(TWO, by_ranks=False), 0.4) == pytest.approx(np.exp(-mahalanobis / 2))
    assert first(space(M), 0.5, "pooled") == pytest.approx(1)


def test_classes_borrow_from_each_other_and_multiply_with_values():
    other = np.exp(-1 / 0.5)
    assert first(space(classes=CLASSES), 0.5) == pytest.approx(np.where(CLASSES == 0, 1, other))
    assert first(space(classes=CLASSES, ordered=True), 0.5) == pytest.approx(other**CLASSES)
    assert first(space(M, CLASSES), 0.5) == pytest.approx(
        first(space(M), 0.5) * first(space(classes=CLASSES), 0.5)
    )


def test_ranks_tame_a_skewed_modulator():
    assert first(space(np.exp(3 * M)), 0.1) == pytest.approx(first(space(M), 0.1))


@pytest.mark.parametrize("kernel", ["fixed", "adaptive"])
def test_capped_values_and_outliers_keep_a_window(kernel):
    capped = space(np.r_[np.minimum(M[:-1], -0.3), -40], by_ranks=False)
    for bandwidth in (*bandwidth_grid(capped, (0.5, 0.05), kernel), 1e-9):
        assert (
            effective_size(kernel_weights(capped, capped.positions, bandwidth, kernel)).min() >= SMALLEST_SIZE
        )


@pytest.mark.parametrize("values", [M, 1e4 * M, TWO])
def test_the_grid_hits_the_wanted_sample_sizes(values):
    where = space(values, by_ranks=False)
    assert [typical_size(where, b) for b in bandwidth_grid(where, (0.25, 0.75))] == pytest.approx(
        [150, 50], rel=0.03
    )


@pytest.mark.parametrize("where", [space(M), space(TWO), space(classes=CLASSES), space(M.round(), CLASSES)])
def test_a_sample_gets_exactly_its_own_point(where):
    points = where.points()
    assert where.interpolation(points, where.positions) @ points == pytest.approx(where.positions)
