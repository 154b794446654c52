"""Finding what has come due, and turning it into messages."""
