"""The limits and statistics that every search shares."""

from ext.backbone.budget import Budget
from ext.backbone.statistics import Interrupted, Statistics

__all__ = ["Budget", "Interrupted", "Statistics"]
