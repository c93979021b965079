"""The plain form of an opinion, which is both its key and its spelling. letters.py explains the letters."""

import re
from collections.abc import Sequence
from functools import lru_cache

from pipeline.analysis.contract import Written
from pipeline.analysis.tokens import Tokens
from pipeline.analysis.units import OPINION_END
from pipeline.arrays import Ints, Strings, bounds_of, examples_of, spread, strings
from pipeline.hashes import hash_numbers, hash_runs

from . import mecab
from .grammar import CONTEXT_ID

_USUAL_SPELLINGS = {
    "いい": "良い",
    "よい": "良い",
    "おいしい": "美味しい",
    "うれしい": "嬉しい",
    "すばらしい": "素晴らしい",
    "綺麗": "きれい",
    "キレイ": "きれい",
    "奇麗": "きれい",
    "易い": "やすい",
    "難い": "にくい",
    "欲しい": "ほしい",
}
# A godan verb's last kana before ます, and before ない.
_BEFORE_NAI = str.maketrans("いきぎしちにびみり", "わかがさたなばまら")
_HEDGE = re.compile("qw*v?Qr?H")  # とは言い難い
_ADJECTIVE = re.compile("[AGHj]|B(?![VEsDQ])")  # but not one that is a verb's adverb
_NOUN = re.compile("o?[nabez]+(?![nabezVEsDQrLRIP])")  # with nothing after it but a copula
_ABSENCE = re.compile("(o?[nabez]*)P?(?:L|Rm)")
_may_take_object = re.compile(".+(?:(?<![くはき少])ない|たい|ほしい|(?<![あすき])る|[うくすつぶむ])").fullmatch


def _negated_verb(letters: str, words: list[str], context_ids: tuple[int, ...]) -> str:
    last = len(re.split("m?N", letters)[0]) - 1
    verb = words[last]
    if letters[last] == "R":
        verb = ""
    elif letters[last] == "s":
        verb = "し"
    elif verb in ("おり", "おら"):
        verb = "い"
    elif verb == "き" and "カ行変格" in mecab.part_of_speech(context_ids[last]):
        verb = "こ"
    elif letters[last + 1] == "m" and "五段" in mecab.part_of_speech(context_ids[last]):
        verb = verb[:-1] + verb[-1].translate(_BEFORE_NAI)
    return "".join(words[:last]) + verb + "ない"


@lru_cache(50_000)
def _plain_form(letters: str, surfaces: tuple[str, ...], context_ids: tuple[int, ...]) -> str:
    """狭い for 狭かっ, できない for できません, and 広くない for 広いとは言えない."""
    words = ["でき" if word == "出来" else word for word in surfaces]
    hedge = _HEDGE.search(letters)
    is_denied = (letters.count("N") + letters.count("L") + bool(hedge)) % 2 == 1
    letters = letters[: hedge.start()] if hedge else letters

    def up_to(last: int, inflects: bool) -> str:
        word = mecab.dictionary_form(surfaces[last], context_ids[last]) if inflects else words[last]
        return "".join(words[:last]) + _USUAL_SPELLINGS.get(word, word)

    if "X" in letters:
        return "".join(words[: letters.index("X")]) + ("すぎない" if is_denied else "すぎる")
    if "u" in letters or letters == "oV":  # 狭さ and おすすめ are nouns
        return "".join(words)
    if adjective := _ADJECTIVE.search(letters):
        plain = up_to(adjective.start(), inflects=True)
        return plain.removesuffix("い") + "くない" if is_denied else plain
    if noun := _NOUN.match(letters):
        return up_to(noun.end() - 1, inflects=False) + "ではない" * is_denied
    if absence := _ABSENCE.match(letters):
        negative = "".join(words[: absence.end(1)]) + "ない"
    elif "N" in letters:
        negative = _negated_verb(letters, words, context_ids)
    else:
        return up_to(len(letters) - 1, inflects=True)
    return negative if is_denied else negative.removesuffix("い") + "くはない"


def plain_keys(tokens: Tokens, letters: Ints, first: Ints, size: Ints) -> Strings:
    """The key of each run. Only distinct runs go through Python."""
    example, kind = examples_of(
        hash_runs(hash_numbers(tokens.form.take(spread(first, size))), bounds_of(size)[:-1], size)
    )
    token, bounds = spread(first.take(example), size.take(example)), bounds_of(size.take(example)).tolist()
    columns = (
        letters.take(token).tobytes().decode(),
        tuple(tokens.folded.slices(tokens.start.take(token), tokens.end.take(token))),
        tuple((tokens.lexicon.grammar[tokens.reading.take(token)] >> CONTEXT_ID).tolist()),
    )
    runs = map(slice, bounds, bounds[1:])
    return strings(_plain_form(columns[0][run], columns[1][run], columns[2][run]) + OPINION_END for run in runs).take(
        kind
    )


def _respelled(written: str, keys: tuple[str, ...]) -> str:
    opinion = keys[-1].removesuffix(OPINION_END)
    if len(keys) == 1:
        return opinion
    subject = mecab.before_particle(written)
    if not subject:
        return written
    particle = written[len(subject)]
    if particle != "を":
        # は and も may mark a verb's object, as in 朝食は食べない.
        particle = "は" if particle != "が" and _may_take_object(opinion) else "が"
    return subject + particle + opinion


def in_plain_form(keywords: Sequence[Written]) -> list[str]:
    return [_respelled(text, keys) if keys[-1].endswith(OPINION_END) else text for text, keys, _ in keywords]
