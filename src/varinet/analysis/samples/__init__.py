"""What is a sample's own: its regulators' activities, its profile, and how these go with an outcome."""

from varinet.analysis.samples.from_prior import activity
from varinet.analysis.samples.profiles import Profiles

__all__ = ["Profiles", "activity"]
