"""What a language adapter gives the core."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, ClassVar, NamedTuple

from pipeline.analysis.chars import Forms, Text
from pipeline.analysis.style import KeywordStyle
from pipeline.arrays import Flags, Floats, Ints, Strings, strings

if TYPE_CHECKING:
    from pipeline.analysis.lexicon import Lexicon
    from pipeline.analysis.tokens import Tokens


class Readings(NamedTuple):
    """The ways to understand some forms. A column has an element for each reading, or is one value for all.

    A form has at least one reading. Its readings stand together, the likeliest first.
    """

    form: Ints  # its place among the forms that were given
    key: Strings
    role: Ints | int
    grammar: Ints | int = 0  # up to 63 bits for the adapter's own `joins` and `fit`
    rarity: Floats | float = 1.0  # above 1 for a word that is rare in the language at large
    prior: Floats | float = 1.0  # how likely it is among the form's readings
    oddness: Ints | int = 0  # 1 or 2 for a form to avoid when spelling a keyword, such as a plural
    part_count: Ints | int = 0  # how many sub-words are counted with it
    parts: Strings = strings(())  # their keys, one reading after another


# An adapter's analysis of distinct forms, in as many pieces as suits it.
Analyse = Callable[[Forms], Sequence[Readings]]
# A keyword as written, its words' keys, and whether it opens a sentence.
Written = tuple[str, tuple[str, ...], bool]


class Cut(NamedTuple):
    """A text's tokens in order: their spans and their ids in the lexicon."""

    start: Ints
    end: Ints
    form: Ints


class Traits(NamedTuple):
    role: Ints
    grammar: Ints


class Adapter(ABC):
    """One language. The core makes one per process and calls it from one thread at a time."""

    style: ClassVar[KeywordStyle]

    conjunctions: ClassVar[frozenset[str]] = frozenset()  # the keys of words that a set phrase may cross
    personal_words: ClassVar[frozenset[str]] = frozenset()  # and of those that mark a text as someone's opinion

    # Gives the forms to show. None shows keywords as written.
    respell: Callable[[Sequence[Written]], list[str]] | None = None

    # Where keys are stems: reduces a lower-case word so that only its inflections are alike. None if keys are lemmas.
    uninflected: Callable[[str], str] | None = None

    def fold(self, text: Text) -> Text:
        """The text to cut and match in, of the same length as the text to show."""
        return text

    @abstractmethod
    def cut(self, text: Text, lexicon: "Lexicon") -> Cut:
        """Split folded text, and give the lexicon the readings of the forms that are new to it.

        Every character but a space must be in exactly one token.
        """

    @abstractmethod
    def raw(self, text: str) -> Iterable[tuple[int, int, str]]:
        """Start, end and key of each token for --raw; a token with no key is dropped."""

    @abstractmethod
    def stems(self, key: str) -> Sequence[str]:
        """The word beginnings by which search and similarity match a word loosely."""

    @abstractmethod
    def is_hyphenated(self, first: str, last: str) -> bool:
        """Whether two pieces that a line's end parts are usually written with a hyphen."""

    @abstractmethod
    def as_keyword(self, written: str) -> str:
        """A run of tokens as it should stand alone."""

    @abstractmethod
    def as_in_text(self, keyword: str) -> str:
        """A term that the user typed, without what `as_keyword` adds."""

    def regroup(self, tokens: "Tokens") -> "Tokens":
        """The tokens as keywords take them, with each name and each opinion as one: see `analysis.units`.

        Search, similarity, export and --plain use the tokens as they were cut.
        """
        return tokens

    def variants(self, typed: str) -> dict[str, list[str]]:
        """The pieces of a query that can be written otherwise, such as numbers, each with those spellings."""
        return {}

    def fit(self, before: Traits, reading: Traits, after: Traits) -> Floats | float:
        """How well readings suit their neighbours, as a factor of their priors."""
        return 1.0

    def joins(self, left: Traits, right: Traits) -> Flags | bool:
        """Whether the grammar lets neighbours whose roles allow it stand in one phrase."""
        return True
