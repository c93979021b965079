"""What a corpus was given: its sources and indexes, and options that must agree with those indexes."""

import codecs
import dataclasses
import os
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, TypedDict

from pipeline.errors import UsageError
from pipeline.options import Analysis, ReadOptions
from pipeline.reading.formats import KINDS, kind_of
from pipeline.reading.sources import SQLITE_MAGIC, Source, expand_wildcards, path_source
from pipeline.reading.splitting import SPLITTERS, in_pieces
from pipeline.reading.wordfiles import SynonymList, WordList, synonym_sets, word_entries
from pipeline.reporting import Reporter

if TYPE_CHECKING:
    from pipeline.index.database import Database
    from pipeline.index.saved import SavedIndex


class Options(TypedDict, total=False):
    """The command line's common options; docs/commands.md describes them. A list may be a file's path."""

    lang: str | None
    raw: bool
    stopwords: WordList | None
    terms: WordList | None
    synonyms: SynonymList | None
    text_column: str | Sequence[str] | None
    id_column: str | None
    title_column: str | None
    date_column: str | None
    split: str | None
    encoding: str | None
    input_format: str | None
    jobs: int | None
    cluster: Any  # a Dask client, or a scheduler's address
    reporter: Reporter


def _read_options(options: Options) -> ReadOptions:
    if encoding := options.get("encoding"):
        try:
            "".encode(encoding := codecs.lookup(encoding).name)
        except LookupError:
            raise UsageError(f"unknown encoding '{options['encoding']}'") from None
    if (kind := options.get("input_format")) and kind not in KINDS:
        raise UsageError(f"unknown input format '{kind}': choose from {', '.join(KINDS)}")
    columns = options.get("text_column") or ()
    if (split := options.get("split")) and split not in SPLITTERS:
        raise UsageError(f"cannot split by '{split}': choose from {', '.join(SPLITTERS)}")
    text_columns = (columns,) if isinstance(columns, str) else tuple(columns)
    named = options.get("title_column"), options.get("date_column")
    return ReadOptions(text_columns, options.get("id_column"), encoding, kind, *named, split or None)


def _is_index(path: str) -> bool:
    if not os.path.isfile(path) or kind_of(path):
        return False
    from pipeline.index.database import is_open

    if path.lower().endswith(".idx") or is_open(path):
        return True
    try:
        with open(path, "rb") as file:
            return file.read(len(SQLITE_MAGIC)) == SQLITE_MAGIC
    except OSError:
        return False  # reading it as a document will name the cause


def _described(name: str, value: Any) -> str:
    if name == "lang":
        return f"--lang {value}"
    return f"no --{name}" if not value else f"--{name}" if value is True else f"another --{name} list"


class Inputs:
    def __init__(self, options: Options) -> None:
        if unknown := options.keys() - Options.__annotations__.keys():
            raise TypeError(f"unknown option '{min(unknown)}': choose from {', '.join(Options.__annotations__)}")
        lists = (options.get("stopwords"), options.get("terms"), options.get("synonyms"))
        given = {
            "lang": (options.get("lang") or "").lower(),
            "raw": options.get("raw"),
            "stopwords": word_entries(lists[0] or ()),
            "terms": word_entries(lists[1] or ()),
            "synonyms": synonym_sets(lists[2] or ()),
        }
        # The fields of `Analysis` that the user named, or that an index among the sources has settled.
        self._fixed: dict[str, Any] = {name: value for name, value in given.items() if value}
        self.analysis, self._read_options = Analysis(**self._fixed), _read_options(options)
        self.given: list[Source | SavedIndex] = []
        self._opened: list[SavedIndex] = []
        self._files = [os.fspath(path) for path in lists if isinstance(path, str | os.PathLike)]

    def add_paths(self, paths: Iterable[str], scratch: Callable[[], str]) -> None:
        first_spelling: dict[str, str] = {}
        for path in expand_wildcards(paths):
            first_spelling.setdefault(os.path.realpath(path), path)
        for path in first_spelling.values():
            if _is_index(path):
                self.add_index(path)
            else:
                self.given.append(source := path_source(path, self._read_options, scratch))
                self._files += [part.path for part in source.parts]

    def add_index(self, path: str) -> None:
        self.given.append(index := self.open_index(path))
        self.analysis = self.settled(index.database)
        self._fixed = dataclasses.asdict(self.analysis)

    def open_index(self, path: str) -> "SavedIndex":
        from pipeline.index.saved import SavedIndex

        self._opened.append(index := SavedIndex(path, self._read_options))
        self._files.append(path)
        return index

    def settled(self, database: "Database | None") -> Analysis:
        """The options to use with an index, which must agree with those that are fixed."""
        stored = database.analysis if database else self.analysis
        for name, value in self._fixed.items():
            if database and getattr(stored, name) != value:
                raise UsageError(
                    f"{database.path} was built with {_described(name, getattr(stored, name))}: leave out --{name}, "
                    "or build a new index from the original sources"
                )
        return stored

    def sources(self, reporter: Reporter) -> list[Source]:
        sources = []
        for given in self.given:
            if not isinstance(given, Source) and not len(given.documents):
                reporter.problem(f"{given.database.path}: it holds no documents")
            sources += [given] if isinstance(given, Source) else given.documents.sources()
        return [self._split(source) if self._awaits_split(source) else source for source in sources]

    def splits(self, index: "SavedIndex") -> bool:
        """Whether an index's documents are still to be split, so that its stored counts are of no use."""
        return bool(self._read_options.split) and any(map(self._awaits_split, index.documents.sources()))

    def _awaits_split(self, source: Source) -> bool:
        """Files are split as they are read. Python strings and an index's documents are split here."""
        return self._read_options.split not in (None, source.read_options.split)

    def _split(self, source: Source) -> Source:
        options = dataclasses.replace(source.read_options, split=(split := self._read_options.split or ""))
        return dataclasses.replace(source, read_options=options, documents=in_pieces(source.documents, split))

    def examples(self, path: str, scratch: Callable[[], str], reporter: Reporter) -> list[Source]:
        """The sources of --learn. Of the options for reading, only those that name the text apply to them."""
        inputs = Inputs({"text_column": self._read_options.text_columns})
        inputs.add_paths([path], scratch)
        self._opened += inputs._opened
        self.protect(inputs)
        return inputs.sources(reporter)

    def protect(self, other: "Inputs") -> None:
        """Keep outputs off another corpus's files too."""
        self._files = list(dict.fromkeys(self._files + other._files))

    def check_output(self, path: str) -> None:
        if os.path.isfile(path) and any(os.path.exists(file) and os.path.samefile(path, file) for file in self._files):
            raise UsageError(f"{path} is one of the inputs; name another output")
        inside = os.path.join(os.path.realpath(path), "")
        if os.path.isdir(path) and any(os.path.realpath(file).startswith(inside) for file in self._files):
            raise UsageError(f"{path} holds some of the inputs; name another output")

    def close(self) -> None:
        self.given.clear()
        for index in self._opened:
            index.database.close()
