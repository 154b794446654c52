"""Kade's rules as plain functions over a Scope. No Prefect and no network."""
