"""--split. The texts are model-written, with a bar at each cut."""

import textwrap

import pytest
from conftest import rows, write_jsonl
from hypothesis import given
from hypothesis import strategies as st
from indexes import answers, summary
from samples import TEXTS, many

from pipeline import Corpus, UsageError
from pipeline.reading.splitting import sentences


def pieces(text, split):
    corpus = Corpus.from_texts([text], split=split, lang="en")
    return [corpus.document(name)["text"] for name in corpus.ids]


@pytest.mark.parametrize(
    "text",
    [
        "电池不错。|物流太慢了！|还会再买吗？|不会",
        "他说：“明天见。”|我看了《你好！春天》这部电影。|太好看了!|评分9.5分。",
        "「もう帰る。疲れた。」と彼は言った。|「本当？」|誰も答えない。",
        "本研究では３．５倍の高速化を示す．|次に評価する．",
        "Dr. Smith paid $3.50 in the U.S. last May. |J. R. Hale said no. |Was it enough? |See example.com.",
        '"Stop!" she said. |"Why?" |Nobody knew... or cared. |(It was late. Very late.) |We left.',
        "1. Open the lid, e.g. with a coin. |Close it.",
        "А. С. Иванов жил в г. Твери на ул. Новой до 2020 г. |Дом стоил 5 млн руб. и был продан.",
        "— Привет! — сказал он. |— Как дела? |Купили хлеб, сыр и т.д. |Потом ушли.",
        "доставка долгая. |курьер опоздал! |больше не закажу",
        "Это я. |Хороший товар.|Быстрая доставка!|Спасибо",
        "すごい…。|1.5倍です",
        "A heading\n|The first line.",
    ],
)
def test_sentences(text):
    assert pieces(text.replace("|", ""), "sentence") == [piece.strip() for piece in text.split("|")]


@pytest.mark.parametrize("between", ["\n", "\r\n", "\n\n", "\n \n* * *\n\n", "\n\u3000\u3000"])
def test_a_line_is_a_paragraph(between):
    assert pieces(between.join(TEXTS["zh"]), "paragraph") == TEXTS["zh"]


@pytest.mark.parametrize("width", [40, 51, 72])
@pytest.mark.parametrize("lang", ["en", "ru"])
def test_hard_wrapping_makes_no_cuts(lang, width):
    whole = [" ".join(TEXTS[lang][:2]), " ".join(TEXTS[lang][2:])]
    wrapped = "\r\n\r\n".join("\r\n".join(textwrap.wrap(paragraph, width)) for paragraph in whole)
    for split in ("paragraph", "sentence"):
        assert [" ".join(piece.split()) for piece in pieces(wrapped, split)] == pieces("\n".join(whole), split)


@given(st.text('aB1 .!…。．「」()"\n猫と', max_size=30))
def test_nothing_is_lost_or_reordered(text):
    assert "".join("".join(sentences(text)).split()) == "".join(text.split())


def test_pieces_keep_their_parents_columns(tmp_path):
    (table := tmp_path / "a.csv").write_text("date,shop,text\n2026-03-05,x,Red apples. Sour limes.\n2026-04-01,y,\n")
    found = rows("keywords", table, "--split", "sentence", "--where", "month=2026-03")
    assert [(row["id"], row["title"]) for row in found] == [("a.csv:2#1", "Red apples."), ("a.csv:2#2", "Sour limes.")]
    corpus = Corpus(table, split="sentence")
    assert [corpus.document(name)["columns"]["shop"] for name in corpus.ids] == ["x", "x", "y"]
    with pytest.raises(UsageError, match="choose from paragraph, sentence"):
        Corpus(table, split="word")


def test_an_index_remembers_the_split_and_gives_what_the_files_give(tmp_path, monkeypatch):
    monkeypatch.setattr("pipeline.index.updating._LARGEST_READ", 300)
    source, whole, split = write_jsonl(tmp_path / "a.jsonl", many(6)), tmp_path / "whole.idx", tmp_path / "split.idx"
    Corpus(source, split="sentence").index(split)
    write_jsonl(source, [*many(6), "第一句。第二句。"])
    before = len(Corpus(split))
    assert Corpus(source).index(split) == summary(added=2, unchanged=before)
    Corpus(source).index(whole)
    wanted = answers(source, split="sentence")
    assert answers(split) == answers(split, split="sentence") == answers(whole, split="sentence") == wanted
    with Corpus(whole, split="sentence") as corpus:
        Corpus.from_texts(["One more. And another."]).index(whole)
        assert len(corpus.latest()) == len(corpus) + 2
