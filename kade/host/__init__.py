"""The long-running process behind kade up."""
