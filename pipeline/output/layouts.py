"""Each command's rows as a flat table, for terminals, spreadsheets and data frames."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

Cells = tuple[Any, ...]


class Layout(NamedTuple):
    columns: dict[str, type]
    flatten: Callable[[Any], Iterable[Cells]]
    repeated: int = 0  # how many leading columns repeat for the items of one row
    on_screen: tuple[str, ...] = ()  # the columns that a terminal shows, in order, if not all

    def cells(self, rows: Iterable[Any]) -> Iterator[Cells]:
        return (cells for row in rows for cells in self.flatten(row))


def _ranked(head: Cells, items: list[Any], *fields: str) -> list[Cells]:
    """A line for each item. A row with none keeps one line, so that it is not lost."""
    lines = [(*head, rank, *map(item.get, fields)) for rank, item in enumerate(items, 1)]
    return lines or [(*head, None, *(None for _ in fields))]


def _titled(row: Any, lines: list[Cells]) -> list[Cells]:
    title = row.get("title")
    return [(*cells, title) for cells in lines]


def _one_line(columns: dict[str, type], repeated: int, on_screen: str) -> Layout:
    return Layout(columns, lambda row: [tuple(map(row.get, columns))], repeated, tuple(on_screen.split()))


def _explained(row: Any) -> list[Cells]:
    factors = row.get("factors", {})
    return [(*map(row.get, _FIGURES), *map((factors | {"score": row.get("score")}).get, _SCORING))]


def _hits(row: Any) -> list[Cells]:
    lines = _ranked((row["query"],), row["hits"], "id", "score", "snippet", "title", "loose")
    return [
        (query, rank and rank + row["skip"], *cells, "yes" if is_loose else None, row["total"])
        for query, rank, *cells, is_loose in lines
    ]


def _tags(row: Any) -> list[Cells]:
    lines = _ranked((row["id"], row["lang"]), row["keywords"], "term", "score", "known")
    return [(*cells, row.get("title"), _YES_OR_NO.get(known)) for *cells, known in lines]


def _explained_tag(row: Any) -> list[Cells]:
    examples = ", ".join(example["id"] + "*" * example["has_tag"] for example in row["examples"])
    factors = map(row["factors"].get, _TAG_FACTORS)
    return [(row["id"], row["term"], _YES_OR_NO[row["known"]], row["score"], *factors, examples, row.get("title"))]


def _neighbours(row: Any) -> list[Cells]:
    lines = _ranked((row["id"],), row["similar"], "id", "score", "shared", "title")
    return [(*cells, shared and ", ".join(shared), row["title"], title) for *cells, shared, title in lines]


def _members(row: Any) -> list[Cells]:
    label = ", ".join(keyword["term"] for keyword in row["keywords"])
    members = zip(row["ids"], row["titles"], strict=True)
    return [(row["group"], label, name, "yes" if name == row["keep"] else None, title) for name, title in members]


_FIGURES = {"id": str, "term": str, "count": int, "length": int, "df": int, "tf": float, "idf": float, "tfidf": float}
_SCORING = ("kind", "size", "whole", "early", "rarity", "recurrence", "score", "stance", "body")
_YES_OR_NO = {True: "yes", False: "no"}
_TAG_FACTORS = ("base", "text", "neighbours", "habit")
_EXPLAINED_TAG = {"id": str, "term": str, "known": str, "score": float, **dict.fromkeys(_TAG_FACTORS, float)}
_TERM = {"group": str, "group_size": int, "term": str, "lang": str, "kind": str, "count": int, "documents": int}
_TERM |= {"share": float, "score": float, "keyness": float, "log_ratio": float, "other_share": float, "example": str}
_CONTEXT = {"id": str, "title": str, "left": str, "match": str, "right": str, "start": int, "end": int}
_HIT = {"query": str, "rank": int, "id": str, "score": float, "snippet": str}
_NEIGHBOUR = {"id": str, "rank": int, "similar": str, "score": float, "shared": str}
_SUMMARY = dict.fromkeys(("added", "changed", "removed", "unchanged"), int)

LAYOUTS = {
    "keywords": Layout(
        {"id": str, "lang": str, "rank": int, "term": str, "score": float, "title": str},
        lambda row: _titled(row, _ranked((row["id"], row["lang"]), row["keywords"], "term", "score")),
        repeated=2,
    ),
    "explain": Layout(
        {**_FIGURES, **dict.fromkeys(_SCORING, float), "title": str},
        lambda row: _titled(row, _explained(row)),
        repeated=1,
        on_screen=(*_FIGURES, *_SCORING[:6], *_SCORING[7:], "score"),
    ),
    "tags": Layout(
        {"id": str, "lang": str, "rank": int, "term": str, "score": float, "title": str, "known": str}, _tags, 2
    ),
    "explained tags": Layout(
        {**_EXPLAINED_TAG, "examples": str, "title": str}, _explained_tag, 1, (*_EXPLAINED_TAG, "examples")
    ),
    "tokens": Layout(
        {"id": str, "number": int, "text": str, "term": str},
        lambda row: _ranked((row["id"],), row["tokens"], "text", "term"),
        repeated=1,
    ),
    "search": Layout(
        {**_HIT, "title": str, "loose": str, "total": int},
        _hits,
        repeated=1,
        on_screen=("query", "rank", "id", "score", "loose", "snippet", "title"),
    ),
    "similar": Layout(
        {**_NEIGHBOUR, "title": str, "similar_title": str},
        _neighbours,
        repeated=1,
        on_screen=(*_NEIGHBOUR, "similar_title"),
    ),
    "groups": Layout({"group": int, "keywords": str, "id": str, "keep": str, "title": str}, _members, repeated=2),
    "index": _one_line({**_SUMMARY}, 0, ""),
    "terms": _one_line(_TERM, 2, "group group_size term kind count documents share keyness log_ratio example"),
    "documents": _one_line(dict.fromkeys(("id", "title", "lang", "date"), str), 0, ""),
    "timeline": _one_line({"period": str, "documents": int}, 0, ""),
    "contexts": _one_line(_CONTEXT, 1, "id left match right"),
}
