"""The saved index: one SQLite file."""
