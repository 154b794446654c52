"""What the hourly review may raise, and when."""
