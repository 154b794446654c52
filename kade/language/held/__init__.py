"""Talk about the todos, lists, projects and routines that Kade holds, which only they can make sense of."""
