"""Whole names, from the pieces that MeCab makes of them. letters.py explains the patterns' letters."""

import numpy as np

from pipeline.analysis.roles import Role
from pipeline.analysis.tokens import Tokens
from pipeline.analysis.units import Units, find_runs, mentions, run_pattern, with_units
from pipeline.arrays import Flags, Ints, bounds_of, first_that_applies, spread, strings, where

from ..letters import extended_left, is_any, letters_of
from .folding import is_katakana
from .grammar import NAME_LETTER

_KATAKANA = "FUDWCKk"
_ENDS = "(?![ncdLSGO])"
_IN_KANJI = run_pattern(
    ("S", f"c{{0,2}}[GP](?:c?G|c{_ENDS})? | g | [SL]{_ENDS} | n(?=h)"),  # 山田太郎, 足利義満公
    ("S", f"(?: c{{1,3}} | dc? | cd ) {_ENDS}"),  # a given name that MeCab lacks
    ("L", "c{0,2}[Gg](?![nO]) | P(?=T)"),  # a surname that it takes for a place
    ("SP", "(?=[nLCcd]{1,2}T)"),  # 安倍元首相
)
_IN_KATAKANA = run_pattern(
    (_KATAKANA + "I", r"(?:\.?[FUDWCKkf]|\.I){1,12}9?"),  # two tokens or more
    ("FUW", "9"),
    ("D", "9?"),  # one that has a dot inside
    ("F", "(?=[nLCcd]{1,2}T)"),  # or a title after it
)
_DOTS = str.maketrans("", "", "・=゠ ")
_WHOLE_NAME_RARITY = 1.4  # since it no longer gains as a phrase


def _count(letters: Ints, first: Ints, size: Ints, wanted: str) -> Ints:
    """How many tokens of each run have one of these letters."""
    return np.add.reduceat(is_any(letters.take(spread(first, size)), wanted), bounds_of(size)[:-1], dtype=np.int64)


def _foreign_names(letters: Ints) -> tuple[Ints, Ints, Flags]:
    """The runs of katakana that are one name, and whether each stands alone, as a person's name does."""
    first, size = find_runs(_IN_KATAKANA, letters)
    if not len(first):
        return first, size, size > 0
    dots, people, unknown, countries, places, common, initials = (
        _count(letters, first, size, wanted) for wanted in (".D", "Ff9", "UDk", "C", "W", "K", "I")
    )
    # Without these signs, dots separate a list: ドイツ・フランス, テレビ・ラジオ.
    is_dotted_name = (people > 0) | ((unknown > 0) & (dots <= 2) & (countries == 0))
    is_dotted_name |= (dots == 1) & (places == 1) & (common > 0) & (countries == 0)
    is_dotted_name |= (initials > 0) & (dots >= initials) & ~is_any(letters.take(first - 1), _KATAKANA + "n")
    is_name = np.where(dots > 0, is_dotted_name, (people + unknown > 0) & (initials == 0))
    is_name |= (initials == 0) & (countries == 0) & (dots == 0) & (letters.take(first + size) == ord("h"))
    following = letters.take(first + size)
    is_person = (dots > 0) & (following != ord("O")) & ((people > 0) | (following != ord("n")))
    is_person |= is_any(following, "Th") | ((size == 1) & (people == 1)) | (letters.take(first + size - 1) == ord("9"))
    return first[is_name], size[is_name], is_person[is_name]


def _emperors(letters: Ints) -> tuple[Ints, Ints]:
    """後醍醐天皇 and 仁賢天皇, whose title is part of the name."""
    last = where(letters == ord("E"))
    first = extended_left(extended_left(last, letters, "SGPLd", 1), letters, "c", 2)
    return first[first < last], (last - first + 1)[first < last]


def _is_unbroken(tokens: Tokens, letters: Ints, first: Ints, size: Ints) -> Flags:
    """Only a surname and a given name may have a space between them."""
    token = spread(first, size)
    chars = np.add.reduceat(tokens.end.take(token) - tokens.start.take(token), bounds_of(size)[:-1])
    spaces = tokens.end.take(first + size - 1) - tokens.start.take(first) - chars
    flags: Flags = spaces <= (is_any(letters.take(first), "SL") & (_count(letters, first, size, "GP") > 0))
    return flags


def names(tokens: Tokens, letters: Ints) -> Units:
    foreign_first, foreign_size, is_person = _foreign_names(letters)
    first, size = map(
        np.concatenate,
        zip((foreign_first, foreign_size), _emperors(letters), find_runs(_IN_KANJI, letters), strict=True),
    )
    is_person = np.concatenate((is_person, letters.take(first + size)[len(is_person) :] != ord("O")))
    kept = where(_is_unbroken(tokens, letters, first, size)) if len(first) else first
    first, size, is_person = first.take(kept), size.take(kept), is_person.take(kept)
    last = first + size - 1
    honorific = is_any(letters.take(last), "gf").astype(np.int32)
    written = tokens.folded.slices(tokens.start.take(first), tokens.end.take(last) - honorific)
    key = strings(name.translate(_DOTS).lower() for name in written)
    role = np.where(is_person, Role.PERSON, Role.NAME)
    letter = first_that_applies(((is_any(letters.take(first), _KATAKANA), ord("U")),), ord("n"))
    rarity = np.where(size > 1, _WHOLE_NAME_RARITY, 1)
    return Units(first, size, key, role, letter << NAME_LETTER, 0, rarity, True, 0, honorific)


def with_mentions(tokens: Tokens) -> Tokens:
    """A surname or given name alone counts for the person whom its document names in full."""
    people = where(tokens.role == Role.PERSON)
    if not len(people):
        return tokens
    # MeCab may have cut a foreign surname into several sub-words.
    foreign = people[is_katakana(tokens.last_char.take(people))]
    written = tokens.folded.slices(tokens.start.take(foreign), tokens.end.take(foreign))
    surname = strings(name.rpartition("・")[2] if "・" in name else "" for name in written)
    is_inside = tokens.role.take(tokens.part_token) == Role.PERSON
    person = np.concatenate((tokens.part_token[is_inside], foreign))
    short_name = np.concatenate((tokens.part_word[is_inside], tokens.lexicon.word_ids(surname)))
    alone = where((tokens.role == Role.NAME) | (tokens.role == Role.PERSON))
    before, own, after = (
        letters_of(tokens.lexicon.grammar[tokens.reading.take(alone + step)], NAME_LETTER) for step in (-1, 0, 1)
    )
    # In 徳川幕府 or 藤原家 the name is no mention.
    is_free = is_any(own, "SGPFU") & ~is_any(after, "nOLSGPEcdK") & ~is_any(before, "SLc")
    return with_units(tokens, mentions(tokens, person, short_name, alone[is_free]))
