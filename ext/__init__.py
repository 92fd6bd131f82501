"""Everything that runs once per node, in Cython. Private: use the `engine` package."""
