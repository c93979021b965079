"""Search: queries, their scores and snippets."""
