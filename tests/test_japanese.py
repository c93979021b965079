"""Japanese keywords keep their meaning. The sentences are model-written."""

import pytest
from grouping import grouped
from hypothesis import given
from hypothesis import strategies as st

from pipeline import Corpus


def keywords(text, **options):
    return [keyword["term"] for keyword in Corpus.from_texts([text], lang="ja").keywords(**options)[0]["keywords"]]


def count(text, term):
    return Corpus.from_texts([text], lang="ja").explain(term)[0]["count"]


OPINIONS = {
    "部屋もとても狭かったです。": "部屋が狭い",
    "ごはんも全然おいしくなかった。": "ごはんが美味しくない",
    "お風呂は綺麗ではありません。": "お風呂がきれいではない",
    "静かじゃなかった。": "静かではない",
    "清潔とは言えません。": "清潔ではない",
    "美味しいとは言い難い。": "美味しくない",
    "広いわけではない。": "広くない",
    "美味しくないわけではない。": "美味しい",
    "値段が高すぎます。": "値段が高すぎる",
    "味は甘すぎない。": "味は甘すぎない",
    "画面が見づらかった。": "画面が見づらい",
    "使いやすくありません。": "使いやすくない",
    "サイズが合いません。": "サイズが合わない",
    "エアコンが効かず、": "エアコンが効かない",
    "料理が出てきません。": "料理が出てこない",
    "朝食は食べませんでした。": "朝食は食べない",
    "満足していません。": "満足していない",
    "お勧め出来ません。": "お勧めできない",
    "ゆっくり休めませんでした。": "ゆっくり休めない",
    "清潔感がありません。": "清潔感がない",
    "清潔感のない部屋。": "清潔感のない部屋",
    "禁煙ではなかった。": "禁煙ではない",
    "スタッフが不親切でした。": "スタッフが不親切",
    "音は気になりません。": "音は気にならない",
    "あれば良かった。": "あれば良い",
    "心配です。": "心配",
    "部屋は清潔でした。": "部屋が清潔",
    "快適なホテル。": "快適なホテル",
}
NAMES = {
    "岸田文雄首相が来た。": "岸田文雄",
    "安倍元首相が来た。": "安倍",
    "作曲家ジャン=クロード・オリビエが来た。": "ジャン=クロード・オリビエ",
    "J・K・ローリングの本。": "J・K・ローリング",
    "ジョン・F・ケネディ大統領の本。": "ジョン・F・ケネディ",
    "足利義満公の寺。": "足利義満",
    "後醍醐天皇の寺。": "後醍醐天皇",
    "ルイ14世の城。": "ルイ14世",
    "千葉 孝胤（ちば のりたね）の城。": "千葉 孝胤",
    "マンチェスター・ユナイテッドの試合。": "マンチェスター・ユナイテッド",
    "宮沢賢治記念館へ行く。": "宮沢賢治記念館",
    "京都商工会議所へ行く。": "京都商工会議所",
}


@pytest.mark.parametrize(("text", "opinion"), OPINIONS.items())
def test_an_opinion_leads_in_its_plain_form(text, opinion):
    assert keywords(text)[0] == opinion
    assert count(text, opinion) == 1


@pytest.mark.parametrize(
    "text",
    [
        "行かなければならない。",
        "行かざるを得ない。",
        "来るかもしれません。",
        "問題ではないでしょうか。",
        "すみません。",
    ],
)
def test_false_negations(text):
    assert keywords(text, kind=["opinion"]) == []


@pytest.mark.parametrize(
    ("text", "word"), [("満足していない。", "満足"), ("美味しくない。", "美味しい"), ("不親切な店。", "親切")]
)
def test_a_negated_word_does_not_count_but_is_found(text, word):
    corpus = Corpus.from_texts([text, "雨が降る。"], lang="ja")
    assert corpus.terms(term=[word])[0]["count"] == 0
    assert len(corpus.search(word)[0]["hits"]) == 1


def test_opinions_fade_in_a_report():
    report = "政府は新しい経済対策を発表した。対策は半導体産業への補助金と、地方自治体への交付金を柱とする。"
    report += "財務省は国債の増発を検討する。"
    assert not any("新しい" in term for term in keywords(report, top=8))


@pytest.mark.parametrize(("text", "name"), NAMES.items())
def test_a_name_is_whole(text, name):
    assert keywords(text)[0] == name
    assert count(text, name) == 1


@pytest.mark.parametrize(("name", "surname"), [("岸田文雄", "岸田"), ("ジョー・バイデン", "バイデン")])
def test_a_surname_counts_for_the_full_name(name, surname):
    text = f"{name}が来た。{surname}首相は話し、{surname}氏は笑った。"
    assert count(text, name) == 3
    assert surname not in keywords(text)


def test_lists_readings_and_dates_are_no_names():
    assert sorted(keywords("天正10年、ドイツ・フランスの土倉（どそう）。")) == ["ドイツ", "フランス", "土倉"]


@pytest.mark.parametrize(
    ("written", "usual"),
    [
        ("髙橋", "高橋"),
        ("山﨑", "山崎"),
        ("渡邊", "渡辺"),
        ("濵田", "浜田"),
        ("中澤", "中沢"),
        ("サ―バ―", "サーバー"),
        ("アメリ力", "アメリカ"),
    ],
)
def test_a_variant_is_found_by_its_usual_form_and_shown_as_written(written, usual):
    corpus = Corpus.from_texts([f"{written}が来た。", "雨が降る。"], lang="ja")
    assert len(corpus.search(usual)[0]["hits"]) == 1
    assert corpus.keywords()[0]["keywords"][0]["term"] == written.replace("―", "ー")


@pytest.mark.parametrize(
    ("text", "word"),
    [("ユーザ一覧を見る。", "一覧"), ("東京へドライブ。", "ドライブ"), ("ブランド力アップ。", "ブランド力")],
)
def test_a_character_that_only_looks_like_kana_stays(text, word):
    assert count(text, word) == 1


def test_a_middle_dot_is_optional():
    assert count("リスク・マネジメントを学ぶ。リスクマネジメントを教える。", "リスクマネジメント") == 2


PIECES = (
    "部屋 が は の を 狭 狭く 狭い ない ませ ん あり でき 使い にくい 静か で な すぎ 気 に なる ば お と 言え わけ "
    "山田 太郎 天皇 公 ジョン ・ F ー へ 所 年 3 ( ) 。"
).split()


@given(st.lists(st.lists(st.sampled_from([*PIECES, " ", "\n"]), max_size=10).map("".join), min_size=1, max_size=4))
def test_a_document_is_grouped_alike_in_any_company(docs):
    assert grouped("ja", docs) == [grouped("ja", [text])[0] for text in docs]
