"""Chinese: jieba's words and `cut_for_search` sub-words, through its Rust port."""

from pipeline.analysis.chars import Text
from pipeline.analysis.contract import Cut
from pipeline.analysis.lexicon import Lexicon
from pipeline.analysis.style import KeywordStyle
from pipeline.analysis.tokens import Tokens

from ..en.latin import WithLatinWords
from ..unspaced import mended
from .context import joins
from .grouping import regrouped
from .opinions import USUAL_KEYS
from .segmenter import jieba_tokens, simplified, word_starts
from .words import analyse


class Chinese(WithLatinWords):
    style = KeywordStyle.beside(__file__)
    conjunctions = frozenset("和与及")
    personal_words = USUAL_KEYS | frozenset("我 了 俺 啊 呀 吧 哦 啦 嘛 哈哈 ! 感觉 觉得 下次 买 吃 用着 住".split())

    fold = staticmethod(simplified)
    raw = staticmethod(jieba_tokens)
    joins = staticmethod(joins)

    def cut(self, text: Text, lexicon: Lexicon) -> Cut:
        start, end = mended(text, word_starts(text))
        return Cut(start, end, lexicon.span_ids(text, start, end, analyse))

    def regroup(self, tokens: Tokens) -> Tokens:
        return regrouped(super().regroup(tokens))


ADAPTER = Chinese
