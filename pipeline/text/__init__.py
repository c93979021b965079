"""Characters: classes, cleaning and line unwrapping, the same for every language."""
