"""Meds, their doses and their stock."""
