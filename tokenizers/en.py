"""English: Snowball stems, and parts of speech guessed from lists and endings.

The other adapters hand their Latin-script words, numbers and punctuation to `analyse_foreign`.
"""

import re
import unicodedata
from collections.abc import Iterable

import numpy as np
import Stemmer

from pipeline.analysis.contract import Adapter, Cut, KeywordStyle, Readings, Role, Traits
from pipeline.analysis.lexicon import Lexicon
from pipeline.arrays import Flags, mapped
from pipeline.text.chars import Forms, Text

from .lists import word_list
from .spaced import ADDRESS, cut_at_spaces

_stem = Stemmer.Stemmer("english", 0).stemWord
_STOP, _VERBS, _GENERIC, _ADJECTIVES = map(word_list, ("en", "en-verbs", "en-generic", "en-adjectives"))
_ACRONYMS_LIKE_STOP_WORDS = frozenset(("IT", "US", "WHO", "AM", "ME", "CAN", "SO"))
_NOUNS_IN_LY = ("family", "supply", "assembly", "anomaly", "monopoly", "italy", "july", "rally", "fly", "ally")
_ADJECTIVE_ENDINGS = ("ical", "ional", "ous", "able", "ible", "ful", "less", "istic", "ized", "ised", "ural")
_NOT_PLURAL_ENDINGS = ("ss", "us", "is", "ics", "series", "sales", "sports", "communications")
_IRREGULAR_PLURALS = {
    "children": "child",
    "men": "man",
    "women": "woman",
    "mice": "mouse",
    "feet": "foot",
    "teeth": "tooth",
}
_ACCENTS = re.compile("[\u0300-\u036f]")
_is_plural_acronym = re.compile("[A-Z]{2,}s").fullmatch
_is_dotted_acronym = re.compile(r"[a-z](?:\.[a-z])+").fullmatch
_HAS_LETTER = re.compile(r"[^\W\d_]").search
_HAS_DIGIT = re.compile(r"\d").search
_QUANTITY = re.compile(r"[\d.,-]+(?:st|nd|rd|th|s|am|pm|[kcm]?m|[km]?g|ml|h|min|-\w{1,3})|\d{4}-\w+").fullmatch
_LONGEST_WORD = 100


def _role(form: str, word: str) -> int:
    if word in _STOP:
        return Role.NAME if form in _ACRONYMS_LIKE_STOP_WORDS else Role.STOP
    if word in _VERBS:
        return Role.OTHER
    if word in _GENERIC or word.removesuffix("s") in _GENERIC or len(word) == 1:
        return Role.GENERIC
    if word in _ADJECTIVES or (word.endswith(_ADJECTIVE_ENDINGS) and len(word) > 6):
        return Role.MODIFIER
    if word.endswith("ly") and word not in _NOUNS_IN_LY and (form == word or len(word) > 6):
        return Role.OTHER
    if word.endswith("ed") and not word.endswith("eed") and len(word) > 4:
        return Role.MODIFIER
    if form != word:
        return Role.NAME
    return Role.ACTION if word.endswith("ing") and len(word) > 5 else Role.NOUN


def _key(word: str) -> str:
    if len(word) > _LONGEST_WORD:
        return word
    if not word.isascii() and max(word) < "ɐ":  # café is cafe
        word = _ACCENTS.sub("", unicodedata.normalize("NFD", word))
    return str(_stem(_IRREGULAR_PLURALS.get(word, word)))


def _reading(form: str) -> tuple[str, int, bool, bool]:
    """The key, the role, and whether it is a plural or a possessive."""
    word = form.lower()
    if word.isalpha():
        stem = _key(word[:-1] if _is_plural_acronym(form) else word)
    elif not _HAS_LETTER(word) or _QUANTITY(form):
        return word, Role.NUMBER if _HAS_DIGIT(word) else Role.MARK, False, False
    elif _is_dotted_acronym(word) and word not in _STOP:
        return _key(word.replace(".", "")), Role.NOUN if form == word else Role.NAME, False, False
    elif ADDRESS.search(word):
        return word, Role.MARK, False, False
    else:
        word = word.replace("’", "'")
        if word.endswith("'s") and word not in _STOP:
            return *_reading(form[:-2])[:2], False, True
        stem = "-".join([_key(part) if part.isalpha() else part for part in word.split("-")])
    role = _role(form, word) if len(word) <= _LONGEST_WORD else Role.OTHER
    is_plural = form[-1] == "s" and stem != word and not word.endswith(_NOT_PLURAL_ENDINGS)
    return word if role == Role.STOP else stem, role, is_plural, False


def analyse_foreign(forms: Forms) -> Readings:
    """One reading for each form. Its grammar is 1 for a plural."""
    found = mapped(_reading, [("key", object), ("role", np.uint8), ("plural", bool), ("odd", bool)], forms.string)
    return Readings(forms.number, found["key"], found["role"], found["plural"], oddness=found["odd"])


class English(Adapter):
    style = KeywordStyle(
        alone={Role.NOUN: 1, Role.NAME: 1.5, Role.ACTION: 1, Role.GENERIC: 0.1, Role.MODIFIER: 0.2},
        first={Role.NOUN: 1, Role.NAME: 1, Role.ACTION: 0.4, Role.GENERIC: 0.45, Role.MODIFIER: 0.9},
        inner={Role.NOUN: 1, Role.NAME: 1, Role.ACTION: 0.9, Role.GENERIC: 1, Role.MODIFIER: 0.7},
        last={Role.NOUN: 1, Role.NAME: 0.7, Role.ACTION: 1, Role.GENERIC: 0.7},
        by_size=(1, 4, 5, 4, 2.5),
        tf_power=0.7,
        idf_power=0.8,
        early_boost=1.5,
        early_tokens=10,
        title_boost=0.2,
        cut_left={Role.NOUN: 0.2, Role.NAME: 0.2, Role.ACTION: 0.5, Role.GENERIC: 0.4, Role.MODIFIER: 0.3},
        cut_right={Role.NOUN: 0.15, Role.NAME: 0.15, Role.ACTION: 0.3, Role.GENERIC: 0.3, Role.MODIFIER: 0.5},
        nested=0.4,
        one_off=0.85,
    )

    def cut(self, text: Text, lexicon: Lexicon) -> Cut:
        return cut_at_spaces(text, lexicon, lambda forms: [analyse_foreign(forms)])

    def joins(self, left: Traits, right: Traits) -> Flags:
        """A plural seldom modifies a noun, so what follows one is a verb, unless both are parts of a name."""
        joined: Flags = (left.grammar == 0) | ((left.role == Role.NAME) & (right.role == Role.NAME))
        return joined

    def raw(self, text: str) -> Iterable[tuple[int, int, str]]:
        return ((*word.span(), _stem(word[0].lower())) for word in re.finditer(r"\S+", text))


ADAPTER = English
