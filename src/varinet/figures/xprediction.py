"""Xprediction: how well the edges predict, and which of them the prediction needs."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from varinet.analysis.labels import Labels
from varinet.analysis.xprediction.results import EDGES, EXPRESSION, MODULATOR, permutation_p
from varinet.config.model import CALLED
from varinet.figures.palette import BLUE, GREY, INK, LIGHT, ORANGE
from varinet.figures.style import canvas, panels

COLOURS = {EDGES: BLUE, EXPRESSION: ORANGE, MODULATOR: GREY}
METRICS = {"accuracy": "Accuracy", "auc": "AUC", "r2": "R²", "concordance": "Concordance"}
TOP = 12


def plot_performance(performance: pd.DataFrame, *, ax: Axes | None = None) -> Axes:
    """Each metric with its 95% interval, for the edges and the baselines."""
    metrics = list(performance["metric"].unique())
    inputs = [name for name in COLOURS if name in set(performance["inputs"])]
    with canvas(ax) as ax:
        for number, name in enumerate(inputs):
            rows = performance[performance["inputs"] == name]
            x = rows["metric"].map(metrics.index) + 0.24 * (number - (len(inputs) - 1) / 2)
            ax.vlines(x, rows["lower"], rows["upper"], color=COLOURS[name])
            ax.plot(x, rows["value"], "o", color=COLOURS[name], markersize=4.5, label=name.capitalize())
        ax.set_xticks(range(len(metrics)), [METRICS[metric] for metric in metrics])
        ax.set(xlim=(-0.55, len(metrics) - 0.45), ylabel="Held out, with 95% interval", title="Skill")
        ax.set_ylim(min(0.3, performance["lower"].min() - 0.03), 1.02)
        ax.yaxis.grid(color=LIGHT, linewidth=0.5)
        ax.set_axisbelow(True)
        ax.legend(loc="upper left", bbox_to_anchor=(-0.05, -0.12), handletextpad=0.1)
    return ax


def plot_predictions(predictions: pd.DataFrame, *, ax: Axes | None = None) -> Axes:
    """ROC curves for two classes; predicted against observed for a number."""
    observed = predictions["value"].to_numpy()
    with canvas(ax) as ax:
        if len(np.unique(observed)) > 2:
            ax.scatter(observed, predictions[EDGES], s=7, color=BLUE, alpha=0.5, linewidths=0)
            ax.axline((observed.mean(),) * 2, slope=1, color=GREY, linewidth=0.7, linestyle=":")
            ax.set(xlabel="Observed", ylabel="Predicted from the edges", title="Predictions")
            return ax
        for name in reversed([name for name in COLOURS if name in predictions]):
            # Ranked within folds, as in the AUC. Tied scores make one diagonal step.
            by_fold = predictions.groupby("fold")[name]
            ranks = (by_fold.rank() - 0.5) / by_fold.transform("size")
            counts = pd.crosstab(-ranks, observed).cumsum().to_numpy()
            rates = np.vstack([(0, 0), counts / counts[-1]])
            ax.plot(*rates.T, color=COLOURS[name], label=name.capitalize(), clip_on=False)
        ax.plot((0, 1), (0, 1), color=GREY, linewidth=0.7, linestyle=":")
        ax.set(xlim=(0, 1), ylim=(0, 1), xlabel="False positive rate", ylabel="True positive rate")
        ax.set_title(f"ROC for {_short(str(predictions['outcome'][observed == 1].iloc[0]), 16)!r}")
    return ax


def plot_permutations(permutations: pd.DataFrame, metric: str = "AUC", *, ax: Axes | None = None) -> Axes:
    """The skill with the real labels, against its spread with permuted ones."""
    real, *shuffled = permutations["score"]
    with canvas(ax) as ax:
        ax.hist(shuffled, bins=12, color=LIGHT, edgecolor=GREY, linewidth=0.4)
        ax.axvline(real, color=BLUE, label=f"Real labels, p = {permutation_p(permutations):.2g}")
        ax.set(xlabel=metric, ylabel="Permutations", title="Permuted labels")
        ax.set_ylim(0, 1.2 * ax.get_ylim()[1])
        ax.yaxis.set_major_locator(MaxNLocator(5, integer=True))
        ax.legend(loc="upper left", frameon=True, edgecolor="none", framealpha=1, handlelength=1)
    return ax


def leading(importance: pd.DataFrame, top: int = TOP) -> pd.DataFrame:
    """The best features that entered a model, one for each group, with the size of the group."""
    used = importance[(importance["p"] < 1) | (importance["importance"].abs() > 0)]
    used = used.iloc[np.lexsort((used["group"] != used["feature"], used["p"]))]
    group = used["group"].where(used["group"] != "", used["feature"])
    used = used.assign(members=group.map(group.value_counts()))
    return used[~group.duplicated()][["feature", "importance", "p", "q", "members"]].head(top)


def regulators(importance: pd.DataFrame) -> pd.DataFrame:
    """The regulators' own columns, as a table of the same form."""
    own = importance.drop_duplicates("regulator").filter(regex="^regulator(?!_symbol)")
    return own.rename(columns=lambda name: name.removeprefix("regulator_").replace("regulator", "feature"))


def plot_importance(
    importance: pd.DataFrame,
    top: int = TOP,
    loss: str = "Loss of skill",
    *,
    labels: Labels | None = None,
    ax: Axes | None = None,
) -> Axes:
    """What is lost without each feature, best p first. A bar is filled if it passes q < 0.05."""
    shown = leading(importance, top)
    with canvas(ax, (5.0, _height(len(shown)))) as ax:
        if shown.empty:
            ax.text(0, 0.5, "None entered a model.", color=GREY, transform=ax.transAxes)
            ax.set_axis_off()
            return ax
        rows = np.arange(len(shown))
        fills = [BLUE if q < CALLED else "white" for q in shown["q"]]
        ax.barh(rows, shown["importance"], 0.7, color=fills, edgecolor=BLUE)
        for row, (value, q) in enumerate(zip(shown["importance"], shown["q"], strict=True)):
            text = f" q = {q:.1g}" if q < 0.01 else f" q = {q:.2f}"
            ax.text(max(value, 0), row, text, va="center")
        names = shown["feature"].map((labels or Labels.in_table(importance)).edge)
        others = [f" (+{count - 1:,})" if count > 1 else "" for count in shown["members"]]
        ax.set_yticks(rows, [_short(name, 30) + more for name, more in zip(names, others, strict=True)])
        ax.tick_params(axis="y", length=0)
        low, high = min(shown["importance"].min(), 0), max(shown["importance"].max(), 0.01)
        ax.set(xlim=(1.1 * low, high + 0.45 * (high - low)), ylim=(max(len(shown), 4) - 0.4, -0.6))
        ax.set_xlabel(f"{loss} when removed")
        ax.xaxis.set_major_locator(MaxNLocator(4))
        ax.axvline(0, color=INK, linewidth=0.5)
    return ax


def skill_figure(performance: pd.DataFrame, predictions: pd.DataFrame, permutations: pd.DataFrame) -> Figure:
    count = 3 if len(permutations) > 1 else 2
    with panels(1, count, (2.5 * count, 3.0)) as (figure, axes):
        plot_performance(performance, ax=axes[0])
        plot_predictions(predictions, ax=axes[1])
        if count == 3:
            plot_permutations(permutations, METRICS[performance["metric"].iloc[-1]], ax=axes[2])
        keys = axes[0].get_legend_handles_labels()
        axes[0].get_legend().remove()
        figure.legend(*keys, loc="outside upper center", ncols=3, handletextpad=0.1)
    return figure


def importance_figure(importance: pd.DataFrame, loss: str = "Loss of skill") -> tuple[Figure, pd.DataFrame]:
    """The edges and, where they were tested apart, their regulators; and the rows drawn."""
    parts, labels = {"Edges": importance}, Labels.in_table(importance)
    if "regulator_q" in importance:
        parts = {"Edges, beyond expression": importance, "Regulators' expression": regulators(importance)}
    drawn = {title: leading(table) for title, table in parts.items()}
    size = (2.5 + 2.5 * len(parts), _height(max(map(len, drawn.values()))) + 0.3)
    with panels(1, len(parts), size) as (figure, axes):
        for ax, (title, table) in zip(axes, parts.items(), strict=True):
            plot_importance(table, loss=loss, labels=labels, ax=ax).set_title(title)
        limits = np.array([ax.get_xlim() for ax in axes if ax.axison] or [(0, 1)])
        for ax in axes:
            ax.set_xlim(limits.min(), limits.max())
        keys = [
            Patch(color=BLUE, label="q < 0.05"),
            Patch(facecolor="white", edgecolor=BLUE, label="q ≥ 0.05"),
        ]
        if any((rows["members"] > 1).any() for rows in drawn.values()):
            keys.append(Patch(visible=False, label="(+n): others in its correlated group"))
        figure.legend(handles=keys, loc="outside upper center", ncols=3, handlelength=1)
    table = pd.concat(drawn, names=["panel", None]).droplevel(1).reset_index()
    if labels.genes:
        table.insert(2, "name", table["feature"].map(labels.edge))
    return figure, table


def _height(bars: int) -> float:
    return 1.0 + 0.2 * max(bars, 4)


def _short(name: str, length: int) -> str:
    return name if len(name) <= length else name[: length - 1] + "…"
