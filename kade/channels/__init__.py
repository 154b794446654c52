"""Slack, Discord and ntfy."""
