"""Finding the examples' tag column, and splitting its cells into tags."""

import ast
import json
import re
from collections.abc import Sequence

from pipeline.errors import UsageError
from pipeline.reading.columns import folded, matching
from pipeline.storage import Documents, is_folder

# The first kind that a table has wins.
_TAG_NAMES = (
    "tags tag hashtags taglist 标签 標籤 標簽 タグ теги тэги тег метки".split(),
    "keywords keyword keyphrases authorkeywords 关键词 關鍵詞 关键字 關鍵字 主题词 主題詞".split()
    + "キーワード ключевыеслова".split(),
    "labels subjects topics".split(),
)
# The surest first, since a tag may hold a later one, each with the share of the cells that must have it.
# A JSON or Parquet list is read as a line an item.
_SEPARATORS = (
    (re.compile("\n"), 0.0),
    (re.compile("[|｜]"), 0.0),
    (re.compile("[;；]"), 0.0),
    (re.compile("\t"), 0.0),
    (re.compile("[,，、､]"), 0.0),
    (re.compile(r"(?:^|\s)[#＃]|(?<=[\u3040-\u9fff])[#＃]"), 0.5),
    (re.compile("[/／]"), 0.5),
    (re.compile("\u3000"), 0.5),
)
_HABIT_CELLS, _STRAY_SHARE = 5, 0.1
_SPACE = re.compile(r"\s")
_SPACE_IN_UNSPACED_SCRIPT = re.compile(r"[\u3040-\u9fff] +[\u3040-\u9fff]")
_QUOTED = re.compile(r"""'(?:[^'\\\n]|\\.)*'|"(?:[^"\\\n]|\\.)*\"""")
_MISSING = frozenset(("nan", "NaN", "None", "null", "NULL", "<NA>", "N/A", "#N/A"))


def _separator(cells: Sequence[str]) -> re.Pattern[str] | None:
    """The surest separator, unless it is in far fewer cells than another: then it is part of a few tags."""
    found = (
        (pattern, least, {at for at, cell in enumerate(cells) if pattern.search(cell)})
        for pattern, least in _SEPARATORS
    )
    cells_with = {pattern: places for pattern, least, places in found if len(places) > least * len(cells)}
    if not cells_with:
        return _SPACE if 2 * sum(map(bool, map(_SPACE_IN_UNSPACED_SCRIPT.search, cells))) >= len(cells) else None
    most = max(map(len, cells_with.values()))
    main = next(pattern for pattern, places in cells_with.items() if 2 * len(places) >= most)
    # One that many cells have instead of the main one, and hardly any beside it, is another person's habit.
    others = [
        pattern
        for pattern, places in cells_with.items()
        if len(places) >= _HABIT_CELLS and len(places & cells_with[main]) <= _STRAY_SHARE * len(places)
    ]
    return re.compile("|".join(pattern.pattern for pattern in (main, *others)))


def _unquoted(item: str) -> str:
    if "\\" not in item:
        return item[1:-1]
    try:
        return str(json.loads(item) if item[0] == '"' else ast.literal_eval(item))
    except (ValueError, SyntaxError):
        return item[1:-1]


def _printed_list(cell: str) -> list[str] | None:
    """The items of a list as Python, NumPy, JSON or PostgreSQL prints it."""
    if cell[:1] + cell[-1:] not in ("[]", "{}", "()"):
        return None
    inside = cell[1:-1]
    if not _QUOTED.sub("", inside).strip(", \n"):
        return list(map(_unquoted, _QUOTED.findall(inside)))
    if cell[0] == "(" or cell[-1] in inside:  # brackets that belong to tags
        return None
    return [item.strip().strip('"') for item in inside.split(",")]


def split_cells(cells: Sequence[str]) -> list[list[str]]:
    """Each cell's distinct tags. The separator is chosen for the whole column."""
    cells = ["" if cell in _MISSING else cell for cell in map(str.strip, cells)]
    lists = list(map(_printed_list, cells))
    texts = [cell for cell, items in zip(cells, lists, strict=True) if cell and items is None]
    separator = _separator(texts) if texts else None
    tags_of_doc = []
    for cell, items in zip(cells, lists, strict=True):
        if items is None:
            items = separator.split(cell) if separator else [cell]
        tags = (" ".join(item.split()) for item in items)
        tags_of_doc.append(list(dict.fromkeys(tag for tag in tags if any(map(str.isalnum, tag)))))
    return tags_of_doc


def tags_of(documents: Documents, column: str | None) -> list[list[str]]:
    """Each example's tags, from the named column or else from the first with a usual name that has any."""
    names = documents.column_names
    listed = ", ".join(repr(name[:40]) for name in names[:30])
    listed = f"besides the text, their columns are {listed}" if names else "they have no column besides the text"
    if column is None:
        choices = [name for kind in _TAG_NAMES for name in names if folded(name) in kind]
    elif matching(column, names) or is_folder(column, names):
        choices = [column]
    else:
        raise UsageError(f"no column of the examples matches --tag-column '{column}'; {listed}")
    for name in choices:
        if any(tags := split_cells(documents.column(name))):
            return tags
    raise UsageError(f"the examples have no tags; {listed}; name the one with the tags with --tag-column")
