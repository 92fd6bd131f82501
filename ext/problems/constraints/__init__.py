"""The constraint solver: one compiled module, so that its parts inline into each other."""
