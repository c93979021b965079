"""Documents, the batches they travel in, and their names."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import orjson
from xxhash import xxh3_64_intdigest

from pipeline.analysis.batches import NO_LANGUAGES, Languages
from pipeline.analysis.chars import encodable
from pipeline.arrays import Hashes
from pipeline.errors import UsageError
from pipeline.reading.limits import DOCUMENT_BYTES, too_large

NO_COLUMNS: Mapping[str, str] = {}


class Document(NamedTuple):
    file: str  # relative to the source
    text: str
    row: int = 0  # 0 when the whole file is the document
    id: str | None = None
    columns: Mapping[str, str] = NO_COLUMNS
    title: str = ""  # a table's title column, or the file's own title
    date: str = ""  # as it is written


class Problem(NamedTuple):
    """A file, or part of one, that could not be read."""

    file: str
    reason: str


class BadRow(Problem):
    """One row could not be read, and the rest of its file was."""


class Remark(Problem):
    """Worth a warning, but nothing was lost."""


class Skipped(NamedTuple):
    """A file of a type that has no reader."""

    file: str


class LineHashes(NamedTuple):
    """A hash of each line in a run of lines, by which an index can tell later that it has seen it."""

    file: str
    hashes: Hashes


Note = Problem | Skipped | LineHashes


@dataclass
class Batch:
    """Texts travel as UTF-8, which is half the size of Python's strings and free to pickle."""

    blobs: list[bytes] = field(default_factory=list)
    columns: list[Mapping[str, str]] = field(default_factory=list)
    titles: list[str] = field(default_factory=list)  # as given, so often empty
    dates: list[str] = field(default_factory=list)
    langs: list[str] = field(default_factory=list)

    @property
    def texts(self) -> list[str]:
        return list(map(bytes.decode, self.blobs))


@dataclass
class Listing:
    """What the parent process knows of a batch."""

    files: list[str] = field(default_factory=list)
    rows: list[int] = field(default_factory=list)
    ids: list[str | None] = field(default_factory=list)
    size: int = 0
    notes: list[Note] = field(default_factory=list)
    languages: Languages = NO_LANGUAGES
    digests: list[int] = field(default_factory=list)


def batched(items: Iterable[Document | Note], batch_bytes: int) -> Iterator[tuple[Batch, Listing]]:
    batch, listing = Batch(), Listing()
    for item in items:
        if not isinstance(item, Document):
            listing.notes.append(item)
            continue
        # "replace" is for lone surrogates, which JSON and Python strings can hold.
        blob = item.text.encode(errors="replace")
        if len(blob) > DOCUMENT_BYTES:
            kind, subject = (BadRow, f"row {item.row}") if item.row else (Problem, "the text")
            listing.notes.append(kind(item.file, too_large(subject)))
            continue
        if batch.blobs and listing.size + len(blob) > batch_bytes:
            yield batch, listing
            batch, listing = Batch(), Listing()
        batch.blobs.append(blob)
        batch.columns.append(item.columns)
        batch.titles.append(item.title and encodable(item.title))
        batch.dates.append(item.date)
        listing.files.append(item.file)
        listing.rows.append(item.row)
        listing.ids.append(item.id)
        listing.size += len(blob) + 16  # so that a batch of empty documents fills up too
    yield batch, listing


def digest_of(blob: bytes, columns: Mapping[str, str], title: str, date: str) -> int:
    """63 bits, which SQLite can store as an integer."""
    details = orjson.dumps((columns, title, date)) if columns or title or date else b""
    return xxh3_64_intdigest(blob, xxh3_64_intdigest(details) if details else 0) >> 1


def default_id(file: str, row: int) -> str:
    return f"{file}:{row}" if row else file


def own_ids(files: Sequence[str], rows: Sequence[int], ids: Sequence[str | None]) -> list[str]:
    """Ids that are distinct within each file: the id field, else the file and row."""
    names = [given or default_id(file, row) for file, row, given in zip(files, rows, ids, strict=True)]
    if len(set(names)) < len(names):
        taken, seen = set(zip(files, names, strict=True)), set()
        for doc, (file, name) in enumerate(zip(files, names, strict=True)):
            if (file, name) in seen:
                while (file, name) in taken:
                    name = f"{name}:{rows[doc]}"
                names[doc] = name
                taken.add((file, name))
            seen.add((file, name))
    return names


def _joined_path(label: str, file: str) -> str:
    """A source that is one file, such as a workbook, already names the first step."""
    first, slash, inside = file.partition("/")
    return label + slash + inside if label.rpartition("/")[2] == first and "." in first else f"{label}/{file}"


def printed_names(labels: Sequence[str], files: Sequence[str], ids: list[str]) -> list[str]:
    """Distinct names. A shared id gains its source's label, and its file if the label is not enough."""
    if len(set(ids)) == len(ids):
        return ids
    sharers = defaultdict(list)
    for doc, name in enumerate(ids):
        sharers[name].append(doc)
    names = ids.copy()
    for name, docs in sharers.items():
        if len(docs) > 1:
            uses = Counter(labels[doc] for doc in docs)
            for doc in docs:
                origin = labels[doc] if uses[labels[doc]] == 1 else _joined_path(labels[doc], files[doc])
                while (full := f"{origin}:{name}") in sharers:
                    origin += "'"
                names[doc] = full
    return names if len(set(names)) == len(names) else own_ids([""] * len(names), range(1, len(names) + 1), names)


def unknown_id(name: str, names: Iterable[str]) -> UsageError:
    if longer := [other for other in names if other.endswith(f":{name}")]:
        return UsageError(f"the id '{name}' is ambiguous: use one of {', '.join(longer[:5])}")
    return UsageError(f"no document has the id '{name}'")
