"""Ordinary talk about doses, meds and habits, read with what the user takes and what Kade last raised."""
