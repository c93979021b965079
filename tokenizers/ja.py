"""Japanese: MeCab's words, joined to their prefixes and suffixes, keyed by lemma.

A form is `surface<TAB>context id`, a bare foreign word, or several of these on separate lines.
"""

import re
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from itertools import chain

import numpy as np

from pipeline.analysis.contract import Adapter, Cut, KeywordStyle, Reading, Role, Traits
from pipeline.analysis.lexicon import Lexicon
from pipeline.arrays import Flags, bounds_of, numbered, run_bounds, sizes_of, where
from pipeline.hashes import hash_numbers, hash_runs
from pipeline.text.chars import HAN, SPACE, Text, class_of

from . import mecab
from .en import analyse_foreign
from .lists import word_list
from .unspaced import placed

_STOP, _GENERIC = word_list("ja"), word_list("ja-generic")
_STEM, _PREFIX, _SUFFIX, _NUMERAL, _COUNTER, _ADJECTIVAL, _FOREIGN_NAME = (1 << bit for bit in range(7))
# The first part of speech that matches.
_KINDS = {
    "名詞,固有名詞": (Role.NAME, _STEM),
    "名詞,数詞": (Role.NUMBER, _NUMERAL),
    "名詞,普通名詞,副詞可能": (Role.GENERIC, _STEM),
    "名詞,普通名詞,助数詞可能": (Role.GENERIC, _STEM | _COUNTER),
    "名詞,普通名詞": (Role.NOUN, _STEM),
    "接頭辞": (Role.STOP, _PREFIX),
    "接尾辞,名詞的,副詞可能": (Role.STOP, _COUNTER),
    "接尾辞,名詞的": (Role.STOP, _SUFFIX | _COUNTER),
    "接尾辞,形状詞的": (Role.STOP, _SUFFIX | _ADJECTIVAL),
    "形状詞,一般": (Role.MODIFIER, _STEM),
    "記号": (Role.GENERIC, _STEM),
    "動詞": (Role.OTHER, 0),
    "形容詞": (Role.OTHER, 0),
}
# Variants that NFKC makes of PDF radicals, or that the dictionary lacks.
_VARIANTS = {"戶": "戸", "黑": "黒", "靑": "青", "黃": "黄", "齒": "歯", "𠮷": "吉"}
# MeCab passes over white space, and its table of it holds Ð by mistake for a carriage return.
_VISIBLE = {"\t": "、", "Ð": "D"}
_SKIPPED = re.compile("[\0Ð]")
_MOST_JOINED = 8
_is_katakana = re.compile("[ァ-ヶー]+").fullmatch
_is_hiragana = re.compile("[ぁ-んー]{1,2}|[ァ-ヶー]").fullmatch
_is_reading = re.compile("[ぁ-ん]+").fullmatch  # as given in brackets after a name
_is_numbered_name = re.compile(
    "第.+[次回期代]|[一二三四五六七八九十百千]+[^年月日時分秒円人つ個件歳度万億]"
).fullmatch


@cache
def _kind(context_id: str) -> tuple[Role, int]:
    pos = mecab.part_of_speech(context_id)
    return next((kind for start, kind in _KINDS.items() if pos.startswith(start)), (Role.STOP, 0))


def _replaced(string: str, replacements: dict[str, str]) -> str:
    for old, new in replacements.items():
        string = string.replace(old, new)
    return string


@lru_cache(200_000)
def _single(form: str) -> Reading:
    surface, _, context_id = form[1:].partition("\t")
    surface = form[0] + surface
    if (
        not "ぁ" <= surface[-1] <= "ん"
        and not "一" <= surface[-1] <= "鿿"
        and max(map(class_of, surface)) < HAN
    ):
        if surface == "・":
            return Reading(surface, Role.LINK)
        reading = analyse_foreign(surface)
        grammar = _NUMERAL if reading.role == Role.NUMBER else _STEM if reading.role > Role.OTHER else 0
        return reading._replace(grammar=grammar)
    role, grammar = _kind(context_id) if context_id else (Role.NOUN, _STEM)
    is_known = context_id.isdigit()
    if not is_known and role == Role.STOP and not _is_hiragana(surface):
        role, grammar = Role.NOUN, _STEM  # a rare character that MeCab takes for a symbol
    # A name's lemma is its sound, which would merge 伊藤 with 伊東.
    has_lemma = is_known and role in (Role.NOUN, Role.OTHER, Role.MODIFIER, Role.GENERIC)
    key = (mecab.lemma(surface, context_id) if has_lemma else surface).lower()
    if key in _STOP or surface in _STOP:
        return Reading(key, Role.STOP, grammar=grammar & _COUNTER)
    if role >= Role.NOUN:
        if (
            key in _GENERIC
            or surface in _GENERIC
            or _is_hiragana(surface)
            or (role == Role.NAME or not is_known)
            and _is_reading(surface)
        ):
            role = Role.GENERIC
        elif (role == Role.NAME or not is_known) and _is_katakana(surface):
            grammar |= _FOREIGN_NAME
    return Reading(key, role, 1.0, (), grammar)


class Japanese(Adapter):
    style = KeywordStyle(
        alone={Role.NOUN: 1, Role.NAME: 1.3, Role.GENERIC: 0.2, Role.MODIFIER: 0.1},
        first={Role.NOUN: 1, Role.NAME: 1.2, Role.GENERIC: 0.6, Role.MODIFIER: 0.8},
        inner={Role.NOUN: 1, Role.NAME: 1, Role.GENERIC: 0.8, Role.MODIFIER: 1, Role.LINK: 1},
        last={Role.NOUN: 1, Role.NAME: 1, Role.GENERIC: 0.8, Role.MODIFIER: 0.3},
        by_size=(1, 1.8, 2, 2, 1.8, 1.5),
        by_chars=(0.5, 0.9, 1.1),
        tf_power=0.8,
        idf_power=1,
        early_boost=1,
        early_tokens=40,
        title_boost=0.1,
        cut_left={Role.NOUN: 0.15, Role.NAME: 0.15, Role.GENERIC: 0.5, Role.MODIFIER: 0.3, Role.LINK: 0.3},
        cut_right={Role.NOUN: 0.15, Role.NAME: 0.15, Role.GENERIC: 0.3, Role.MODIFIER: 0.7, Role.LINK: 0.15},
        nested=0.7,
        one_off=0.9,
    )

    def fold(self, text: Text) -> Text:
        folded = _replaced(text.string, _VARIANTS)
        return text if folded == text.string else Text(folded)

    def cut(self, text: Text, lexicon: Lexicon) -> Cut:
        # Line by line, so that no token depends on which documents share a batch.
        lines = _replaced(text.string, _VISIBLE).split("\n")[:-1]
        form = lexicon.form_ids(chain.from_iterable((*mecab.nodes(line), ("\n",)) for line in lines))
        start = where(text.classes != SPACE).take(bounds_of(lexicon.width[form])[:-1])
        return _with_affixes(placed(text, lexicon, start, form), lexicon)

    def width(self, form: str) -> int:
        if len(form) > 1 and "\n" in form:
            return sum(map(self.width, form.split("\n")))
        return at if (at := form.find("\t", 1)) > 0 else len(form)

    def analyse(self, form: str) -> Sequence[Reading]:
        if len(form) == 1 or "\n" not in form:
            return (_single(form),)
        pieces = list(map(_single, form.split("\n")))
        key = "".join([piece.key for piece in pieces])
        stems = [piece for piece in pieces if piece.grammar & (_STEM | _NUMERAL)]
        parts = tuple([piece.key for piece in stems if piece.role >= Role.NUMBER])
        if key in _STOP:
            role = Role.STOP
        elif stems[0].grammar & _NUMERAL:
            role = Role.MODIFIER if _is_numbered_name(key) else Role.NUMBER
        elif pieces[-1].grammar & _ADJECTIVAL:
            role = Role.MODIFIER
        else:
            role = Role.GENERIC if key in _GENERIC else Role.NAME if stems[0].role == Role.NAME else Role.NOUN
        return (Reading(key, role, 1.0, parts),)

    def joins(self, left: Traits, right: Traits) -> Flags:
        """A middle dot joins only the parts of a foreign name; elsewhere it separates a list."""
        allowed: Flags = (left.role != Role.LINK.value) | (right.grammar & _FOREIGN_NAME > 0)
        allowed &= (right.role != Role.LINK.value) | (left.grammar & _FOREIGN_NAME > 0)
        return allowed

    def raw(self, text: str) -> Iterable[tuple[int, int, str]]:
        text, end = _SKIPPED.sub(" ", text), 0
        for node in chain.from_iterable(mecab.nodes(text)):
            surface, _, context_id = node.rpartition("\t")
            start = text.index(surface, end)
            end = start + len(surface)
            pos = mecab.part_of_speech(context_id)
            yield start, end, surface if pos.startswith("名詞") and not pos.startswith("名詞,数詞") else ""


def _with_affixes(cut: Cut, lexicon: Lexicon) -> Cut:
    """Join 半+導体, 弁護+士 and 3+回, so that no later step sees half a word."""
    grammar = lexicon.grammar[lexicon.first_reading[cut.form]].astype(np.uint8)
    is_stem, is_numeral = grammar & _STEM > 0, grammar & _NUMERAL > 0
    touches = cut.start[1:] == cut.end[:-1]
    is_suffix = (grammar[1:] & _SUFFIX > 0) & touches
    glued = (grammar[:-1] & _PREFIX > 0) & (is_stem | is_numeral)[1:]
    glued |= is_numeral[:-1] & (grammar[1:] & (_COUNTER | _NUMERAL) > 0)
    suffixed = is_stem[:-1] & is_suffix
    glued |= suffixed
    glued[1:] |= suffixed[:-1] & is_suffix[1:]
    glued &= touches
    bounds = run_bounds(np.concatenate(([True], ~glued)))
    first, size = bounds[:-1], sizes_of(bounds)
    form = cut.form.take(first)
    groups = where(size > 1)
    is_long = size[groups] > _MOST_JOINED
    hashes = hash_runs(hash_numbers(cut.form), first[groups], np.where(is_long, 1, size[groups]))
    hashes[is_long] = groups[is_long]  # each on its own, since hashing a long run takes a step per token
    kinds, kind_of_group = numbered(hashes)
    example = np.empty(len(kinds), np.int64)
    example[kind_of_group] = groups
    members, forms = cut.form.tolist(), lexicon.forms
    spans = zip(first[example].tolist(), bounds[example + 1].tolist(), strict=True)
    joined = ["\n".join([forms[member] for member in members[start:end]]) for start, end in spans]
    form[groups] = lexicon.form_ids([joined]).take(kind_of_group)
    return Cut(cut.start.take(first), cut.end.take(bounds[1:] - 1), form)


ADAPTER = Japanese
