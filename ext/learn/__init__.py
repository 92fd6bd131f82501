"""What a learned evaluation does once per node."""
