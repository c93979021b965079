"""The rows of `keywords --learn` and `explain --learn`, for one batch."""

from collections.abc import Sequence

from pipeline.counting.frequencies import Frequencies
from pipeline.keywords.candidates import Candidates
from pipeline.learning.quality import Choice
from pipeline.learning.tagger import Tagger, Tagging
from pipeline.learning.tags import NEW
from pipeline.rows import ExampleMatch, KeywordsRow, TagExplanation

_EXAMPLES_SHOWN = 3


def tag_rows(
    batch: list[Candidates], names: list[str], corpus: Frequencies, tagger: Tagger, choice: Choice
) -> list[KeywordsRow]:
    rows: dict[int, KeywordsRow] = {}
    for candidates in batch:
        rows |= {doc: {"id": names[doc], "lang": candidates.lang, "keywords": []} for doc in candidates.docs.tolist()}
        doc, tag, terms, probability, _ = Tagging(candidates, corpus, tagger).best(choice)
        found = zip(candidates.docs.take(doc).tolist(), terms, probability.tolist(), (tag != NEW).tolist(), strict=True)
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
    for candidates in batch:
        tagging = Tagging(candidates, corpus, tagger)
        tagged = tagging.named(terms) if terms else tagging.best(choice)
        factors = tagger.ranker.factors(tagged.features)
        for number, (doc, tag) in enumerate(zip(tagged.doc.tolist(), tagged.tag.tolist(), strict=True)):
            place = candidates.docs[doc]
            rows[place].append(
                {
                    "id": names[place],
                    "term": tagged.term[number],
                    "known": tag != NEW,
                    "score": float(tagged.probability[number]),
                    "factors": {name: float(values[number]) for name, values in factors.items()},
                    "examples": _likest(tagging, doc, tag, tagger),
                }
            )
    return [row for of_doc in rows for row in of_doc]
