"""What a written Russian word can be, given its capitals, which pymorphy3 ignores."""

import re
from collections.abc import Callable
from itertools import compress

import numpy as np

from pipeline.analysis.roles import Role
from pipeline.arrays import Strings, among, concatenated, mapped, strings, where

from ..lists import word_list
from . import morphology as m
from .morphology import Sense, Senses

CAPITAL, SHOUTED, PREPOSITION, LATIN, INNER_MARK = (1 << bit for bit in range(37, 42))
GUESSED, HAS_SUBJECT, HAS_OBJECT = (1 << bit for bit in range(42, 45))
STOP = word_list("ru")

_LONGEST_WORD = 60
_LOOK_ALIKES = str.maketrans("aceopxykABCEHKMOPTXYáéóýÁÉÓëË", "асеорхукАВСЕНКМОРТХУаеоуАЕОёЁ")
_is_cyrillic = re.compile("[А-яёЁ-]+").fullmatch
_has_inner_capital = re.compile("-[А-ЯЁ][а-яё]|^[А-ЯЁ].*-(?:млад|стар)ш").search
_has_cyrillic = re.compile("[А-яёЁ]").search
_GOVERNED = {
    preposition: PREPOSITION | cells
    for cells, prepositions in (
        (m.GENITIVE, "без вместо вне внутри возле вокруг для до из из-за из-под"),
        (m.GENITIVE, "кроме около от после против ради среди у"),
        (m.DATIVE, "благодаря вопреки к ко согласно"),
        (m.ACCUSATIVE, "про сквозь через"),
        (m.INSTRUMENTAL, "между над перед"),
        (m.LOCATIVE, "при"),
        (m.ACCUSATIVE | m.LOCATIVE, "в во на о об"),
        (m.ACCUSATIVE | m.INSTRUMENTAL, "за под"),
        (m.GENITIVE | m.INSTRUMENTAL, "с со"),
        (m.DATIVE | m.LOCATIVE | m.ACCUSATIVE, "по"),
    )
    for preposition in prepositions.split()
}
_ACRONYMS_LIKE_STOP_WORDS = ("ПО", "ТО", "ВО", "СО", "КО")
_INDECLINABLE = m.NOUN | m.FIXED | m.CELLS
_MAN, _WOMAN = m.NOUN | m.SURNAME | m.MASCULINE, m.NOUN | m.SURNAME | m.FEMININE
_NAMESAKE = _MAN | m.GIVEN_NAME | GUESSED
_SURNAME_SUFFIXES = ("ов", "ев", "ёв", "ин", "ын")
_ADJECTIVE_ENDINGS = (
    *(stem + ending for stem in "нв" for ending in "ый ая ое ые ого ому ых ыми ую".split()),
    *(stem + ending for stem in ("ск", "цк") for ending in "ий ой ая ое ие ого ому ом им их ими ую".split()),
)
_COMMON_ENDINGS = ("тей", "ах", "ях", "ью", "ы", "и")
_NATIVE_ENDINGS = (*_ADJECTIVE_ENDINGS, *"ый ой ая ые ие ого ому ых их ыми ими ую ым ть тся".split())
# For a name that the dictionary lacks: ending -> the lemma's ending, its kind, its cases and their odds.
_NAME_ENDINGS = {
    "ией": [("ия", _WOMAN, m.INSTRUMENTAL, 1.0)],
    "ии": [("ия", _WOMAN, m.GENITIVE | m.DATIVE | m.LOCATIVE, 1.0)],
    "ию": [("ия", _WOMAN, m.ACCUSATIVE, 1.0)],
    "ия": [("ия", _WOMAN, m.NOMINATIVE, 1.0), ("ий", _MAN, m.GENITIVE | m.ACCUSATIVE, 0.1)],
    "ом": [("", _MAN, m.INSTRUMENTAL, 1.0), ("ом", _MAN, m.NOMINATIVE, 0.05)],
    "ем": [("", _MAN, m.INSTRUMENTAL, 1.0), ("ь", _MAN, m.INSTRUMENTAL, 0.5), ("ем", _MAN, m.NOMINATIVE, 0.5)],
    "ым": [("", _MAN, m.INSTRUMENTAL, 1.0)],
    "ой": [("а", _WOMAN, m.GENITIVE | m.DATIVE | m.INSTRUMENTAL | m.LOCATIVE, 1.0)],
    "а": [("а", _WOMAN, m.NOMINATIVE, 0.8), ("", _MAN, m.GENITIVE | m.ACCUSATIVE, 1.0)],
    "я": [("я", _WOMAN, m.NOMINATIVE, 0.6), ("ь", _MAN, m.GENITIVE | m.ACCUSATIVE, 1.0)],
    "у": [("", _MAN, m.DATIVE, 1.0), ("а", _WOMAN, m.ACCUSATIVE, 0.4), ("у", _INDECLINABLE, m.CELLS, 0.3)],
    "е": [("", _MAN, m.LOCATIVE, 0.5), ("а", _WOMAN, m.DATIVE | m.LOCATIVE, 0.2), ("е", _INDECLINABLE, m.CELLS, 1)],
    "ы": [("а", _WOMAN, m.GENITIVE, 1.0), ("ы", _INDECLINABLE, m.CELLS, 0.3), ("", _MAN, m.NOMINATIVE, 0.1)],
    "и": [("и", _INDECLINABLE, m.CELLS, 1.0), ("а", _WOMAN, m.GENITIVE, 0.05)],
    "": [("", _INDECLINABLE, m.CELLS, 1.0)],
}


def key_of(lemma: str) -> str:
    return lemma.replace("ё", "е")


def keys_of(lemmas: Strings) -> Strings:
    return strings(key_of("\n".join(lemmas.tolist())).split("\n")) if len(lemmas) else lemmas


def cyrillic(form: str) -> str | None:
    """The form with any Latin look-alikes put right, or None if it is not a Russian word."""
    if form.isascii():
        return None
    if _is_cyrillic(form):
        return form
    fixed = form.translate(_LOOK_ALIKES)
    # In `PC-игра` or `HP-ов` the Latin part is meant.
    return fixed if _is_cyrillic(fixed) and all(map(_has_cyrillic, form.split("-"))) else None


def _unknown_name(word: str) -> list[Sense]:
    size = min(3, max(len(word) - 3, 0))
    while size and word[-size:] not in _NAME_ENDINGS:
        size -= 1
    stem = word[: len(word) - size]
    return [
        (stem + ending, Role.NAME, kind & (cases | ~m.CELLS) | m.SURNAME, odds)
        for ending, kind, cases, odds in _NAME_ENDINGS[word[len(stem) :]]
    ]


def _compound(head: str, firsts: list[Sense], lasts: list[Sense]) -> list[Sense]:
    """The first part stays as it is (интернет-магазина), unless both decline (страны-участницы)."""
    firsts = [sense for sense in firsts if sense[1] == Role.NOUN]
    if any(key_of(lemma) == key_of(head) for lemma, *_ in firsts):
        firsts = []
    return [
        (f"{next((first[0] for first in firsts if first[2] & grammar & m.CELLS), head)}-{lemma}", role, grammar, prior)
        for lemma, role, grammar, prior in lasts
    ]


def _looks_like_name(word: str) -> bool:
    is_declined_surname = word[:-2].endswith(_SURNAME_SUFFIXES) and word.endswith(("ой", "ым"))
    return is_declined_surname or not word[2:].endswith(_NATIVE_ENDINGS) or word[4:] == "ом"


def _by_analogy(word: str, senses: list[Sense]) -> list[Sense]:
    # Nouns can be guessed for anything, but few end as adjectives do.
    adjectives = [sense for sense in senses if sense[2] & m.ADJECTIVE] if word.endswith(_ADJECTIVE_ENDINGS) else []
    return adjectives or senses or [(word, Role.NOUN, _INDECLINABLE, 1.0)]


def _as_guessed(word: str, is_capital: bool, found: list[Sense], alike: list[Sense]) -> list[Sense]:
    if not found:
        found = _by_analogy(word, alike)
    elif "-" not in word and alike:
        total = sum([sense[3] for sense in alike])
        found = [
            *found,
            *((lemma, Role.NOUN, bits, 0.2 * odds / total) for lemma, _, bits, odds in alike if bits & m.NOUN),
        ]
    if is_capital:
        return [(lemma, role, bits | GUESSED, odds) for lemma, role, bits, odds in found]
    common = ~(m.PERSON | m.PLACE)  # a word in small letters is no name, whatever it ends like
    return [(lemma, min(role, Role.NOUN), bits & common | GUESSED, odds) for lemma, role, bits, odds in found]


def by_word(look_up: Callable[[Strings], Senses], words: list[str]) -> dict[str, list[Sense]]:
    return dict(zip(words, look_up(strings(words)).lists(np.arange(len(words))), strict=True)) if words else {}


def _unknown(words: list[str], capitals: list[bool]) -> list[list[Sense]]:
    """The senses of words that the dictionary lacks: as compounds, as names, or else by analogy."""
    split = [word.rpartition("-") for word in words]
    known = by_word(m.known_senses, [piece for head, hyphen, tail in split if hyphen for piece in (head, tail)])
    found = [
        (_compound(head, known[head], known[tail]) if hyphen and len(tail) > 2 else [])
        or (_unknown_name(word) if is_capital and _looks_like_name(word) else [])
        for word, is_capital, (head, hyphen, tail) in zip(words, capitals, split, strict=True)
    ]
    # A capital may only open the sentence, and then the document's other forms can tell.
    is_open = [not senses or word.endswith(_COMMON_ENDINGS) for word, senses in zip(words, found, strict=True)]
    guessed = by_word(m.guessed_senses, [word for word in compress(words, is_open) if len(word) > 3])
    alike = [guessed.get(word, []) if may_be else [] for word, may_be in zip(words, is_open, strict=True)]
    return list(map(_as_guessed, words, capitals, found, alike))


def _with_acronym(senses: list[Sense], word: str, is_shouted: bool) -> list[Sense]:
    """ИИ is no form of the name Ия, and ЦРУ none of anything, but МИР is a word."""
    if fixed := [sense for sense in senses if sense[0] == word and sense[2] & m.FIXED]:
        return fixed[:1]
    roles = [role for _, role, _, _ in senses]
    if all(role in (Role.NAME, Role.STOP) for role in roles) and roles != [Role.STOP] and (len(word) <= 3 or not roles):
        return [(word, Role.NAME, _INDECLINABLE, 1.0)]
    if is_shouted and len(word) <= 4 and all(lemma != word or role == Role.STOP for lemma, role, _, _ in senses):
        return [*((*sense[:3], 1.0) for sense in senses), (word, Role.NAME, _INDECLINABLE, 5 - len(word))]
    return senses


def _with_namesake(senses: list[Sense], word: str) -> list[Sense]:
    """Пушков and Маском may be men, whom the dictionary knows only as forms of пушок and маский."""
    if not word.endswith(("а", "у", "ом")) and (word[-1] in "аеиоуыэюяйьхм" or any(s[2] & m.SINGULAR for s in senses)):
        return senses
    nominal = m.NOUN | m.ADJECTIVE | m.SHORT * word.endswith(_SURNAME_SUFFIXES)
    if not all(grammar & nominal and not grammar & (m.PLACE | m.SURNAME) for _, _, grammar, _ in senses):
        return senses
    odds = sum([sense[3] for sense in senses]) * (0.15 if word.endswith(_SURNAME_SUFFIXES) else 0.002)
    senses = [sense for sense in senses if sense[2] & m.SINGULAR or not sense[2] & m.GIVEN_NAME]  # Илон is no plural
    lemma = word[:-2] if word.endswith("ом") else word[:-1] if word[-1] in "ау" else word
    return senses if any(sense[0] == lemma for sense in senses) else [*senses, (lemma, Role.NAME, _NAMESAKE, odds)]


def _weighed(senses: list[Sense], word: str, is_capital: bool) -> list[Sense]:
    """The senses worth keeping, the likeliest first, with priors that add up to one."""
    total, lemmas, weighed = sum([sense[3] for sense in senses]), [sense[0] for sense in senses], []
    for lemma, role, grammar, prior in senses:
        prior = prior / total + 0.002
        if role == Role.NAME and grammar != _NAMESAKE:
            prior = prior + 0.1 if is_capital else prior * 0.01
        elif role == Role.MODIFIER and not lemma.endswith("ой") and lemma[:-2] + "ой" in lemmas:
            # Of an adjective's two spellings the stressed one is usual (основной), except after ск.
            prior *= 3 if lemma.endswith("ский") else 0.4
        # On a tie, the lemma spelled most like the text: печенья is печенье, not печение.
        weighed.append((lemma, role, grammar, prior * 1.01 if lemma.startswith(word[:-1]) else prior))
    weighed.sort(key=lambda sense: -sense[3])
    total = sum([sense[3] for sense in weighed])
    return [(lemma, role, grammar, prior / total) for lemma, role, grammar, prior in weighed if prior > 0.001 * total]


def _by_shape(form: str, word: str, is_capital: bool, senses: list[Sense]) -> list[Sense]:
    """What a word's length and capitals make of its senses in the dictionary."""
    if len(word) > _LONGEST_WORD:
        return [(word, Role.OTHER, 0, 1.0)]
    if len(word) <= 6 and (form.isupper() or (len(word) == 2 and not is_capital)):
        return _with_acronym(senses, word, is_capital)
    return _with_namesake(senses, word) if is_capital and senses and len(word) > 3 else senses


def _as_stop_word(form: str, word: str) -> list[Sense]:
    stop = (word, Role.STOP, _GOVERNED.get(word, 0), 0.3)
    return [(word, Role.NAME, _INDECLINABLE, 0.7), stop] if form in _ACRONYMS_LIKE_STOP_WORDS else [stop]


def senses_of(forms: Strings) -> Senses:
    """The senses of forms in Cyrillic letters."""
    words = mapped(str.lower, object, forms)
    known, size = m.known_senses(words), mapped(len, np.int64, words)
    is_stop = among(STOP, words) | (size == 1)
    # Most words are in small letters and have one sense, which no rule below would change.
    is_plain = ~is_stop & (forms == words) & (size > 2) & (np.bincount(known.word, minlength=len(words)) == 1)
    stops, rest = where(is_stop), where(~is_stop & ~is_plain)
    own_forms, own_words = forms[rest].tolist(), words[rest].tolist()
    capitals = [form[0] != word[0] for form, word in zip(own_forms, own_words, strict=True)]
    found = list(map(_by_shape, own_forms, own_words, capitals, known.lists(rest)))
    lacking = [at for at, senses in enumerate(found) if not senses]
    for at, senses in zip(
        lacking, _unknown([own_words[at] for at in lacking], [capitals[at] for at in lacking]), strict=True
    ):
        found[at] = senses
    for at in lacking:
        if _has_inner_capital(own_forms[at]):  # Эр-Рияд and ас-Сиси are names, whatever their last part looks like
            found[at] = [
                (lemma, Role.NAME if role == Role.NOUN or lemma.endswith("ший") else role, bits, odds)
                for lemma, role, bits, odds in found[at]
            ]
    found = [
        senses if len(senses) == 1 else _weighed(senses, word, is_capital)
        for senses, word, is_capital in zip(found, own_words, capitals, strict=True)
    ]
    pieces = (
        known.only(is_plain.take(known.word)),
        Senses.of_lists(stops, list(map(_as_stop_word, forms[stops], words[stops]))),
        Senses.of_lists(rest, found),
    )
    joined = concatenated(pieces)
    return joined.only(joined.word.argsort(kind="stable"))
