"""Words that are counted but make no keywords where they stand."""

import numpy as np

from pipeline.analysis.tokens import Tokens
from pipeline.arrays import Ints, among, bounds_of, sizes_of, spread, where

from ..letters import is_any
from ..lists import word_list
from .morphology import has
from .runs import is_listed_pair, pair_hashes
from .words import LATIN, SHOUTED

_ALSO_WORDS = frozenset("рис тело пол род пер с".split())  # as their keys
_EXPRESSIONS = pair_hashes(word_list("ru-expressions"))
_FOREIGN_PASSAGE, _RUSSIAN_DOCUMENT = 6, 40  # words


def abbreviations(tokens: Tokens, letters: Ints) -> Ints:
    """рис. is a figure before a number, but rice at the end of a sentence."""
    token = where(letters[1:-1] == ord("."))
    token = token.compress(tokens.end.take(token) - tokens.start.take(token) <= 5)
    goes_on = is_any(letters.take(token + 2), "9,") | (tokens.first_char.take(token + 2) >= ord("а"))
    doubtful = token.compress(goes_on)
    doubtful = doubtful.compress(among(_ALSO_WORDS, tokens.lexicon.key[tokens.word.take(doubtful)]))
    return np.concatenate((token.compress(letters.take(token) == ord(":")), doubtful))


def foreign_passages(tokens: Tokens, letters: Ints) -> Ints:
    """The lines of a translated abstract, a quoted post or a script, in a document that has Russian text besides."""
    latin = where(letters == ord("f"))
    if len(latin) < _FOREIGN_PASSAGE:
        return latin[:0]
    lines = np.append(0, where(tokens.first_char == ord("\n")) + 1)
    count = sizes_of(latin.searchsorted(lines))
    full = where(count >= _FOREIGN_PASSAGE)
    size = sizes_of(lines).take(full)
    is_russian = is_any(letters.take(spread(lines.take(full), size)), "nvaq")
    russian = sizes_of(bounds_of(is_russian).take(bounds_of(size)))
    full = full.compress(count.take(full) > 2 * russian)
    token = spread(lines.take(full), sizes_of(lines).take(full))
    if not len(token):
        return token
    is_russian = is_any(letters, "nvaq")
    russian_words = np.bincount(tokens.doc.compress(is_russian), minlength=int(tokens.doc[-1]) + 1)
    return token.compress((russian_words >= _RUSSIAN_DOCUMENT).take(tokens.doc.take(token)))


def set_expressions(tokens: Tokens, letters: Ints) -> Ints:
    """The nouns of в целом, к сожалению and the like."""
    noun = where(is_any(letters, "nm"))
    noun = noun.compress(~is_any(letters.take(noun - 1), "aqv.,"))
    return noun.compress(is_listed_pair(tokens, noun, _EXPRESSIONS))


def sources(tokens: Tokens, letters: Ints) -> Ints:
    """The outlet that a report credits, as in сообщает ТАСС and рассказал RT."""
    name = where(letters[:-1] == ord("k")) + 1
    if not len(name):
        return name
    name = name.compress(has(tokens.lexicon.grammar[tokens.reading.take(name)], SHOUTED | LATIN))
    has_more = is_any(letters.take(name + 1), "nf") & (tokens.first_char.take(name + 1) < ord("а"))
    return np.concatenate((name, name.compress(has_more) + 1))


def addresses(tokens: Tokens, letters: Ints) -> Ints:
    """Both parts of a link with no scheme, such as pic.twitter.com/Ev4hMB, and the Roman numeral of a century."""
    latin = where(letters[:-2] == ord("f"))
    if not len(latin):
        return latin
    host = latin.compress(tokens.first_char.take(latin + 1) == ord("/"))
    host = host.compress(np.array(["." in text for text in _written(tokens, host)], bool))
    roman = latin.compress((tokens.first_char.take(latin) == ord("X")) | (tokens.last_char.take(latin) == ord("I")))
    roman = roman.compress(np.array([not text.strip("IVX-") for text in _written(tokens, roman)], bool))
    return np.concatenate((host, host + 2, roman))


def _written(tokens: Tokens, token: Ints) -> list[str]:
    return tokens.folded.slices(tokens.start.take(token), tokens.end.take(token))
