"""A few networks and rankings in place of one network per sample.

Summary networks travel as one frame: indexed by regulator and target, with a column per group.
"""

from varinet.analysis.summaries.graphml import write_graphml
from varinet.analysis.summaries.groups import modulator_groups, named_groups
from varinet.analysis.summaries.networks import consensus, median_networks, strongest_edges
from varinet.analysis.summaries.rankings import gene_lists, hubs, regulator_change

__all__ = [
    "consensus",
    "gene_lists",
    "hubs",
    "median_networks",
    "modulator_groups",
    "named_groups",
    "regulator_change",
    "strongest_edges",
    "write_graphml",
]
