"""Finding the rows in a JSON value: in an API's answer, a chat's export, or a data frame as pandas saves it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import Any, NamedTuple

from pipeline.reading.cells import Shape, is_mostly, shape_of, volume
from pipeline.reading.column_names import (
    ID_NAMES,
    TEXT_NAMES,
    USUAL_NAMES,
    folded,
    names_text,
    names_writing,
)
from pipeline.reading.limits import JSON_DEPTH

_JUDGED_RECORDS = 200
_STATUS_NAMES = frozenset("message msg statusmessage errmsg error errormessage info".split())
_CODE_NAMES = frozenset("code status statuscode errcode errno errorcode ret success ok".split())
_LIST_NAMES = frozenset("data items results result rows records list documents docs texts reviews comments".split())
_ID_NAMES = frozenset(chain(*ID_NAMES))

Object = dict[str, Any]


def _is_list_of(value: Any, kind: type) -> bool:
    return isinstance(value, list) and is_mostly([isinstance(item, kind) for item in value[:_JUDGED_RECORDS]])


def _is_prose(value: Any) -> bool:
    return isinstance(value, str) and shape_of(value) is Shape.PROSE


def _naming(keys: Sequence[str], given: Sequence[str]) -> float:
    """How much these look like the names of columns, and not of rows."""
    keys = keys[:_JUDGED_RECORDS]
    named = sum(folded(key) in USUAL_NAMES for key in keys) + len(keys) * names_text(keys, given)
    return (named - sum(any(map(str.isdigit, key)) for key in keys)) / len(keys)


def _keyed(rows: Object) -> list[Object]:
    """A row's key is its id, unless it has one of its own or the keys only count the rows."""
    if all(key == str(at) for at, key in enumerate(rows)):
        return list(rows.values())
    first = next(iter(rows.values()))
    name = "index" if not _ID_NAMES.isdisjoint(map(folded, first)) else "id"
    return [{name: key} | row for key, row in rows.items()]


def _frame_rows(frame: Object, given: Sequence[str]) -> list[Any] | None:
    """The rows of an object that is a table in itself: by columns, by keys, or split into names and data."""
    names, values = list(frame), list(frame.values())
    if isinstance(frame.get("columns"), list) and _is_list_of(frame.get("data"), list):
        rows = [dict(zip(map(str, frame["columns"]), row, strict=False)) for row in frame["data"]]
        index = list(map(str, frame.get("index", ())))
        return _keyed(dict(zip(index, rows, strict=True))) if len(set(index)) == len(rows) else rows
    if all(isinstance(value, list) and value for value in values):
        is_even = len(set(map(len, values))) == 1 and not any(_is_list_of(value, dict) for value in values)
        return [dict(zip(names, row, strict=True)) for row in zip(*values, strict=True)] if is_even else None
    if all(isinstance(value, dict) and value for value in values):
        inner = list(values[0])
        if not is_mostly([not value.keys().isdisjoint(inner) for value in values]):
            return None
        if (_naming(names, given), len(inner)) <= (_naming(inner, given), len(names)):
            return _keyed(frame) if len(names) > 1 else None
        keys = dict.fromkeys(chain(*values))
        rows_by_key = {key: {name: frame[name].get(key) for name in names} for key in keys}
        return _keyed(rows_by_key) if _naming(inner, given) <= 0 else None
    if len(names) > 1 and all(isinstance(value, str | None) for value in values):
        is_series = _naming(names, given) < 0 or (_naming(names, given) == 0 and all(map(_is_prose, values)))
        return _keyed({key: {"text": text} for key, text in frame.items()}) if is_series else None
    return None


def _holds_rows(key: str, value: Any) -> bool:
    """A list under `text` is the runs of one message, and most lists of strings are tags or paragraphs."""
    return folded(key) != "text" if _is_list_of(value, dict) else _is_list_of(value, str) and folded(key) in _LIST_NAMES


def _without_status(record: Any) -> Any:
    """An API's answer, less its `"message": "success"`. A post whose text is its `message` has no status code."""
    if not isinstance(record, dict) or not any(isinstance(value, dict | list) for value in record.values()):
        return record
    names = set(map(folded, record))
    has_code = not _CODE_NAMES.isdisjoint(names)
    if not _ID_NAMES.isdisjoint(names) or not (has_code or names & _LIST_NAMES):
        return record
    return {
        name: value
        for name, value in record.items()
        if folded(name) not in _STATUS_NAMES or not isinstance(value, str) or (_is_prose(value) and not has_code)
    }


def _inner_tables(record: Object, given: Sequence[str], path: str = "") -> Iterator[tuple[str, list[Any]]]:
    for key, value in record.items():
        if isinstance(value, dict) and value and path.count(".") < JSON_DEPTH:
            if folded(key) in _LIST_NAMES and (rows := _frame_rows(value, given)):
                yield path + key, rows
            else:
                yield from _inner_tables(value, given, f"{path}{key}.")
        elif _holds_rows(key, value):
            yield path + key, value


def _fields(record: Any, path: str = "") -> Iterator[tuple[str, str]]:
    """A record's strings, by their names, without those in its inner tables."""
    for key, value in record.items() if isinstance(record, dict) else [("text", record)]:
        if isinstance(value, dict) and path.count(".") < JSON_DEPTH:
            yield from _fields(value, f"{path}{key}.")
        elif isinstance(value, list) and folded(key) not in _LIST_NAMES:
            yield from ((path + key, item) for item in value if isinstance(item, str))
        elif isinstance(value, str):
            yield path + key, value


class _Table(NamedTuple):
    path: str
    records: list[Any]
    is_named: bool  # whether it has a field with the name of a text
    has_prose: bool
    volume: int


def _judged(path: str, records: list[Any], given: Sequence[str]) -> _Table:
    sample = records[:_JUDGED_RECORDS]
    fields = [field for record in sample for field in _fields(record)]
    names = list({name for name, _ in fields})
    is_named = names_text(names if given else [name.rpartition(".")[2] for name in names], given)
    cells = [cell for _, cell in fields if shape_of(cell) in (Shape.WORDS, Shape.PROSE)]
    return _Table(path, records, is_named, any(map(_is_prose, cells)), volume(cells) * len(records) // len(sample))


def _with_labels(parent: Object, records: list[Any]) -> list[Any]:
    """The reviews under a product keep the product's name, as a column."""
    labels = {
        name: value
        for name, value in parent.items()
        if isinstance(value, str | int) and folded(name) not in _ID_NAMES | TEXT_NAMES | _STATUS_NAMES | {"title"}
    }
    return [labels | record if isinstance(record, dict) else record for record in records]


def _tables(path: str, records: list[Any], given: Sequence[str], depth: int = 0) -> list[_Table]:
    """The table of these records, or if they only wrap others, the tables inside them."""
    inner: dict[str, list[Any]] = defaultdict(list)
    parents = [record for record in records if isinstance(record, dict)]
    wraps = depth < JSON_DEPTH and any(any(_inner_tables(record, given)) for record in parents[:_JUDGED_RECORDS])
    own = _judged(path, list(map(_without_status, records)) if wraps else records, given)
    is_single = len(records) == 1
    if not wraps or (own.is_named and not (given and is_single)) or (own.has_prose and not is_single and not given):
        return [own._replace(records=records)]
    for parent in parents:
        for name, rows in _inner_tables(parent, given):
            inner[f"{path}.{name}" if path else name] += rows if is_single else _with_labels(parent, rows)
    tables = [table for name, rows in inner.items() for table in _tables(name, rows, given, depth + 1)]
    is_outweighed = not given and max(table.volume for table in tables) > own.volume
    if is_outweighed or any(table.is_named for table in tables):
        return [*tables, own._replace(is_named=False, volume=0)] if own.has_prose and not own.is_named else tables
    return [own]


def _field_names(table: _Table) -> set[str]:
    return {name for record in islice(table.records, _JUDGED_RECORDS) for name, _ in _fields(record)}


def rows_in(values: list[Any], given: Sequence[str]) -> tuple[list[Any], list[str]]:
    """The rows among the values of a file, and the paths of other lists of text, which are left out."""
    if len(values) == 1 and isinstance(values[0], list):
        values = values[0]
    elif len(values) == 1 and isinstance(values[0], dict) and values[0]:
        values = _frame_rows(values[0], given) or (values if given else [_without_status(values[0])])
    if not values or _is_list_of(values, list):
        return values, []
    tables = _tables("", values, given)
    best = max(tables, key=lambda table: (table.is_named, table.volume))
    # Lists such as `train` and `test` are parts of one table.
    texts = {name for name in _field_names(best) if names_text([name], given) or names_writing(name)}
    chosen = [table.path for table in tables if table is best or (texts and texts <= _field_names(table))]
    rows = [record for table in tables if table.path in chosen for record in table.records]
    return rows, [table.path or "the top level" for table in tables if table.path not in chosen and table.has_prose]
