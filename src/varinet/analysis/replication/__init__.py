"""Which findings, and which edges, hold in a second cohort."""

from varinet.analysis.replication.result import Replication, replicate

__all__ = ["Replication", "replicate"]
