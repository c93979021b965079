"""Keywords: the two passes, each term's features and score, overlaps, spelling and explanations."""
