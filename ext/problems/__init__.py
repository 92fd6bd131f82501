"""The compiled problems: grids, graphs, sliding tiles and constraints."""
