"""Japanese: MeCab's words, joined to their prefixes and suffixes, keyed by lemma.

A form is MeCab's context id, a space and the surface; or several of these, separated by NULs.
"""

import re
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from itertools import pairwise

import numpy as np

from pipeline.analysis.contract import Adapter, Cut, KeywordStyle, ReadingFields, Role, Traits
from pipeline.analysis.lexicon import Lexicon
from pipeline.arrays import Flags, Ints, bounds_of, run_bounds, sizes_of, spread, where
from pipeline.hashes import chain, hash_numbers, hash_runs, hash_spans
from pipeline.text.chars import Text, has_unspaced

from . import mecab
from .en import analyse_foreign
from .lists import word_list
from .unspaced import mended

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
_NOUNS_THAT_PREFIX = ("半", "非", "超")  # MeCab often tags them as nouns
_JOINT = "\0"
_MOST_JOINED = 8
_is_katakana = re.compile("[ァ-ヶー]+").fullmatch
_is_short_kana = re.compile("[ぁ-んー]{1,2}|[ァ-ヶー]").fullmatch
_is_reading = re.compile("[ぁ-ん]+").fullmatch  # as given in brackets after a name
_is_numbered_name = re.compile("第.+[次回期代]|[一二三四五六七八九十百千]+[^年月日時分秒円人つ個件歳度万億]").fullmatch


@cache
def _kind(number: str) -> tuple[int, int, int]:
    """The context id that a form names, with its role and grammar."""
    context_id = int(number)
    pos = mecab.part_of_speech(context_id) if context_id else "名詞,普通名詞"
    return context_id, *next((kind for start, kind in _KINDS.items() if pos.startswith(start)), (Role.STOP, 0))


@lru_cache(200_000)
def _single(form: str) -> tuple[str, int, int]:
    """The key, role and grammar of one of MeCab's tokens."""
    number, _, surface = form.partition(" ")
    if not "一" <= surface[-1] <= "鿿" and not has_unspaced(surface):
        key, role, *_ = analyse_foreign(surface)
        grammar = _NUMERAL if role == Role.NUMBER else _STEM if role > Role.OTHER else 0
        return key, Role.LINK if surface == "・" else role, grammar
    context_id, role, grammar = _kind(number)
    is_known = context_id > 0
    if not is_known and role == Role.STOP and not _is_short_kana(surface):
        role, grammar = Role.NOUN, _STEM  # a rare character that MeCab takes for a symbol
    # A name's lemma is its sound, which would merge 伊藤 with 伊東.
    key = mecab.lemma(surface, context_id) if is_known and Role.OTHER <= role <= Role.NOUN else surface.lower()
    if key in _STOP or surface in _STOP:
        return key, Role.STOP, grammar & _COUNTER
    if surface in _NOUNS_THAT_PREFIX:
        return key, Role.GENERIC, _PREFIX
    if role >= Role.NOUN:
        if key in _GENERIC or surface in _GENERIC:
            role = Role.GENERIC
        elif surface[0] < "一":
            is_name = role == Role.NAME or not is_known
            if _is_short_kana(surface) or (is_name and _is_reading(surface)):
                role = Role.GENERIC
            elif is_name and _is_katakana(surface):
                grammar |= _FOREIGN_NAME
    return key, role, grammar


def _affixed(forms: list[str]) -> ReadingFields:
    key, parts, stem_role, last_grammar = "", [], None, 0
    for own_key, role, last_grammar in map(_single, forms):
        key += own_key
        if last_grammar & (_STEM | _NUMERAL):
            stem_role = stem_role or role
            parts.append(own_key)
    if key in _STOP:
        role = Role.STOP
    elif stem_role == Role.NUMBER:
        role = Role.MODIFIER if _is_numbered_name(key) else Role.NUMBER
    elif last_grammar & _ADJECTIVAL:
        role = Role.MODIFIER
    else:
        role = Role.GENERIC if key in _GENERIC else Role.NAME if stem_role == Role.NAME else Role.NOUN
    return key, role, 1.0, tuple(parts), 0, 1.0, 0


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
        folded = text.string
        for variant, usual in _VARIANTS.items():
            folded = folded.replace(variant, usual)
        return text if folded == text.string else Text(folded)

    def cut(self, text: Text, lexicon: Lexicon) -> Cut:
        found_start, found_end, found_context = mecab.cut(text)
        breaks = where(text.codes <= ord("\n"))
        start, end = mended(text, np.concatenate((found_start, breaks, breaks + 1)))
        # A token that had to be mended has no context id.
        end_at, context_at = np.zeros((2, len(text.codes)), np.int32)
        end_at[found_start], context_at[found_start] = found_end, found_context
        context = context_at.take(start) * (end_at.take(start) == end)

        def forms_at(at: Ints) -> list[str]:
            return [
                f"{own} {surface}"
                for own, surface in zip(context[at].tolist(), text.slices(start[at], end[at]), strict=True)
            ]

        form = lexicon.hashed_form_ids(chain(hash_spans(text.codes, start, end), hash_numbers(context)), forms_at)
        return _with_affixes(Cut(start, end, form), lexicon)

    def analyse(self, form: str) -> Sequence[ReadingFields]:
        if _JOINT in form:
            return (_affixed(form.split(_JOINT)),)
        key, role, grammar = _single(form)
        return ((key, role, 1.0, (), grammar, 1.0, 0),)

    def joins(self, left: Traits, right: Traits) -> Flags:
        """A middle dot joins only the parts of a foreign name; elsewhere it separates a list."""
        allowed: Flags = (left.role != Role.LINK) | (right.grammar & _FOREIGN_NAME > 0)
        allowed &= (right.role != Role.LINK) | (left.grammar & _FOREIGN_NAME > 0)
        return allowed

    def raw(self, text: str) -> Iterable[tuple[int, int, str]]:
        for start, end, context_id in zip(*(column.tolist() for column in mecab.cut(Text(text))), strict=True):
            pos = mecab.part_of_speech(context_id)
            is_kept = pos.startswith("名詞") and not pos.startswith("名詞,数詞")
            yield start, end, text[start:end] if is_kept else ""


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
    bounds = run_bounds(np.concatenate(([True], ~glued))[: len(grammar)])
    first, size = bounds[:-1], sizes_of(bounds)
    form = cut.form.take(first)
    short, long = where((size > 1) & (size <= _MOST_JOINED)), where(size > _MOST_JOINED)
    members, forms = cut.form, lexicon.forms

    def forms_at(at: Ints) -> list[str]:
        pieces = list(map(forms.__getitem__, members[spread(first[at], size[at])].tolist()))
        return [_JOINT.join(pieces[low:high]) for low, high in pairwise(bounds_of(size[at]).tolist())]

    # Hashing takes a step per token, so a long run goes by its string.
    hashes = hash_runs(hash_numbers(members), first[short], size[short])
    form[short] = lexicon.hashed_form_ids(hashes, lambda at: forms_at(short[at]))
    form[long] = lexicon.form_ids(forms_at(long))
    return Cut(cut.start.take(first), cut.end.take(bounds[1:] - 1), form)


ADAPTER = Japanese
