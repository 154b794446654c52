"""Everything a user can do, written once: its arguments, its policy and its questions."""
