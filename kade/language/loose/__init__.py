"""Reading a message that the exact rules cannot, with no model.

The message is cut into clauses, a classifier says what kind of thing each one is, and then the time grammar and the
user's own names fill that kind in. `parts.guesses` is the way in.
"""
