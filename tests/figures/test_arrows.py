from itertools import combinations

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.colors import to_hex

from varinet.figures import draw_network, network_layout
from varinet.figures.layout import ROW
from varinet.figures.palette import NEGATIVE, POSITIVE


def table(pairs, strength=1.0):
    return pd.DataFrame(list(pairs), columns=["regulator", "target"]).assign(strength=strength)


PAIRS = st.sets(st.tuples(st.integers(0, 29), st.integers(0, 29)).filter(lambda p: p[0] != p[1]), max_size=50)


@settings(derandomize=True, max_examples=30, deadline=None)
@given(PAIRS, st.sampled_from([None, 2, 5]))
def test_each_gene_has_a_cell_of_its_own_whatever_the_order_of_the_edges(pairs, columns):
    edges = table((f"g{a}", f"g{b}") for a, b in sorted(pairs))
    layout = network_layout(edges, columns=columns)
    assert set(layout.index) == {*edges["regulator"], *edges["target"]}
    for (x1, y1), (x2, y2) in combinations(layout.to_numpy(), 2):
        assert abs(x1 - x2) >= 1 or abs(y1 - y2) >= ROW
    assert layout.equals(network_layout(edges.iloc[::-1], columns=columns))


def test_linked_genes_lie_closer_than_others():
    chain = table((f"g{i}", f"g{i + 1}") for i in range(25))
    layout = network_layout(chain)
    steps = layout.loc[chain["regulator"]].to_numpy() - layout.loc[chain["target"]].to_numpy()
    assert np.linalg.norm(steps, axis=1).mean() < 1


@pytest.mark.parametrize("size", [None, (3, 2)])
def test_labels_never_overlap_even_on_small_axes(size):
    genes = [f"ENSG{i:011}" if i % 3 else f"G{i}" for i in range(30)]
    rng = np.random.default_rng(0)
    edges = table(rng.choice(genes, 2, replace=False) for _ in range(40))
    ax = draw_network(edges, ax=size and plt.subplots(figsize=size)[1])
    ax.figure.canvas.draw()
    boxes = [text.get_bbox_patch().get_window_extent() for text in ax.texts]
    assert len(boxes) == len({*edges["regulator"], *edges["target"]})
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))
    assert size or min(text.get_fontsize() for text in ax.texts) >= 7
    plt.close(ax.figure)


def test_paired_networks_share_places_and_widths_and_show_signs():
    first, second = table([("A", "B"), ("B", "C")], [0.2, -0.8]), table([("A", "B"), ("C", "D")], [0.2, 0])
    layout = network_layout(first, second)
    figure, axes = plt.subplots(1, 2)
    for edges, ax in zip((first, second), axes, strict=True):
        assert draw_network(edges, layout=layout, largest=0.8, ax=ax) is ax
    assert [t.get_position() for t in axes[0].texts] == [t.get_position() for t in axes[1].texts]
    (weak, strong), (again,) = axes[0].patches, axes[1].patches
    assert [to_hex(arrow.get_edgecolor()).upper() for arrow in (weak, strong)] == [POSITIVE, NEGATIVE]
    assert again.get_linewidth() == weak.get_linewidth() < strong.get_linewidth()
    plt.close(figure)


def test_arrows_start_and_end_just_outside_their_labels():
    ax = draw_network(table([("A", "ENSG00000141510"), ("ENSG00000141510", "A"), ("C", "A")], [1, 2, 3]))
    ax.figure.canvas.draw()
    boxes = {text.get_position(): text.get_bbox_patch().get_window_extent() for text in ax.texts}
    for arrow in ax.patches:
        arc = arrow.get_connectionstyle()
        places = [arc.start.get_position(), arc.end.get_position()]
        ends = arc(*ax.transData.transform(places)).vertices[[0, -1]]
        for place, end in zip(places, ends, strict=True):
            assert not boxes[place].contains(*end) and boxes[place].padded(6).contains(*end)
    plt.close(ax.figure)
