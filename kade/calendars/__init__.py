"""Fetching and reading calendar files. This package imports nothing, so that its reader starts quickly."""
