"""`kade eval`: conversations with the configured model, graded by what was stored."""
