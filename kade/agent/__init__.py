"""Claude: the tool loop, its prompts and what it costs."""
