"""An index gives the titles, dates and columns that its files give."""

import json
import random

import pytest
from samples import TEXTS

from pipeline import Corpus, PipelineWarning


def test_titles_dates_and_columns_follow_updates(tmp_path, monkeypatch):
    monkeypatch.setattr("pipeline.index.updating._LARGEST_READ", 2000)
    chance, source = random.Random(0), tmp_path / "a.jsonl"
    fields = {"title": ["", "A  title"], "date": ["2026-03-05", ""], "Shop": ["x", " y"], "shop": ["z"], "n": ["", "1"]}

    def record():
        cells = {name: chance.choice(fields[name]) for name in chance.sample(sorted(fields), 3)}
        return json.dumps(cells | {"text": f"word{chance.randrange(50)}"})

    def details(path):
        documents = Corpus(path, lang="en")._index().documents
        docs, names = range(len(documents)), documents.column_names
        columns = [list(document.columns.items()) for document in documents.fetch(docs)]
        return names, list(map(documents.column, names)), documents.dates, documents.titles_of(docs), columns

    records = []
    for _ in range(3):
        records = chance.sample(records, len(records) // 2) + records[:5] + [record() for _ in range(300)]
        source.write_text("\n".join(records))
        Corpus(source, lang="en").index(tmp_path / "a.idx")
        assert details(tmp_path / "a.idx") == details(source)


def test_title_and_date_columns_can_be_named_later(tmp_path):
    (table := tmp_path / "a.csv").write_text("date,due,shop,text\n2026-01-05,2026-03-05,x,cats\n2026-03-05,,y,dogs\n")
    Corpus(table).index(tmp_path / "a.idx")
    for source in (table, tmp_path / "a.idx"):
        corpus = Corpus(source, text_column="text", date_column="Due", title_column="shop")
        with pytest.warns(PipelineWarning, match="1 document is left out"):
            found = (
                *corpus.keywords(where="month=2026-03"),
                *corpus.search("cats dogs", where="month=2026-03")[0]["hits"],
            )
        assert [row["title"] for row in found] == ["x", "x"]


def test_a_raw_index_ranks_terms_as_its_files_do(tmp_path):
    files = Corpus.from_texts(["東京大学の経済政策", "第一行と第二行", "red apples, 123"], raw=True)
    files.index(tmp_path / "a.idx")
    assert list(Corpus(tmp_path / "a.idx").terms()) == list(files.terms())


@pytest.mark.parametrize("options", [{}, {"plain": True}, {"scheme": "bm25"}, {"kind": "name"}], ids=str)
@pytest.mark.parametrize("seed", range(3))
def test_chosen_documents_of_an_index_get_the_keywords_that_they_get_from_files(options, seed, tmp_path):
    """Their ids and languages depend on documents that are not chosen: an id is shared, and 東京大学 is unclear."""
    chance, paths = random.Random(seed), [tmp_path / "a.jsonl", tmp_path / "b.jsonl"]
    for path, lang in zip(paths, ("ja", "zh"), strict=True):
        texts = [f"{text}\nAll rights reserved" for text in TEXTS[lang] * 3]
        rows = [{"id": n, "text": text, "shelf": chance.randrange(4)} for n, text in enumerate(texts)]
        path.write_text("\n".join(map(json.dumps, [*rows, {"id": 99, "text": "東京大学", "shelf": 4}])))
    Corpus(paths).index(tmp_path / "both.idx")
    for where in ("shelf=4", "shelf<2", "shelf=3"):
        from_files, from_index = (
            Corpus(own).keywords(where=where, **options) for own in (paths, tmp_path / "both.idx")
        )
        assert from_index == from_files != []
    new = {"text": TEXTS["zh"][0], **options}
    assert Corpus(tmp_path / "both.idx").keywords(**new) == Corpus(paths).keywords(**new)
    with pytest.warns(PipelineWarning, match="no documents pass"):
        assert Corpus(tmp_path / "both.idx").keywords(where="shelf>9", **options) == []
