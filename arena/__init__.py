"""Agents, the referee, tournaments, and the ways people meet them."""
