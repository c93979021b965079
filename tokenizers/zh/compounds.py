"""Where a compound starts and ends: organisations, quoted terms, and verbs that are only their clause's predicate.

The letters:
    P  a place or other name     n  a word of a compound     O  one that ends an organisation's name
    s  a character or function word, which a quoted term may hold     <  >  quotation marks     [  ]  title marks
"""

import re
from collections.abc import Iterator

import numpy as np

from pipeline.analysis.chars import Forms, one_of
from pipeline.analysis.contract import Traits
from pipeline.analysis.roles import Role
from pipeline.analysis.tokens import Tokens
from pipeline.arrays import Flags, Ints, among, locate, where
from pipeline.hashes import chain, hash_numbers, hash_runs

from .dictionary import Words
from .grammar import (
    AFTER_VERB,
    BEFORE_VERB,
    COMPOUND,
    MAY_BE_NAME,
    MEASURE,
    PLACE,
    PROPER,
    TITLE,
    VERB,
    Sentences,
    Unit,
    lettered,
)
from .people import NAME_RARITY

_ORGANISATIONS = frozenset(
    "委员会 理事会 基金会 联合会 协会 学会 商会 联盟 组织 大学 学院 中学 小学 研究院 研究所 科学院 实验室 医院 "
    "集团 法院 检察院 博物馆 博物院 图书馆 出版社 通讯社 电视台 交易所 管理局 总局 总署 机场 国际机场 "
    "银行 公司 有限公司".split()
)
_PATTERN = re.compile(rb"[P<\[](?:(?<=P)[Pn]{1,4}O{1,2}|(?<=<)[PnOs]{2,5}>|(?<=\[)[PnOs]{2,8}\])")
_LONGEST_QUOTED, _LONGEST_TITLE = 6, 14  # characters
_is_opening_quote, _is_closing_quote = one_of("“「『"), one_of("”」』")


def letters(words: Words, role: Ints) -> Ints:
    return lettered(
        (among(_ORGANISATIONS, words.forms.string), "O"),
        (role == Role.NAME, "P"),
        ((words.size > 1) & (role >= Role.MODIFIER) & ~words.tagged("v"), "n"),
        (role > 0, "s"),
    )


def foreign_letters(forms: Forms, role: Ints) -> Ints:
    first = forms.first
    marks = ((first == ord("《"), "["), (first == ord("》"), "]"))
    return lettered((_is_opening_quote(first), "<"), (_is_closing_quote(first), ">"), *marks, (role > Role.LINK, "n"))


def _repeats(tokens: Tokens, terms: list[Unit]) -> Iterator[Unit]:
    """Every place where a term's document has its words."""
    first, size = np.array([term[:2] for term in terms]).T
    is_first_word = np.zeros(tokens.lexicon.key.size, bool)
    is_first_word[tokens.word.take(first)] = True
    start = where(is_first_word.take(tokens.word))
    hashes = tokens.hashes
    for length in set(size.tolist()):
        own, others = where(size == length), start[start + length < len(hashes)]
        quoted, seen = (
            chain(hash_runs(hashes, at, np.full(len(at), length)), hash_numbers(tokens.doc.take(at)))
            for at in (first.take(own), others)
        )
        order = quoted.argsort()
        place, is_same = locate(quoted.take(order), seen)
        for token, term in zip(others[is_same].tolist(), own.take(order.take(place[is_same])).tolist(), strict=True):
            yield Unit(token, *terms[term][1:])


def compounds(sentences: Sentences) -> tuple[list[Unit], list[Unit]]:
    """Quoted terms that could not be phrases, such as “接诉即办”, and organisations of three words or more."""
    quoted, organisations = [], []
    for first, run, shape in sentences.find(_PATTERN, COMPOUND):
        text = run.replace(" ", "")
        if shape[0] == "P":
            organisations.append(Unit(first, len(shape), text, Role.NAME, PROPER, rarity=NAME_RARITY))
        elif shape[0] == "[" and len(text) - 2 <= _LONGEST_TITLE:
            quoted.append(Unit(first + 1, len(shape) - 2, text[1:-1], Role.NAME, PROPER))
        elif len(text) - 2 <= _LONGEST_QUOTED and min(map(len, run.split()[1:-1])) == 1 and "的" not in text:
            quoted.append(Unit(first + 1, len(shape) - 2, text[1:-1], Role.NOUN))
    quoted = sorted(_repeats(sentences.tokens, quoted), key=lambda term: -term.size) if quoted else []
    return quoted, organisations


def roles_in_context(tokens: Tokens) -> Ints:
    """A verb that is a predicate names nothing, and nor does the title beside a person."""
    role, reading, grammar = tokens.role.copy(), tokens.reading, tokens.lexicon.grammar
    verb = where(role == Role.ACTION)
    is_predicate = (grammar[reading.take(verb - 1)] & BEFORE_VERB) | (grammar[reading.take(verb + 1)] & AFTER_VERB)
    role[verb[is_predicate > 0]] = Role.OTHER
    counted = where(tokens.role == Role.NUMBER) + 1
    counted = counted[(grammar[reading.take(counted)] & MEASURE > 0) & (role.take(counted) > Role.OTHER)]
    role[counted[role.take(counted) < Role.TERM]] = Role.OTHER
    person = where(role == Role.PERSON)
    beside = np.concatenate((person - 1, person + 1))
    role[beside[(grammar[reading.take(beside)] & TITLE > 0) & (role.take(beside) != Role.TERM)]] = Role.OTHER
    return role


def joins(left: Traits, right: Traits) -> Flags:
    """A name with a verb is a clause. A name and a title, or two places, are two things."""
    either, both = left.grammar | right.grammar, left.grammar & right.grammar
    is_apart = ((either & PROPER > 0) & (either & (VERB | TITLE) > 0)) | (both & PLACE > 0)
    is_apart |= (either & TITLE > 0) & (either & MAY_BE_NAME > 0)
    return np.logical_not(is_apart)
