"""Reading times, days and repeats, and lifting them out of a sentence."""
