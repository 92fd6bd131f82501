"""Evaluations and parameters that are learned from games."""
