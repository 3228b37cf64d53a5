import io
import re

import matplotlib.pyplot as plt
import numpy as np
import pytest
from matplotlib.patches import Circle
from scipy.ndimage import gaussian_filter

from varinet.figures.recording import recorded
from varinet.figures.style import panels


def drawn():
    rng = np.random.default_rng(0)
    with panels(2, 2, (5, 4)) as (figure, axes):
        axes[0].plot(rng.normal(size=30), "o-", label="a line that leaves the axes")
        axes[0].set(ylim=(-1, 1), ylabel="turned text", title="Two\nlines")
        axes[0].plot([0, 5], [-0.8, -0.8], "--")
        axes[0].text(3, 0, " ")
        axes[0].legend()
        axes[1].imshow(rng.random((3, 4)), aspect="auto")
        axes[2].scatter(*rng.random((2, 20)), s=200 * rng.random(20), c=rng.random(20), rasterized=True)
        axes[3].pcolormesh(rng.random((3, 4))).set_clip_path(Circle((2, 1.5), 1, transform=axes[3].transData))
    return figure


def saved(figure, kind):
    file = io.BytesIO()
    with plt.rc_context({"svg.fonttype": "none", "text.hinting": "no_hinting"}):
        figure.savefig(file, format=kind, dpi=200)
    plt.close("all")
    file.seek(0)
    return file


def test_a_recording_looks_as_matplotlib_draws_the_figure():
    ours, theirs = (plt.imread(saved(figure, "png")) for figure in (recorded(drawn(), 200), drawn()))
    assert theirs.std() > 0.2
    assert np.abs(gaussian_filter(ours - theirs, (3, 3, 0))).max() < 0.15  # all within about a pixel


def test_a_recording_keeps_text_as_text_and_pictures_in_their_places():
    ours, theirs = (saved(figure, "svg").read().decode() for figure in (recorded(drawn(), 200), drawn()))
    assert re.findall(r">([^<]*)</text>", ours) == re.findall(r">([^<]*)</text>", theirs)
    for pattern in (
        r'<text [^>]* x="(.*?)" y="(.*?)"',
        r'" x="(\S*)" y="(\S*)" width="(\S*)" height="(\S*)"/>',
    ):
        places = [np.array(re.findall(pattern, svg), float) for svg in (ours, theirs)]
        assert len(places[0]) > 1 and places[0] == pytest.approx(places[1], abs=0.5)
    assert ours.count("<image") == 2
