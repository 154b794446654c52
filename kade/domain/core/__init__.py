"""What every subject builds on: the scope, the journal, the clock, names and errors."""
