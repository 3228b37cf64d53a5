"""NetSCCA's components: the variance they explain, their loadings, and their scores along the modulator."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from varinet.analysis.labels import shown
from varinet.figures.palette import GREY, INK, NEGATIVE, POSITIVE
from varinet.figures.style import canvas, panels

PARTS = {"all": "Whole effects", "changing": "Changing part"}
LOADINGS = 12


def plot_variance(explained: pd.Series, *, title: str = "", ax: Axes | None = None) -> Axes:
    """Draw `explained_variance_ratio_`."""
    with canvas(ax) as ax:
        ax.bar(range(len(explained)), 100 * explained.to_numpy(float), 0.7, color=GREY)
        ax.set_xticks(range(len(explained)), explained.index, rotation=90 if len(explained) > 2 else 0)
        ax.set(title=title, ylabel="Variance of the effects (%)", xlim=(-0.7, max(len(explained), 3) - 0.3))
    return ax


def plot_loadings(
    loadings: pd.Series, top: int = LOADINGS, *, title: str = "", ax: Axes | None = None
) -> Axes:
    """Draw the largest loadings in one column of `loadings_`."""
    present = loadings[loadings != 0]
    largest = present[present.abs().nlargest(top).index]
    with canvas(ax) as ax:
        rows = np.arange(len(largest))
        ax.barh(rows, largest, 0.7, color=[POSITIVE if value > 0 else NEGATIVE for value in largest])
        ax.axvline(0, color=GREY, linewidth=0.7)
        ax.set_yticks(rows, [name if len(name) <= 18 else name[:17] + "…" for name in largest.index])
        ax.tick_params(axis="y", length=0)
        ax.spines["left"].set_visible(False)
        more = f" ({len(largest)} of {len(present):,})" if len(present) > top else ""
        ax.set(title=title, xlabel=f"Loading{more}", ylim=(max(len(largest), 5) - 0.4, -0.6))
    return ax


def plot_scores(scores: pd.Series, position: pd.Series, *, title: str = "", ax: Axes | None = None) -> Axes:
    """Draw one column of `scores_` against the model's `position_`; a histogram if there is no modulator."""
    with canvas(ax) as ax:
        if position.nunique() > 1:
            ax.axhline(0, color=GREY, linewidth=0.7)
            ax.scatter(
                position[scores.index], scores, s=5, color=INK, alpha=0.4, linewidths=0, rasterized=True
            )
            ax.set_xticks([0, 1], ["low", "high"])
            ax.set(title=title, xlabel="Place along the modulator", ylabel="Score")
        else:
            ax.hist(scores, bins=25, color=GREY)
            ax.set(title=title, xlabel="Score", ylabel="Samples")
    return ax


def netscca_figure(
    components: pd.DataFrame, loadings: pd.DataFrame, scores: pd.DataFrame
) -> tuple[Figure, pd.DataFrame]:
    """A row for each part: explained variance, two components' loadings, and the first one's scores.

    A component of one regulator is named after it, and gives way to those of several.
    Takes the tables of `run_netscca`, and also returns the numbers drawn.
    """
    parts = list(components["part"].unique())
    if not parts:
        with panels(1, 1, (4.6, 0.8)) as (figure, (ax,)):
            ax.text(0, 0.5, "No edge stands out, so there are no components.", color=GREY)
            ax.set_axis_off()
        return figure, components
    drawn = [components[["part", "component", "explained"]]]
    columns = 2 + min(int(components["part"].value_counts().max()), 2)
    with panels(len(parts), columns, (2.25 * columns, 2.5 * len(parts))) as (figure, axes):
        for part, row in zip(parts, axes.reshape(-1, columns), strict=True):
            own = shown(components)[components["part"] == part].set_index("component")
            weak = "\n(no module above noise)" if own["above_noise"].eq(False).all() else ""
            hubs = own["top_regulators"][own["regulators"] == 1].str[:12]
            plot_variance(own["explained"].rename(hubs.to_dict()), title=PARTS[part] + weak, ax=row[0])
            own = own.sort_values("regulators", key=lambda count: count == 1, kind="stable")
            for ax, name in zip(row[1:-1], own.index, strict=False):
                rows = loadings[(loadings["part"] == part) & (loadings["component"] == name)]
                plot_loadings(
                    shown(rows).set_index("regulator")["loading"], title=f"{name} regulators", ax=ax
                )
                drawn.append(rows.head(LOADINGS))
            drawn.append(scores[(scores["part"] == part) & (scores["component"] == own.index[0])])
            samples = drawn[-1].set_index("sample")
            plot_scores(samples["score"], samples["position"], title=f"{own.index[0]} scores", ax=row[-1])
            for ax in row[1 + len(own) : -1]:
                ax.set_axis_off()
    return figure, pd.concat(drawn, ignore_index=True)
