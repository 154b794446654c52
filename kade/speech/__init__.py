"""Audio to text, on this machine."""
