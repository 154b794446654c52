"""Chat about todos, lists, projects and routines."""
