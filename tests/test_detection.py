"""--lang auto. The texts are model-written."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from indexes import answers, summary
from pipeline.tokenizers.detection import detect
from samples import MIXED

from pipeline import Corpus

JAPANESE, CHINESE = ["冷蔵庫の在庫がない。", "配送が遅れています。"], ["工厂生产电池。", "这个很好用。"]
UNCLEAR = ["在庫不足", "商品到着", "目的地", "高橋", "中国大学"]


def langs(corpus):
    return [corpus.document(name)["lang"] for name in corpus.ids]


def write(folder, files):
    for name, texts in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("\n".join(["text", *texts] if name.endswith("csv") else texts), "utf-8")
    return folder


@pytest.mark.parametrize(("clear", "lang"), [(JAPANESE, "ja"), (CHINESE, "zh"), (["這個東西很好用。"], "zh")])
def test_clear_rows_settle_unclear_ones_in_any_batches(tiny_batches, tmp_path, clear, lang):
    tiny_batches(30)
    corpus = Corpus(write(tmp_path, {"a.csv": [*UNCLEAR, "5.0", *clear]}), jobs=1)
    assert {row["lang"] for row in corpus.keywords()} == set(langs(corpus)) == {lang}


def test_a_clear_row_keeps_its_language():
    texts = [*JAPANESE * 10, CHINESE[0], "Завод выпускает батареи.", "Fast delivery"]
    assert langs(Corpus.from_texts(texts))[-3:] == ["zh", "ru", "en"]


def test_a_long_product_name_does_not_make_a_review_english():
    russian, japanese = "Купил iPhone Pro Max Titanium Blue", "Apple MacBook Pro Space Black Thunderbolt 購入"
    assert langs(Corpus.from_texts([russian, "Завод выпускает батареи."])) == ["ru", "ru"]
    assert langs(Corpus.from_texts([japanese, JAPANESE[0]])) == ["ja", "ja"]
    assert langs(Corpus.from_texts([russian, japanese, "Fast delivery"])) == ["en"] * 3


def test_the_nearest_clear_documents_decide_in_a_mixed_folder(tmp_path):
    files = {"a.csv": [*JAPANESE, "高橋"], "b.csv": [*CHINESE, "高橋"], "ja/a.txt": JAPANESE, "ja/b.txt": ["高橋"]}
    files |= {"x.txt": ["中国人民"], "y.txt": ["東京駅"]}
    assert langs(Corpus(write(tmp_path, files))) == [*["ja"] * 3, *["zh"] * 3, "ja", "ja", "zh", "ja"]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("face", ["(^ω^)", "(´・ω・`)", "(ﾟДﾟ)", "ヽ(´▽｀)ノ", r"¯\_(ツ)_/¯", "(๑•̀ㅂ•́)و✧", "❤️❤️"])
def test_an_emoticon_is_in_no_language(face):
    assert langs(Corpus.from_texts([face, f"好吃{face}", CHINESE[0]])) == ["zh"] * 3
    assert langs(Corpus.from_texts([face, f"ok {face}"])) == ["en"] * 2


@given(st.lists(st.sampled_from([*MIXED.values(), *UNCLEAR, "東京都知事", "", "ω"]) | st.text(max_size=5), max_size=8))
def test_a_verdict_does_not_depend_on_the_batch(texts):
    assert detect(texts)[0].tolist() == [detect([text])[0].item() for text in texts]


@given(st.lists(st.lists(st.sampled_from([*JAPANESE, *CHINESE, *UNCLEAR]), min_size=1, max_size=5), max_size=3))
@settings(max_examples=10)
def test_updates_settle_languages_as_a_fresh_build_does(tmp_path_factory, versions):
    root = tmp_path_factory.mktemp("languages")
    for texts in [UNCLEAR, *versions]:
        Corpus(write(root / "docs", {"a.csv": texts, "b.txt": UNCLEAR[:1]})).index(root / "a.idx")
    assert answers(root / "a.idx") == answers(root / "docs")


def test_new_rows_settle_stored_ones(tmp_path):
    for texts, lang in ((UNCLEAR + CHINESE, "zh"), (UNCLEAR + JAPANESE, "ja")):
        done = Corpus(write(tmp_path / "docs", {"a.csv": texts})).index(tmp_path / "a.idx")
        assert set(langs(Corpus(tmp_path / "a.idx"))) == {lang}
    assert done == summary(changed=2, unchanged=5)


@pytest.mark.parametrize("chinese", ["菜不好吃", "味道一般，分量太少。", "送餐太慢，再也不来了"])
def test_a_chinese_row_beside_a_japanese_one_stays_chinese(chinese):
    rows = Corpus.from_texts([chinese, "部屋もとても狭かったです。", "東京都知事選挙"]).keywords()
    assert [row["lang"] for row in rows] == ["zh", "ja", "ja"]
