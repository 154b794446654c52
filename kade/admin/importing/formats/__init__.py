"""One reader for each kind of file. A reader fills in a Found, and touches no database."""
