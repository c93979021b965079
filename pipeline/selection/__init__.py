"""Choosing and grouping documents by their columns and dates: `--where` and `--by`."""

from pipeline.selection.conditions import select
from pipeline.selection.grouping import Groups, group_by

__all__ = ["Groups", "group_by", "select"]
