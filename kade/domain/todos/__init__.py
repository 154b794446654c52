"""Todos and projects."""
