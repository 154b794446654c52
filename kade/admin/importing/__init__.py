"""Moving in from another app, or from an export of Kade."""
