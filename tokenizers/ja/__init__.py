"""Japanese. Start with recipe.py; this file is read without loading any dictionary."""

VERSION = 1  # raise it whenever counts change, so that saved indexes are analysed again
LIBRARIES = ("fugashi", "unidic-lite", "pystemmer")
