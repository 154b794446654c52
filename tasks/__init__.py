"""Prefect tasks: one step each, with its retries and timeout."""
