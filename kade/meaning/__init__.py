"""A small sentence encoder: texts that mean much the same get vectors that point much the same way."""
