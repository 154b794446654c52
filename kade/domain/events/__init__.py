"""Events, their heads-ups, and the calendars they come from."""
