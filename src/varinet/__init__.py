"""A gene regulatory network for every sample, as it changes with a modulator."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from varinet.analysis.graphs import to_networkx
    from varinet.analysis.netscca import NetSCCA
    from varinet.analysis.replication import replicate
    from varinet.analysis.samples import Profiles, activity
    from varinet.analysis.xprediction import Xprediction
    from varinet.errors import InputError
    from varinet.inputs.modulators import drug_module, survival
    from varinet.profiler import NetworkProfiler, load
    from varinet.scanning.run import scan

__version__ = "0.2.0"
__all__ = [
    "InputError",
    "NetSCCA",
    "NetworkProfiler",
    "Profiles",
    "Xprediction",
    "activity",
    "drug_module",
    "load",
    "replicate",
    "scan",
    "survival",
    "to_networkx",
]

# Imported on first use, so that `varinet --help` and the Snakefile do not wait for pandas and numba.
_HOMES = {
    "InputError": "errors",
    "NetSCCA": "analysis.netscca",
    "NetworkProfiler": "profiler",
    "Profiles": "analysis.samples",
    "Xprediction": "analysis.xprediction",
    "activity": "analysis.samples",
    "drug_module": "inputs.modulators",
    "load": "profiler",
    "replicate": "analysis.replication",
    "scan": "scanning.run",
    "survival": "inputs.modulators",
    "to_networkx": "analysis.graphs",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'varinet' has no attribute {name!r}")
    return getattr(import_module(f"varinet.{_HOMES[name]}"), name)
