"""Training a network: games, labels, a fit and a file."""
