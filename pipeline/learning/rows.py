"""The rows of `keywords --learn` and `explain --learn`, for one batch."""

from collections.abc import Iterator, Sequence

from pipeline.counting.frequencies import Frequencies
from pipeline.keywords.candidates import Candidates
from pipeline.learning.quality import Choice
from pipeline.learning.tagger import Tagged, Tagger, Tagging, taggings
from pipeline.learning.tags import NEW
from pipeline.rows import ExampleMatch, KeywordsRow, TagExplanation

_EXAMPLES_SHOWN = 3


def tag_rows(
    batch: list[Candidates], names: list[str], corpus: Frequencies, tagger: Tagger, choice: Choice
) -> list[KeywordsRow]:
    rows: dict[int, KeywordsRow] = {}
    for tagging in taggings(batch, corpus, tagger):
        rows |= {doc: {"id": names[doc], "lang": tagging.lang, "keywords": []} for doc in tagging.docs.tolist()}
        doc, tag, terms, probability, _ = tagging.best(choice)
        found = zip(tagging.docs.take(doc).tolist(), terms, probability.tolist(), (tag != NEW).tolist(), strict=True)
        for place, term, score, is_known in found:
            rows[place]["keywords"].append({"term": term, "score": score, "known": is_known})
    return [rows[doc] for doc in range(len(names))]


def _likest(tagging: Tagging, doc: int, tag: int, tagger: Tagger) -> list[ExampleMatch]:
    """The examples most like the document, and then the likest that has the tag, if none of those has."""
    neighbours, given = tagging.neighbours, tagger.examples.tags.given
    span = slice(*neighbours.row.searchsorted([doc, doc + 1]))
    shown: list[ExampleMatch] = []
    for example, score in zip(neighbours.doc[span].tolist(), neighbours.score[span].tolist(), strict=True):
        has_tag = tag in given.indices[given.indptr[example] : given.indptr[example + 1]]
        if len(shown) < _EXAMPLES_SHOWN or (has_tag and not any(match["has_tag"] for match in shown)):
            shown.append(
                {"id": tagger.names[example], "title": tagger.titles[example], "score": score, "has_tag": has_tag}
            )
    return shown


def _explained(
    tagging: Tagging, tagged: Tagged, names: list[str], tagger: Tagger
) -> Iterator[tuple[int, TagExplanation]]:
    factors = tagger.ranker.factors(tagged.features)
    for number, (doc, tag) in enumerate(zip(tagged.doc.tolist(), tagged.tag.tolist(), strict=True)):
        row: TagExplanation = {
            "id": names[tagging.docs[doc]],
            "term": tagged.term[number],
            "known": tag != NEW,
            "score": float(tagged.probability[number]),
            "factors": {name: float(values[number]) for name, values in factors.items()},
            "examples": _likest(tagging, doc, tag, tagger),
        }
        yield doc, row


def _term_explained(
    tagging: Tagging, term: str, names: list[str], tagger: Tagger
) -> Iterator[tuple[int, TagExplanation]]:
    """A term that was not even proposed for a document has the score 0 there, and no factors."""
    proposed, tag = dict(_explained(tagging, tagging.named(term), names, tagger)), tagging.tag_named(term)
    for doc, place in enumerate(tagging.docs.tolist()):
        unproposed: TagExplanation = {
            "id": names[place],
            "term": term if tag == NEW else tagger.examples.tags.spellings[tag],
            "known": tag != NEW,
            "score": 0.0,
            "factors": {},
            "examples": _likest(tagging, doc, tag, tagger),
        }
        yield doc, proposed.get(doc, unproposed)


def tag_explanations(
    batch: list[Candidates],
    names: list[str],
    corpus: Frequencies,
    tagger: Tagger,
    choice: Choice,
    terms: Sequence[str],
) -> list[TagExplanation]:
    """Of the given terms, or else of each document's best tags."""
    rows: list[list[TagExplanation]] = [[] for _ in names]
    for tagging in taggings(batch, corpus, tagger):
        of_terms = (row for term in terms for row in _term_explained(tagging, term, names, tagger))
        for doc, row in of_terms if terms else _explained(tagging, tagging.best(choice), names, tagger):
            rows[tagging.docs[doc]].append(row)
    return [row for of_doc in rows for row in of_doc]
