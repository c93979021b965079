"""Each document's best keywords, those that overlap included, with what a ranker may want to know of them."""

from typing import NamedTuple

import numpy as np

from pipeline.arrays import Floats, Hashes, Ints, best_per_row, bounds_of, places_in_runs, sizes_of, sum_by_key
from pipeline.hashes import chain, hash_numbers
from pipeline.keywords.features import NAME
from pipeline.keywords.overlaps import Ranked, remove_overlaps
from pipeline.keywords.score import Scores
from pipeline.learning.matrices import records
from pipeline.learning.pieces import Pieces
from pipeline.learning.tags import KnownTags

SHORTLIST = 60
UNRANKED = 1 << 30


class Shortlist(NamedTuple):
    """By document, then rank."""

    doc: Ints
    pair: Ints  # among the candidates
    tag: Ints  # or NEW
    plain_rank: Ints  # among the keywords without learning, from 0; or UNRANKED
    prominence: Floats  # a rough chance of being chosen, from the text alone
    cues: Hashes  # records of things that other keywords may share, such as the last word
    features: Floats


def _best(scores: Scores, pieces: Pieces) -> tuple[Ints, Floats, Hashes]:
    """Pairs, scores and identities. Of one spelling that was cut in two ways, the better is kept."""
    candidates, features = scores.candidates, scores.candidates.features
    pairs, score = scores.scored()
    tie = candidates.first_token(pairs) * np.int64(256) - features.size.take(pairs)
    best = best_per_row(candidates.doc.take(pairs), score, tie, SHORTLIST)
    pairs, score = pairs.take(best), score.take(best)
    identity = pieces.identities(features.shown.take(pairs), features.size.take(pairs))
    kept = np.sort(sum_by_key(chain(identity, hash_numbers(candidates.doc.take(pairs))))[0])
    return pairs.take(kept), score.take(kept), identity.take(kept)


def shortlist_of(scores: Scores, pieces: Pieces, df_of_pair: Ints, tags: KnownTags) -> Shortlist:
    candidates, features = scores.candidates, scores.candidates.features
    pairs, score, identity = _best(scores, pieces)
    doc, token = candidates.doc.take(pairs), features.shown.take(pairs)
    size = features.size.take(pairs).astype(np.int64)
    rank = places_in_runs(doc)
    top = np.arange(len(pairs)) - rank
    is_keyword = np.zeros(len(pairs), bool)
    is_keyword[remove_overlaps(Ranked(doc, token, size), candidates.word, SHORTLIST)] = True
    keywords_above = bounds_of(is_keyword)[:-1] - bounds_of(is_keyword).take(top)

    def word(at: Ints) -> Hashes:
        return candidates.hashes.take(candidates.word.take(at, mode="clip"))

    first, start = candidates.first_token(pairs), candidates.doc_bounds.take(doc)
    length, is_phrase = sizes_of(candidates.doc_bounds).take(doc), hash_numbers(size > 1)
    first_piece, piece_count = pieces.spans(token, size)
    cues = {
        "keyword": identity,
        "first word": chain(word(token), is_phrase),
        "last word": chain(word(token + size - 1), is_phrase),
        "last piece": chain(pieces.hashes.take(first_piece + piece_count - 1), is_phrase),
        "word before": np.where(first > start, word(first - 1), np.uint64(0)),
        "word after": word(first + size),
    }
    columns = {
        "keyword: listed": np.ones(len(pairs)),
        "keyword: no overlap": is_keyword,
        "keyword: rank without overlaps": np.log1p(keywords_above),
        "keyword: rank": np.log1p(rank),
        "keyword: score": np.log(score / score.take(top)),
        "text: count": np.log(candidates.count.take(pairs)),
        "text: documents": np.log(df_of_pair.take(pairs)),
        "text: length": np.log(length),
        "place: first": np.log1p(first - start),
        "place: title": first < candidates.title_end.take(doc),
        "place: spread": (candidates.last_token(pairs) - first) / length,
        "form: one word": size == 1,
        "form: two words": size == 2,
        "form: words": np.log(size),
        "form: characters": np.log(candidates.end.take(token + size - 1) - candidates.start.take(token)),
        "form: name": features.kind.take(pairs) == NAME,
        **{f"keyword: {name}": np.log(factor) for name, factor in scores.factors(pairs).items()},
    }
    plain_rank = np.where(is_keyword, keywords_above, UNRANKED)
    prominence = (2 / (rank + 4)).astype(np.float32)
    tag = tags.with_identities(identity)
    return Shortlist(doc, pairs, tag, plain_rank, prominence, records(cues, np.uint64), records(columns))
