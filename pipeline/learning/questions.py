"""What a user can ask with --learn."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from pipeline.counting.frequencies import Frequencies
from pipeline.errors import UsageError
from pipeline.keywords.candidates import Candidates
from pipeline.learning.quality import Choice
from pipeline.learning.rows import tag_explanations, tag_rows
from pipeline.learning.tagger import Tagger


class TagQuestion(NamedTuple):
    choice: Choice
    explained: Sequence[str] | None  # the terms to explain; an empty list stands for each document's best

    @property
    def layout(self) -> str:
        return "tags" if self.explained is None else "explained tags"

    def rows(self, batch: list[Candidates], names: list[str], corpus: Frequencies, tagger: Tagger) -> list[Any]:
        if self.explained is None:
            return tag_rows(batch, names, corpus, tagger, self.choice)
        return tag_explanations(batch, names, corpus, tagger, self.choice, self.explained)


def tag_question(
    top: int, known_tags: bool, min_score: float | None, explained: Sequence[str] | None = None, **others: Any
) -> TagQuestion:
    """`others` are the options of keywords that have no meaning for learned tags."""
    for name, value in others.items():
        if value is not None and value is not False and not (isinstance(value, Sequence) and not value):
            raise UsageError(f"--{name} does not go with --learn")
    if top < 1:
        raise UsageError(f"--top must be at least 1, not {top}")
    if min_score is not None and not 0 <= min_score <= 1:
        raise UsageError(f"with --learn a score is a probability, so --min-score must be from 0 to 1, not {min_score}")
    return TagQuestion(Choice(top, known_tags, min_score or 0.0), explained)
