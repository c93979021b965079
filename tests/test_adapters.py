"""The contract that every adapter keeps, and parity with the reference tokenizers."""

import os
import re
import shlex
import unicodedata

import fugashi
import pymorphy3
import pytest
import unidic_lite
from hypothesis import example, given, settings
from hypothesis import strategies as st
from pipeline.tokenizers.ja import mecab
from pipeline.tokenizers.lists import word_list
from pipeline.tokenizers.ru import morphology
from pipeline.tokenizers.zh import segmenter as zh
from samples import MIXED, TEXTS

from pipeline import Corpus
from pipeline.analysis.chars import Text
from pipeline.analysis.cleaning import clean
from pipeline.arrays import strings

AWKWARD = "\0\r\n\t \u3000\u00ad\u0301\u3099ﾊﾞ\ufe0f\ud800Ð-.,'’+#@:/·・aT4ёЁ的恤アー𠮷\U00017001ﬁ㍿"
pieces = st.one_of(
    st.text(st.characters(), max_size=8),
    st.text(AWKWARD, max_size=8),
    st.sampled_from([own[:25] for own in MIXED.values()]),
)
texts = st.lists(pieces, max_size=6).map("".join)
LANGS = ["auto", *TEXTS]


def is_visible(char):
    return clean([char], lambda first, last: False).text.string.strip()


@pytest.mark.parametrize("lang", LANGS)
@given(docs=st.lists(texts, min_size=1, max_size=4), raw=st.booleans())
@example(docs=["\x08ꬠ"], raw=True)
def test_any_text_is_covered_by_its_tokens(lang, docs, raw):
    corpus = Corpus.from_texts(docs, lang=lang, raw=raw)
    for row in corpus.tokens():
        text, covered = corpus.document(row["id"])["text"], set()
        for token in row["tokens"]:
            assert token["text"] == text[token["start"] : token["end"]]
            covered.update(range(token["start"], token["end"]))
        assert not [
            char
            for at, char in enumerate(text)
            if unicodedata.category(char)[0] in "LN" and at not in covered and is_visible(char)
        ]
    assert len(corpus.keywords()) == len(corpus.similar()) == len(docs)
    for hit in corpus.search(docs[0])[0]["hits"]:
        assert hit["snippet"] in corpus.document(hit["id"])["text"]
        assert all(0 <= start < end <= len(hit["snippet"]) for start, end in hit["highlights"])


def answers(docs, lang, **options):
    with Corpus.from_texts(docs, lang=lang, **options) as corpus:
        by = corpus.keywords(by=[n % 2 for n in range(len(docs))])
        return [list(own) for own in (corpus.tokens(), corpus.keywords(), corpus.search(docs), corpus.similar(), by)]


@pytest.mark.parametrize("lang", LANGS)
@given(docs=st.lists(texts, min_size=2, max_size=6), size=st.integers(1, 200))
@settings(max_examples=15)
def test_batch_size_changes_nothing(lang, docs, size):
    whole = answers(docs, lang)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("pipeline.reading.catalog.LARGEST_BATCH", size)
        assert answers(docs, lang) == whole


def test_jobs_change_nothing(tiny_batches):
    docs = [*MIXED.values(), AWKWARD, ""]
    whole = answers(docs, "auto")
    tiny_batches()
    assert answers(docs, "auto", jobs=1) == answers(docs, "auto", jobs=3) == whole


def test_input_order_changes_nothing():
    forward, backward = (Corpus.from_texts(dict(order(MIXED.items()))).keywords() for order in (list, reversed))
    assert forward == backward[::-1]


@pytest.mark.parametrize(
    ("lang", "text", "term"),
    [("zh", "买了电池。", "电池"), ("ja", "電池を買う。", "電池"), ("ru", "Кот спит. ", "кот")],
)
def test_a_long_document_is_counted_whole_across_sections(lang, text, term, monkeypatch):
    monkeypatch.setattr("pipeline.analysis.batches._SECTION_CHARS", 100)
    corpus = Corpus.from_texts([text, text * 200, text], lang=lang)
    assert [(row["count"], row["df"]) for row in corpus.explain(term)] == [(1, 3), (200, 3), (1, 3)]
    matrix = corpus.matrix()
    assert matrix.counts[:, matrix.vocabulary.index(term)].data.tolist() == [1, 200, 1]
    assert corpus.keywords()[1]["keywords"][0]["term"] == term
    assert all(own["text"] == (text * 200)[own["start"] : own["end"]] for own in corpus.tokens()[1]["tokens"])


@pytest.mark.parametrize("lang", TEXTS)
@pytest.mark.parametrize("unit", ["1,", "ア", "的", " ", "недо", "\u0301"])
def test_text_after_a_long_run_is_kept(lang, unit):
    assert Corpus.from_texts([f"{unit * 70_000} zebra"], lang=lang).explain("zebra")[0]["count"] == 1


def chinese_mismatches(han_runs):
    """Runs whose tokens are not `jieba.cut_for_search`'s, less the sub-words on the stop list."""
    runs, stop = [zh.simplified(Text(run + "\n")).string.strip() for run in han_runs], word_list("zh")
    found = Corpus.from_texts(runs, lang="zh").tokens(stream=True)
    return [
        run
        for run, row in zip(runs, found, strict=True)
        if [t["text"] for t in row["tokens"] if t["text"] not in stop]
        != [w for w in zh._jieba().cut_for_search(run) if w not in stop]
    ]


def test_chinese_matches_jieba():
    corpora = [Corpus("corpora/zh").document(f"{n}.txt")["text"] for n in (1, 2, 3)]
    runs = re.findall("[一-鿕]+", "".join([*TEXTS["zh"], *corpora, "我们参观了中国农业大学，颱風過後鐵路恢復營運"]))
    assert len(runs) > 50 and chinese_mismatches(runs) == []


def japanese_mismatches(lines):
    """Lines whose spans, parts of speech or lemmas are not those of fugashi's node API."""
    tagger = fugashi.Tagger(shlex.join(["-r", os.path.join(unidic_lite.DICDIR, "mecabrc"), "-d", unidic_lite.DICDIR]))
    mismatches = []
    for line in lines:
        wanted = [(node.surface, node.feature.pos1, node.feature.pos2, node.is_unk) for node in tagger(line)]
        found = zip(*(column.tolist() for column in mecab.cut(Text(line))), strict=True)
        if [
            (line[start:end], *mecab.part_of_speech(own).split(",")[:2], own < 0) for start, end, own in found
        ] != wanted:
            mismatches.append(line)
    return mismatches


def test_japanese_matches_fugashis_nodes():
    headlines = Corpus("corpora/ja")
    lines = [
        *TEXTS["ja"],
        *(headlines.document(own)["text"] for own in headlines.ids),
        " Kubernetesで 𠮷田が動かす ",
        "11世紀-12世紀",
        "ア" * 20 + "x" * 900,
        '剣を"神々"々"と呼ぶ',
    ]
    assert japanese_mismatches(lines) == []


def test_russian_senses_include_pymorphys_lemmas():
    parser = pymorphy3.MorphAnalyzer()
    words = [word for word in re.findall(r"\b[а-яё]+", " ".join(TEXTS["ru"])) if parser.word_is_known(word)]
    assert len(words) > 25
    for word in words:
        assert parser.parse(word)[0].normal_form in morphology.known_senses(strings([word])).lemma, word
