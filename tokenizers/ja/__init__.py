"""Japanese. Start with recipe.py; this file is read without loading any dictionary."""

LIBRARIES = ("fugashi", "unidic-lite", "pystemmer")
