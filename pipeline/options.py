"""The settings that decide what a document's text and terms are."""

from dataclasses import dataclass

from pipeline.errors import UsageError

DEFAULT_THRESHOLD = 0.5  # for story groups
CHARTS = ("bars", "cloud", "network", "trend")
AUTO = "auto"
LANGUAGES = ("zh", "ja", "ru", "en")


@dataclass(frozen=True)
class Analysis:
    """How text becomes terms."""

    lang: str = AUTO
    raw: bool = False
    terms: tuple[str, ...] = ()
    stopwords: tuple[str, ...] = ()
    synonyms: tuple[tuple[str, ...], ...] = ()

    def __post_init__(self) -> None:
        if self.lang not in (AUTO, *LANGUAGES):
            raise UsageError(f"unknown language '{self.lang}': choose from {AUTO}, {', '.join(LANGUAGES)}")
        if self.raw and (self.terms or self.stopwords or self.synonyms):
            raise UsageError("--raw takes tokens as they come: leave out --terms, --stopwords and --synonyms")


@dataclass(frozen=True)
class ReadOptions:
    """How files become documents."""

    text_columns: tuple[str, ...] = ()
    id_column: str | None = None
    encoding: str | None = None
    input_format: str | None = None
    title_column: str | None = None
    date_column: str | None = None
    split: str | None = None  # "paragraph" or "sentence"
