"""Everyday English to intents, without a model and without a database."""
