"""Prefect flows, one file a job. Parameters are row ids, because Prefect stores them."""
