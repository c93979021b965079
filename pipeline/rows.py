"""The rows that commands return. Each is one line of `--format jsonl`."""

from typing import NotRequired

# Before Python 3.12, only this one can be described in OpenAPI.
from typing_extensions import TypedDict

Span = tuple[int, int]  # start and end, in characters


class Keyword(TypedDict):
    term: str
    score: float
    known: NotRequired[bool]  # with `learn`: whether it is a tag of the examples, and not a new keyword


class KeywordsRow(TypedDict):
    id: str  # the document, or with `by` the group
    lang: str
    keywords: list[Keyword]
    documents: NotRequired[int]
    title: NotRequired[str]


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
    title: NotRequired[str]


class ExampleMatch(TypedDict):
    id: str
    title: str
    score: float
    has_tag: bool


class TagExplanation(TypedDict):
    id: str
    term: str
    known: bool
    score: float
    factors: dict[str, float]  # their product is the odds, score / (1 - score)
    examples: list[ExampleMatch]
    title: NotRequired[str]


class Quality(TypedDict):
    """Of learned tags, cross-validated on the examples, beside that of their keywords without learning."""

    examples: int
    tags: int
    precision: float
    recall: float
    plain_precision: float
    plain_recall: float


class Link(TypedDict):
    term: str
    documents: int  # that hold both terms
    jaccard: float


class TermRow(TypedDict):
    term: str
    lang: str
    kind: str
    count: int
    documents: int
    share: float
    score: float
    group: NotRequired[str]
    group_size: NotRequired[int]
    keyness: NotRequired[float | None]  # None where there is nothing to compare the group with
    log_ratio: NotRequired[float | None]
    other_share: NotRequired[float | None]  # in the documents that the group is compared with
    example: str
    links: NotRequired[list[Link]]  # for a network


class ContextRow(TypedDict):
    id: str
    title: str
    left: str
    match: str
    right: str
    start: int
    end: int


class Token(TypedDict):
    text: str
    term: str | None
    start: int
    end: int


class TokensRow(TypedDict):
    id: str
    lang: str
    tokens: list[Token]
    title: NotRequired[str]


class Hit(TypedDict):
    id: str
    title: str
    score: float
    loose: bool  # it holds only pieces of the query's words
    snippet: NotRequired[str]
    highlights: NotRequired[list[Span]]  # in the snippet
    lang: NotRequired[str]


class SearchRow(TypedDict):
    query: str
    total: int  # the documents that match by words
    loose: int  # and those that match only loosely, which are listed after them
    skip: int
    hits: list[Hit]
    estimated: NotRequired[bool]  # whether `total` is an estimate
    note: NotRequired[str]  # why the query can find nothing


class Neighbour(TypedDict):
    id: str
    title: str
    score: float
    shared: NotRequired[list[str]]


class SimilarRow(TypedDict):
    id: str
    title: str
    lang: NotRequired[str]
    similar: list[Neighbour]


class GroupRow(TypedDict):
    group: int
    ids: list[str]
    titles: list[str]
    keep: str  # the id of the member that best stands for the group
    lang: str
    keywords: list[Keyword]


class DocumentRow(TypedDict):
    id: str
    lang: str
    title: str
    text: str
    columns: dict[str, str]


class ListedDocument(TypedDict):
    id: str
    title: str
    lang: str
    date: str  # as it is written


class Dates(TypedDict):
    first: str
    last: str
    period: str  # the one that suits that span
    documents: dict[str, int]  # in each period


class Summary(TypedDict):
    documents: int
    languages: dict[str, int]
    columns: dict[str, dict[str, int]]  # the documents with each value, for columns that have few values
    dates: NotRequired[Dates]


class IndexSummary(TypedDict):
    added: int
    changed: int
    removed: int
    unchanged: int
