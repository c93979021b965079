"""The rows that commands return. Each is one line of `--format jsonl`."""

from typing import NotRequired

# Before Python 3.12, only this one can be described in OpenAPI.
from typing_extensions import TypedDict

Span = tuple[int, int]  # start and end, in characters


class Keyword(TypedDict):
    term: str
    score: float


class KeywordsRow(TypedDict):
    id: str  # the document, or with `by` the group
    lang: str
    keywords: list[Keyword]
    documents: NotRequired[int]


class ExplainRow(TypedDict):
    id: str
    term: str
    count: int
    length: int
    df: int
    tf: float
    idf: float
    tfidf: float
    factors: NotRequired[dict[str, float]]
    score: NotRequired[float]


class Token(TypedDict):
    text: str
    term: str | None
    start: int
    end: int


class TokensRow(TypedDict):
    id: str
    lang: str
    tokens: list[Token]


class Hit(TypedDict):
    id: str
    score: float
    snippet: NotRequired[str]
    highlights: NotRequired[list[Span]]  # in the snippet
    lang: NotRequired[str]


class SearchRow(TypedDict):
    query: str
    hits: list[Hit]


class Neighbour(TypedDict):
    id: str
    score: float
    shared: NotRequired[list[str]]


class SimilarRow(TypedDict):
    id: str
    lang: NotRequired[str]
    similar: list[Neighbour]


class GroupRow(TypedDict):
    group: int
    ids: list[str]
    lang: str
    keywords: list[Keyword]


class DocumentRow(TypedDict):
    id: str
    lang: str
    text: str
    columns: dict[str, str]


class IndexSummary(TypedDict):
    added: int
    changed: int
    removed: int
    unchanged: int
