"""Plots for print and notebooks. Each takes `ax=None` and returns the matplotlib axes that it drew on."""

from importlib import import_module
from typing import Any

# Imported on first use, since the report shares this package's numbers and has no need of matplotlib.
_HOMES = {
    "draw_network": "arrows",
    "network_layout": "layout",
    "plot_difference": "network",
    "plot_edge": "curve",
    "plot_findings": "summary",
    "plot_hubs": "regulators",
    "plot_kernel_weights": "kernel",
    "plot_level": "markers",
    "plot_markers": "markers",
    "plot_modulator": "modulator",
    "plot_network": "network",
    "plot_regulator_change": "regulators",
    "plot_scatter": "scatter",
    "plot_tuning": "tuning",
    "save": "style",
    "save_figures": "gallery",
    "with_ends": "gallery",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'varinet.figures' has no attribute {name!r}")
    return getattr(import_module(f"varinet.figures.{_HOMES[name]}"), name)
