"""What every search shares: budget, hash table, deepening driver and statistics."""
