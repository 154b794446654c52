"""What the model can do. A tool is one typed function, which calls the same domain functions as the rules."""
