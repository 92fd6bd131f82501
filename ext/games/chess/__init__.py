"""Chess on bitboards."""
