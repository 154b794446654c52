"""Kade, a self-hosted assistant for people with ADHD."""
