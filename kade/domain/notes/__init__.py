"""Notes, and what Kade remembers of older conversation."""
