"""The factors of a keyword's score, a function for each. docs/keywords.md explains them to users."""

import numpy as np

from pipeline.analysis.style import KeywordStyle
from pipeline.arrays import Flags, Floats, Ints, sizes_of, where
from pipeline.counting.frequencies import Frequencies
from pipeline.keywords.candidates import Candidates
from pipeline.keywords.features import LOOSE, OPINION
from pipeline.keywords.furniture import FEWEST_DOCUMENTS, furniture_tokens

_SHORT_DOCUMENT = 200  # tokens, past which phrases start to gain
_SET_PHRASE_SHARE = 0.6  # of the documents that hold either of its outer words
_SET_PHRASE_WEIGHT = 3.0  # enough to outrank its own words


def size(candidates: Candidates, pairs: Ints, style: KeywordStyle) -> Floats:
    words, shown = candidates.features.size.take(pairs), candidates.features.shown.take(pairs)
    growth = (1 + sizes_of(candidates.doc_bounds) / _SHORT_DOCUMENT) ** style.phrase_growth
    factor: Floats = style.by_words.take(words) * np.where(words > 1, growth.take(candidates.doc.take(pairs)), 1)
    if len(style.by_chars) > 1:
        chars = candidates.end.take(shown + words - 1) - candidates.start.take(shown)
        factor *= np.array((0, *style.by_chars)).take(chars, mode="clip")
    return factor


def early(candidates: Candidates, pairs: Ints, style: KeywordStyle) -> Floats:
    first, doc = candidates.first_token(pairs), candidates.doc.take(pairs)
    position = first - candidates.doc_bounds.take(doc)
    factor: Floats = 1 + style.early_boost * style.early_tokens / (style.early_tokens + position)
    factor[first < candidates.title_end.take(doc)] *= 1 + style.title_boost
    return factor


def recurrence(candidates: Candidates, pairs: Ints, style: KeywordStyle, df: Ints, frequencies: Frequencies) -> Floats:
    features, count = candidates.features, candidates.count.take(pairs)
    factor, repeats = np.ones(len(pairs)), where(count > 1)
    repeated = pairs.take(repeats)
    reach = candidates.last_token(repeated) - candidates.first_token(repeated)
    factor[repeats] += style.spread_boost * reach / sizes_of(candidates.doc_bounds).take(candidates.doc.take(repeated))
    factor[(features.size.take(pairs) > 1) & (count == 1) & (df == 1)] = style.one_off

    loose = where(features.kind.take(pairs) == LOOSE)
    factor[loose] *= _SET_PHRASE_WEIGHT * _are_set_phrases(candidates, pairs.take(loose), df.take(loose), frequencies)
    return factor


def _are_set_phrases(candidates: Candidates, pairs: Ints, df: Ints, frequencies: Frequencies) -> Flags:
    flags: Flags = df >= FEWEST_DOCUMENTS
    if len(common := pairs.compress(flags)):
        first = candidates.features.shown.take(common)
        edges = (first, first + candidates.features.size.take(common) - 1)
        word_df = np.maximum(*(frequencies.of(candidates.hashes.take(candidates.word.take(edge))) for edge in edges))
        flags[flags] = df.compress(flags) >= _SET_PHRASE_SHARE * word_df
    return flags


def stance(candidates: Candidates, pairs: Ints, style: KeywordStyle) -> Floats:
    """Opinions lead in a short, personal text, and fade in a long or impersonal one."""
    tokens = np.maximum(sizes_of(candidates.doc_bounds), 1)
    odds = (candidates.personal_tokens / tokens / style.personal_share) ** 4
    of_doc = odds / (1 + odds) / (1 + (tokens / style.review_tokens) ** 2) + 0.001  # so that --kind can list them
    return np.where(candidates.features.kind.take(pairs) == OPINION, of_doc.take(candidates.doc.take(pairs)), 1)


def body(candidates: Candidates, pairs: Ints, frequencies: Frequencies) -> Floats:
    """The share of the occurrences that are outside furniture."""
    if frequencies.documents < FEWEST_DOCUMENTS:
        return np.ones(len(pairs))
    is_furniture = furniture_tokens(candidates.lines, candidates.line_bounds, candidates.doc_bounds, frequencies)
    in_furniture = where(is_furniture.take(candidates.occurrences))
    if not len(in_furniture):
        return np.ones(len(pairs))
    lost = np.bincount(
        candidates.occurrence_bounds.searchsorted(in_furniture, "right") - 1, minlength=len(candidates.doc)
    )
    share: Floats = 1 - lost.take(pairs) / candidates.count.take(pairs)
    return share
