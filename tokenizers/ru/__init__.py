"""Russian. Start with recipe.py; this file is read without loading any dictionary."""

LIBRARIES = ("pymorphy3", "pymorphy3-dicts-ru", "pystemmer")
