"""Names that are written in two ways, and counted in one."""

from functools import lru_cache

from pipeline.analysis.chars import one_of
from pipeline.arrays import Flags

from .dictionary import Words, entry

COUNTRIES = {name[0]: name for name in "俄罗斯 乌克兰 美国 英国 法国 德国 日本 韩国".split()}
_opens_country, _ends_city = one_of(COUNTRIES), one_of("省市")


@lru_cache(50_000)
def usual_name(word: str) -> str:
    """北京 for 北京市, and 俄罗斯国防部 for 俄国防部. Nothing if the word has no other name."""
    if word[-1] in "省市":
        is_long = len(word) in (3, 4) and word != "吉林市"  # 吉林 is the province
        return word[:-1] if is_long and entry(word[:-1])[0] == "ns" else ""
    in_full = COUNTRIES.get(word[0], "") + word[1:]
    return in_full if word[0] in COUNTRIES and entry(in_full)[0] == "nt" else ""


def is_alias(words: Words) -> Flags:
    may_be = (words.tagged("ns") & _ends_city(words.last)) | (words.tagged("nt") & _opens_country(words.first))
    return words.those(may_be, lambda word: bool(usual_name(word)))
