"""What results say about strength. `ratings` is left to be imported by name, as it needs NumPy."""

from arena.statistics.elo import Estimate, estimate_elo
from arena.statistics.sprt import Sprt

__all__ = ["Estimate", "Sprt", "estimate_elo"]
