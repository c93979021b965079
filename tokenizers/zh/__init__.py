"""Chinese. Start with recipe.py; this file is read without loading any dictionary."""

LIBRARIES = ("jieba", "rjieba", "opencc", "pystemmer")
