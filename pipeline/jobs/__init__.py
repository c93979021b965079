"""Each command as a sequence of passes over a session."""
