"""What a written Russian word can be, given its capitals, which pymorphy3 ignores."""

import re
from functools import lru_cache

from pipeline.analysis.contract import Role

from . import morphology as m
from .lists import word_list
from .morphology import Sense

CAPITAL, SHOUTED, PREPOSITION, LATIN = (1 << bit for bit in range(31, 35))
STOP = word_list("ru")

_LOOK_ALIKES = str.maketrans("aceopxykABCEHKMOPTXYáéóýÁÉÓëË", "асеорхукАВСЕНКМОРТХУаеоуАЕОёЁ")
_is_cyrillic = re.compile("[А-яёЁ]+(?:-[А-яёЁ]+)*").fullmatch
_has_cyrillic = re.compile("[А-яёЁ]").search
_GOVERNED = {
    preposition: cells
    for cells, prepositions in {
        m.GENITIVE: "без вместо вне внутри возле вокруг для до из из-за из-под кроме около от после против ради среди у",
        m.DATIVE: "благодаря вопреки к ко согласно",
        m.ACCUSATIVE: "про сквозь через",
        m.INSTRUMENTAL: "между над перед",
        m.LOCATIVE: "при",
        m.ACCUSATIVE | m.LOCATIVE: "в во на о об",
        m.ACCUSATIVE | m.INSTRUMENTAL: "за под",
        m.GENITIVE | m.INSTRUMENTAL: "с со",
        m.DATIVE | m.LOCATIVE | m.ACCUSATIVE: "по",
    }.items()
    for preposition in prepositions.split()
}
_ACRONYMS_LIKE_STOP_WORDS = ("ПО", "ТО", "ОН", "ВО", "СО", "КО", "ОБ", "АО")
_INDECLINABLE = m.NOUN | m.FIXED | m.CELLS
_MAN, _WOMAN = m.NOUN | m.SURNAME | m.MASCULINE, m.NOUN | m.SURNAME | m.FEMININE
_is_native_shape = re.compile(
    r".*(?:[ое]в|ёв|ин|ын)(?:ой|ым|ых|ыми)$|.*(?:[ыо]й|[цс]кий|[ая]я|[ыи]е|[ое]го|[ое]му|[ыи]х|[ыи]ми|ую|[цс]к(?:им|ом)|ть|тся)$"
).match
_has_adjective_ending = re.compile(
    "(?:[цс]к|[нв])(?:ый|ая|ое|ые|ого|ому|ых|ыми|ую)$|[цс]к(?:и[йехм]|о[йм])$"
).search
_is_surname_shape = re.compile("(.{3,}(?:[оеё]в|[иы]н))(?:а|у|ым|е)?").fullmatch
# For a name that the dictionary lacks: ending -> the lemma's ending, the cases, and how likely that is.
_NAME_ENDINGS = {
    "ией": [("ия", _WOMAN, m.INSTRUMENTAL, 1.0)],
    "ии": [("ия", _WOMAN, m.GENITIVE | m.DATIVE | m.LOCATIVE, 1.0)],
    "ию": [("ия", _WOMAN, m.ACCUSATIVE, 1.0)],
    "ия": [("ия", _WOMAN, m.NOMINATIVE, 1.0), ("ий", _MAN, m.GENITIVE | m.ACCUSATIVE, 0.1)],
    "ом": [("", _MAN, m.INSTRUMENTAL, 1.0), ("ом", _MAN, m.NOMINATIVE, 0.05)],
    "ем": [
        ("", _MAN, m.INSTRUMENTAL, 1.0),
        ("ь", _MAN, m.INSTRUMENTAL, 0.5),
        ("ем", _MAN, m.NOMINATIVE, 0.5),
    ],
    "ой": [("а", _WOMAN, m.INSTRUMENTAL, 1.0)],
    "а": [("а", _WOMAN, m.NOMINATIVE, 0.8), ("", _MAN, m.GENITIVE | m.ACCUSATIVE, 1.0)],
    "я": [("я", _WOMAN, m.NOMINATIVE, 0.6), ("ь", _MAN, m.GENITIVE | m.ACCUSATIVE, 1.0)],
    "у": [("", _MAN, m.DATIVE, 1.0), ("а", _WOMAN, m.ACCUSATIVE, 0.4), ("у", _INDECLINABLE, m.CELLS, 0.3)],
    "е": [
        ("", _MAN, m.LOCATIVE, 0.5),
        ("а", _WOMAN, m.DATIVE | m.LOCATIVE, 0.2),
        ("е", _INDECLINABLE, m.CELLS, 1.0),
    ],
    "ы": [("а", _WOMAN, m.GENITIVE, 1.0), ("ы", _INDECLINABLE, m.CELLS, 0.3), ("", _MAN, m.NOMINATIVE, 0.1)],
    "и": [("и", _INDECLINABLE, m.CELLS, 1.0), ("а", _WOMAN, m.GENITIVE, 0.05)],
    "": [("", _INDECLINABLE, m.CELLS, 1.0)],
}


def key_of(lemma: str) -> str:
    return lemma.replace("ё", "е")


def cyrillic(form: str) -> str | None:
    """The form with any Latin look-alikes put right, or None if it is not a Russian word."""
    if _is_cyrillic(form):
        return form
    fixed = form.translate(_LOOK_ALIKES)
    # In `PC-игра` or `HP-ов` the Latin part is meant.
    return fixed if _is_cyrillic(fixed) and all(map(_has_cyrillic, form.split("-"))) else None


def _unknown_name(word: str) -> list[Sense]:
    ending = next(
        word[-size:] if size else ""
        for size in (3, 2, 1, 0)
        if not size or (word[-size:] in _NAME_ENDINGS and len(word) > size + 2)
    )
    stem = word[: len(word) - len(ending)]
    return [
        Sense(stem + new, Role.NAME, kind & (cases | ~m.CELLS) | m.SURNAME, prior)
        for new, kind, cases, prior in _NAME_ENDINGS[ending]
    ]


def _unknown(word: str, is_capital: bool) -> list[Sense]:
    head, hyphen, tail = word.rpartition("-")
    if hyphen and len(tail) > 2 and (senses := m.known_senses(tail)):
        # The first part of a compound stays as it is, unless both decline: страны-участницы.
        declined = [s for s in m.known_senses(head) if s.role == Role.NOUN]
        if not declined or any(key_of(sense.lemma) == key_of(head) for sense in declined):
            return [sense._replace(lemma=f"{head}-{sense.lemma}") for sense in senses]
    if is_capital and not _is_native_shape(word):
        return _unknown_name(word)
    if is_capital and word.endswith(("овой", "евой", "ёвой", "иной", "ыной")):
        return [Sense(word[:-2] + "а", Role.NAME, _WOMAN & ~m.NOMINATIVE, 1.0)]
    senses = m.guessed_senses(word)
    # The guesser offers nouns for anything, but few end as adjectives do.
    adjectives = [sense for sense in senses if sense.grammar & m.ADJECTIVE]
    return adjectives if adjectives and _has_adjective_ending(word) else senses


def _weighed(senses: list[Sense], word: str, is_capital: bool) -> list[Sense]:
    """The senses worth keeping, the likeliest first, with priors that add up to one."""
    total = sum([sense.prior for sense in senses])
    weighed, lemmas = [], [sense.lemma for sense in senses]
    for sense in senses:
        prior = sense.prior / total + 0.002
        if sense.role == Role.NAME:
            prior = prior + 0.1 if is_capital else prior * 0.01
        # On a tie, the lemma spelled most like the text: печенья is печенье, not печение.
        prior *= 1.01 if sense.lemma.startswith(word[:-1]) else 1
        # Of an adjective's two spellings the stressed one is usual (основной), except after ск.
        if sense.role == Role.MODIFIER and sense.lemma.endswith("ой") and sense.lemma[:-2] + "ий" in lemmas:
            prior *= 0.3 if sense.lemma.endswith("ской") else 3
        elif sense.role == Role.MODIFIER and sense.lemma.endswith("ый") and sense.lemma[:-2] + "ой" in lemmas:
            prior *= 0.4
        weighed.append((prior, sense))
    weighed.sort(key=lambda pair: -pair[0])
    total = sum([prior for prior, _ in weighed])
    return [Sense(*sense[:3], prior / total) for prior, sense in weighed if prior > 0.001 * total]


@lru_cache(200_000)
def senses_of(form: str) -> list[Sense]:
    """The senses of a form in Cyrillic letters."""
    word = form.lower()
    is_capital = form[0] != word[0]
    is_shouted = is_capital and len(form) > 1 and form.isupper()
    if key_of(word) in STOP or len(word) == 1:
        grammar = PREPOSITION | _GOVERNED[word] if word in _GOVERNED else 0
        stop = Sense(word, Role.STOP, grammar, 0.3)
        return (
            [Sense(word, Role.NAME, _INDECLINABLE, 0.7), stop]
            if form in _ACRONYMS_LIKE_STOP_WORDS
            else [stop]
        )
    whole = Sense(word, Role.NAME, _INDECLINABLE, 1.0)
    if not m.is_parsable(word):
        return [whole._replace(role=Role.OTHER)]
    senses = m.known_senses(word)
    if len(word) <= 6 and (is_shouted or len(word) == 2):
        # ИИ is no form of the name Ия, and ЦРУ none of anything, but МИР is a word.
        is_word = any(sense.role not in (Role.NAME, Role.STOP) or len(word) > 3 for sense in senses)
        if (
            not is_word
            and (is_shouted or not is_capital)
            and not any(sense.role == Role.STOP for sense in senses)
        ):
            return [whole]
        if (
            is_shouted
            and len(word) <= 4
            and all(sense.lemma != word or sense.role == Role.STOP for sense in senses)
        ):
            senses = [*(sense._replace(prior=1) for sense in senses), whole._replace(prior=5 - len(word))]
    if (
        is_capital
        and senses
        and (surname := _is_surname_shape(word))
        and all(s.grammar & m.CELLS & ~m.PLURAL == 0 for s in senses)
    ):
        # Пушков is a man, whom the dictionary knows only as a form of пушок.
        senses = [*senses, Sense(surname[1], Role.NAME, _MAN, 0.05 * sum(sense.prior for sense in senses))]
    senses = senses or _unknown(word, is_capital)
    return senses if len(senses) == 1 else _weighed(senses, word, is_capital)
