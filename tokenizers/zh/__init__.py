"""Chinese. Start with recipe.py; this file is read without loading any dictionary."""

VERSION = 3  # raise it whenever counts change, so that saved indexes are analysed again
LIBRARIES = ("jieba", "rjieba", "opencc", "pystemmer")
