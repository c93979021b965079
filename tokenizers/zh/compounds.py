"""Long names of organisations, titles of works, and quoted terms.

The letters:
    P  a place or other name     n  a word of a compound     O  one that ends an organisation's name
    G  a word such as 国家 that opens one     m  the end of one that may hold 和     &  和     M  二, as in 二十国集团
    s  a character or function word, which a quoted term may hold     v  a verb, as in 物流与采购联合会
    C  a country in one character, as in 乌国防部     <  >  quotation marks     [  ]  title marks
"""

from functools import lru_cache

import numpy as np

from pipeline.analysis.chars import Forms, one_of
from pipeline.analysis.roles import Role
from pipeline.analysis.units import NO_UNITS, Units, run_pattern
from pipeline.arrays import Ints, picked, where

from ..letters import letter_table, repeated
from .aliases import COUNTRIES, usual_name
from .dictionary import Words
from .grammar import COMPOUND, NAME_RARITY, Flag, Found, Sentences, lettered, units_in

_ORGANISATIONS = """理事会 基金会 办公室 商会 联盟 组织 大学 学院 中学 小学 研究所 科学院 实验室 医院 集团 法院 检察院
    博物馆 博物院 图书馆 出版社 通讯社 电视台 交易所 管理局 总局 总署 机场 国际机场 银行 公司 有限公司""".split()
_AGENCY_ENDINGS = "部委局署厅办"
_LETTER_OF_WORD = letter_table(
    {
        "O": _ORGANISATIONS,
        "m": [*_AGENCY_ENDINGS, *"委员会 联合会 协会 学会 研究院".split()],
        "G": "国家 中央 全国 国际 世界".split(),
        "&": "和与",
        "M": "二",
        "C": COUNTRIES,
    }
)
_PATTERN = run_pattern(
    ("PG", "[PGn]{1,4}? (?: &[nv]m | [Om]O? )"),
    ("G", "O"),
    ("&", "(?<=n&) [nv]m"),
    ("<", "[PGnOsvMm&C]{2,5} >"),
    ("[", r"[PGnOsvMm&C]{2,8} \]"),
    ("MC", "P"),
)
_ends_agency = one_of(_AGENCY_ENDINGS)
_LONGEST_QUOTED, _LONGEST_TITLE = 6, 14  # characters
_is_opening_quote, _is_closing_quote = one_of("“「『"), one_of("”」』")


def letters(words: Words, role: Ints) -> Ints:
    listed = picked(_LETTER_OF_WORD, words.forms.string)
    found = lettered(
        (_ends_agency(words.last) & (words.size > 2) & (role >= Role.NOUN) & (role != Role.NAME), "O"),
        (role == Role.NAME, "P"),
        (~words.is_single & (role >= Role.GENERIC) & (role != Role.PERSON), "n"),
        (~words.is_single & (role == Role.ACTION), "v"),
        (role > 0, "s"),
    )
    return np.where(listed, listed, found)


def foreign_letters(forms: Forms, role: Ints) -> Ints:
    first = forms.first
    marks = ((first == ord("《"), "["), (first == ord("》"), "]"))
    return lettered((_is_opening_quote(first), "<"), (_is_closing_quote(first), ">"), *marks, (role > Role.LINK, "n"))


@lru_cache(50_000)
def _compound(run: str, shape: str) -> Found:
    words = run.split("\t")
    if shape[0] == "C":
        name = usual_name("".join(words))
        return Found(name, Role.NAME if name else 0)
    if shape[0] not in "<[":
        return Found("".join(words), Role.NAME)
    text = "".join(words[1:-1])
    if shape[0] == "[":
        return Found(text, Role.NAME if len(text) <= _LONGEST_TITLE else 0, 1, 1)
    is_term = len(text) <= _LONGEST_QUOTED and min(map(len, words[1:-1])) == 1 and "的" not in text
    return Found(text, Role.NOUN if is_term else 0, 1, 1)


def compounds(sentences: Sentences) -> tuple[Units, Units]:
    """Titles and quoted terms that could not be phrases, such as “接诉即办”; and long names of organisations."""
    runs = sentences.find(_PATTERN, COMPOUND, with_word_before="&")
    units = units_in(runs, list(map(_compound, runs.words, runs.shape)), Flag.PROPER, NAME_RARITY)
    quoted = where((units.first > runs.first) & np.greater(units.role, 0))
    if not len(quoted):
        return NO_UNITS, units
    return repeated(sentences.tokens, units._replace(grammar=0, rarity=1.0).only(quoted)), units
