"""English. Start with recipe.py; this file is read without loading any dictionary."""

VERSION = 2  # raise it whenever counts change, so that saved indexes are analysed again
LIBRARIES = ("pystemmer",)
