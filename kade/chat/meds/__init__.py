"""Chat about doses, meds and their supply."""
