"""Choosing and grouping documents by their columns and dates: `--where` and `--by`."""
