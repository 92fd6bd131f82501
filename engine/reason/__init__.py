"""Reasoning that can be explained: goal trees, and rules that are chained forward and backward."""
