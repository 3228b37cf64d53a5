import xml.etree.ElementTree as ET

import matplotlib as mpl
import matplotlib.pyplot as plt
import pandas as pd

from varinet.figures.recording import POINTS
from varinet.figures.style import canvas, save
from varinet.text import read_result

FORMULA = "$\\nope$"


def draw():
    with canvas() as ax:
        ax.bar([FORMULA, "b"], [1, 1000], label=FORMULA)
        ax.set(title=FORMULA, xlabel=FORMULA, yscale="log")
        ax.legend()
    return ax


def test_names_stay_text_when_the_user_draws_later_with_their_own_settings():
    before = dict(mpl.rcParams)
    ax = draw()
    assert dict(mpl.rcParams) | {"backend": None} == before | {"backend": None}
    ax.figure.canvas.draw()  # would raise on the unknown formula
    assert ax.get_xticklabels()[0].get_text() == FORMULA
    assert "100" in [label.get_text() for label in ax.get_yticklabels()]
    plt.close(ax.figure)


def test_save_writes_three_formats_and_the_table_the_same_each_time(tmp_path):
    table = pd.DataFrame({"gene": ["=1+1", "b"], "value": [1, 1000]})
    for folder in "ab":
        ax = draw()
        save(ax, tmp_path / folder / "v1.2", table, label="Simulated data")
        assert not plt.fignum_exists(ax.figure.number)
    assert sorted(path.name for path in (tmp_path / "a").iterdir()) == [
        f"v1.2.{s}" for s in ("pdf", "png", "svg", "tsv")
    ]
    for path in (tmp_path / "a").iterdir():
        assert path.read_bytes() == (tmp_path / "b" / path.name).read_bytes()
    assert read_result(tmp_path / "a/v1.2.tsv").equals(table)
    assert {FORMULA, "Simulated data"} <= set(ET.parse(tmp_path / "a/v1.2.svg").getroot().itertext())
    assert b"/Type3" not in (tmp_path / "a/v1.2.pdf").read_bytes()


def test_a_pdf_embeds_the_small_font_and_the_whole_one_only_for_other_letters(tmp_path):
    for name, title in {"latin": "TNFα → IL6", "cyrillic": "Ген"}.items():
        with canvas() as ax:
            ax.set_title(title)
        save(ax, tmp_path / name, pd.DataFrame())
        pdf = (tmp_path / f"{name}.pdf").read_bytes()
        assert b"VarinetSans" in pdf and (b"DejaVuSans" in pdf) == (name == "cyrillic")
        assert "Varinet" not in (tmp_path / f"{name}.svg").read_text()


def test_saved_axis_labels_stay_clear_of_their_ticks_and_on_the_page(tmp_path):
    with canvas() as ax:
        ax.barh(["a rather long name", "b"], [1, 1000])
        ax.set(xlabel="size", ylabel="gene")
    save(ax, tmp_path / "bars", pd.DataFrame(), label="Simulated data")
    ax.figure.set_dpi(POINTS)  # as it was drawn
    for axis in (ax.xaxis, ax.yaxis):
        box = axis.label.get_window_extent()
        assert box.x0 >= 0 and box.y0 >= 0
        assert not any(box.overlaps(tick.get_window_extent()) for tick in axis.get_ticklabels())


def test_the_user_s_settings_for_saving_change_no_figure(tmp_path):
    save(draw(), tmp_path / "plain", pd.DataFrame())
    with mpl.rc_context({"savefig.bbox": "tight", "savefig.transparent": True, "figure.autolayout": True}):
        save(draw(), tmp_path / "theirs", pd.DataFrame())
    assert (tmp_path / "plain.png").read_bytes() == (tmp_path / "theirs.png").read_bytes()
