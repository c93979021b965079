"""What an English word can do in a keyword, guessed from lists and endings.

The other adapters hand their Latin-script words, numbers and punctuation to `analyse_foreign`.
"""

import re
import unicodedata

import numpy as np
import Stemmer

from pipeline.analysis.chars import Forms
from pipeline.analysis.contract import Readings
from pipeline.analysis.roles import Role
from pipeline.arrays import mapped

from ..lists import word_list
from ..spaced import ADDRESS

stem_of = Stemmer.Stemmer("english", 0).stemWord
_STOP, _VERBS, _GENERIC, _ADJECTIVES = map(word_list, ("en", "en-verbs", "en-generic", "en-adjectives"))
_ACRONYMS_LIKE_STOP_WORDS = frozenset(("IT", "US", "WHO", "AM", "ME", "CAN", "SO"))
_is_noun_in_ly = re.compile(
    r"ally|.*(?:(?<!ie)fly|family|supply|assembly|anomaly|poly|phyly|phily|megaly|cephaly|dactyly|belly|jelly|lily)"
    r"|(?:.*-)?(?:rally|tally|bully|gully|folly|holly|dolly|lolly|filly|doily|homily|reply|ply|grizzly|melancholy)"
).fullmatch
_ADJECTIVE_ENDINGS = ("ical", "ional", "ous", "able", "ible", "ful", "less", "istic", "ized", "ised", "ural")
_NOT_PLURAL_ENDINGS = ("ss", "us", "is", "ics", "series", "sales", "sports", "communications")
_PLURALS_IN_ICS = ("fabrics", "topics", "metrics", "critics", "clinics", "relics", "characteristics", "heuristics")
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
    if word in _VERBS or word.endswith(("teenth", "tieth")):
        return Role.OTHER
    if word in _GENERIC or word.removesuffix("s") in _GENERIC or len(word) == 1:
        return Role.GENERIC
    if word in _ADJECTIVES or (word.endswith(_ADJECTIVE_ENDINGS) and len(word) > 6):
        return Role.MODIFIER
    if word.endswith("ly") and not _is_noun_in_ly(word) and (form == word or len(word) > 6):
        return Role.OTHER
    if word.endswith("ed") and not word.endswith("eed") and len(word) > 4:
        return Role.MODIFIER
    if form != word:
        return Role.NAME
    return Role.ACTION if word.endswith("ing") and len(word) > 5 else Role.NOUN


def without_number(word: str) -> str:
    """What a singular and its plural share: `polic` for policy and policies. Unlike a stem, it keeps other suffixes."""
    return _ACCENTS.sub("", unicodedata.normalize("NFD", _IRREGULAR_PLURALS.get(word, word))).rstrip("iesy")


def _key(word: str) -> str:
    if len(word) > _LONGEST_WORD:
        return word
    if not word.isascii() and max(word) < "ɐ":  # café is cafe
        word = _ACCENTS.sub("", unicodedata.normalize("NFD", word))
    return str(stem_of(_IRREGULAR_PLURALS.get(word, word)))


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
    is_plural = form[-1] == "s" and stem != word and (word in _PLURALS_IN_ICS or not word.endswith(_NOT_PLURAL_ENDINGS))
    return word if role == Role.STOP else stem, role, is_plural, False


def analyse_foreign(forms: Forms) -> Readings:
    """One reading for each form. Its grammar is 1 for a plural."""
    found = mapped(_reading, [("key", object), ("role", np.uint8), ("plural", bool), ("odd", bool)], forms.string)
    return Readings(forms.number, found["key"], found["role"], found["plural"], oddness=found["odd"])
