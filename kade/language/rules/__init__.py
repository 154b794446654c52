"""The rules, one file a subject and one function an intent."""
