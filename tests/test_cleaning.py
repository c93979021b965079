"""Cleaning takes out what is no part of the text, and still knows where each word came from."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pipeline import Corpus
from pipeline.analysis.cleaning import clean

LEGEND = f"{'-' * 50}\n【テキスト中に現れる記号について】\n\n《》：ルビ\n（例）下人《げにん》\n{'-' * 50}"
CHANGED = {
    '早餐<br />房间&nbsp;<span class="url-icon">前<b>台</b></span>&hellip;': "早餐\n房间 前台…",
    "<P>R&amp;D&#33;&#x41;&amp;nbsp;x&nbspy": "\nR&D!A x y",
    "&lt;p style=&quot;color:red&quot;&gt;Кот&lt;/p&gt;": "\nКот\n",
    "a<style>p {\ncolor: #fff}</style><!-- <b>no</b> --><o:p></o:p>b": "ab",
    "a<img src=b.gif>c<input checked type='radio'><IMG data-v-1 alt=\\\"\\\">": "a\nc\n",
    "<ruby>漢字<rp>(</rp><rt>かんじ</rt></ruby>": "漢字",
    "\x1b[1;31merror\x1b[0m: disk": "error: disk",
    "[color=#ff0000][B]Кот[/B][/color] a[i]": "Кот a[i]",
    "本 公 司 的 发 票\n合 同": "本公司的发票\n合同",
    "請求 書 を 送付 し ます 。": "請求書を送付します 。",
    "这一行没有被拆开 它只是有一个空格而已并且比下面一行长得多\n会 议 纪 要 表": (
        "这一行没有被拆开 它只是有一个空格而已并且比下面一行长得多\n会议纪要表"
    ),
    "электро-\nэнергию": "электроэнергию",
    "электро- \r\n\r\n  энергию": "электроэнергию",
    "комму\xad\r\nнальные каж¬\nдого ме¬сяца ре\xad монт": "коммунальные каждого месяца ремонт",
    "ДОГО-\nВОР": "ДОГОВОР",
    "веб-\nсайт": "веб-сайт",
    "停車場《ていしゃば》で忘れた［＃「忘れた」に傍点］。": "停車場で忘れた。",
    "停車場《ていしゃば》で待つ": "停車場で待つ",
    "一人の｜下人《げにん》が洋燈《ランプ》を": "一人の下人が洋燈を",
    f"羅生門\n{LEGEND}\n雨の門《もん》。\n底本：「全集」\n入力：某\n青空文庫作成ファイル": "羅生門\n\n雨の門。",
}
UNCHANGED = [
    "List<String>, a <button>, a<b and c>d, x < 3 > y, <ann@example.com>, AT&T; ?a=1&copy=2 &notes;",
    "if a<b and c=d or e>f; for i<n step=2 do a->b; where x<p and s='y' and z>0; /?a=1&quota=5",
    "今回の企画展《ひかり》が始まる。",
    "他读了《红楼梦》和动画《けいおん》。",
    "ゴッホの《ひまわり》と代表作《ゲルニカ》を見た。",
    "北京 上海 广州 深圳 杭州 南京",
    "很好 不错 快 下次再来 味道很好 赞",
    "山田 太郎",
    "가 나 다 라 마 바",
    "теле-\nи радиовещание",
    "Список -\nпервый пункт",
    "Нью-\nЙорк",
]


def cleaned(*texts):
    return clean(texts, lambda first, last: first == "веб")


@pytest.mark.parametrize(("text", "wanted"), [*CHANGED.items(), *zip(UNCHANGED, UNCHANGED, strict=True)])
def test_cleaned_text(text, wanted):
    assert cleaned(text).text.string == f"{wanted}\n"


def test_tokens_point_into_the_original():
    text = "<p>&quot;Арендатор&quot; платит за электро\xad\r\nэнергию и <b>во</b>ду"
    tokens = Corpus.from_texts([text], lang="ru").tokens()[0]["tokens"]
    assert {"Арендатор", "электро\xad\r\nэнергию", "во</b>ду"} <= {text[t["start"] : t["end"]] for t in tokens}


scraps = st.sampled_from([*CHANGED, *UNCHANGED, "<!--", "-->", "<b ", "-", "\n", "\r", " ", "&#13;", "\u0301"])


@given(st.lists(st.lists(scraps | st.just("ξ"), max_size=8).map("".join), min_size=1, max_size=4))
@settings(max_examples=200)
def test_each_text_is_cleaned_alone_and_keeps_its_offsets(texts):
    whole = cleaned(*texts)
    assert whole.text.slices(whole.bounds[:-1], whole.bounds[1:]) == [cleaned(text).text.string for text in texts]
    places = np.flatnonzero(whole.text.codes == ord("ξ"))
    owners = whole.bounds.searchsorted(places, "right") - 1
    starts, ends = whole.original_spans(places, places + 1, owners)
    assert all(texts[owner][start:end].startswith("ξ") for owner, start, end in zip(owners, starts, ends, strict=True))


def test_markup_reaches_neither_the_title_nor_the_language():
    row = Corpus.from_texts(['<div class="review-body" style="color: red">Кот&nbsp;спит</div>']).keywords()[0]
    assert (row["title"], row["lang"]) == ("Кот спит", "ru")


def test_the_dictionary_tells_a_russian_words_own_hyphen():
    corpus = Corpus.from_texts(["из-\nза научно-\nтехнических ра-\nбот"], lang="ru")
    assert [corpus.explain(word)[0]["count"] for word in ("научно-технический", "работа")] == [1, 1]
