"""What an intent does, and the reply it earns."""
