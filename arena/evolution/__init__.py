"""Tuning an agent's numbers by the results of its games."""
