"""Chat about events, calendars and the days ahead."""
