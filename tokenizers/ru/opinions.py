"""Russian opinions: не работает, крышка протекает, номер грязный, вежливый персонал."""

import re

import numpy as np

from pipeline.analysis.roles import Role
from pipeline.analysis.tokens import Tokens
from pipeline.analysis.units import Units, find_runs
from pipeline.arrays import Flags, Ints, bounds_of, first_that_applies, owners, sizes_of, spread, strings, where

from . import morphology as m
from .letters import among_letters
from .morphology import has
from .words import HAS_OBJECT, HAS_SUBJECT

# letters.py explains the letters. A negation takes in any praise that it reaches: не показался вкусным.
_NEGATED = re.compile(
    rb"""-(?: [xbt]{0,3} (?: [vlz] -? (?:p?[il])? | i ) (?: [xt]{0,2} (?:d|e{1,2}n?) | p?n[xt]{0,2}[ed](?!n) )?
            | [xbt]{0,3} [edqsaw]
            | b (?: [eqa]{0,2}n )? )""",
    re.VERBOSE,
)
_ABSENT = re.compile(rb"0x?e{1,2}n?")  # ничего хорошего, нет свежего хлеба
_MOST_FILLERS = 3


def _is_subject(grammar: Ints, letters: Ints, token: Ints, cells: Ints) -> Flags:
    """Whether each token is a noun in one of the cells, with no preposition to govern it."""
    before = letters.take(token - 1, mode="wrap")
    is_described = among_letters(before, "eqa")
    is_governed = np.where(is_described, letters.take(token - 2, mode="wrap"), before) == ord("r")
    is_subject: Flags = (letters.take(token) == ord("n")) & (grammar.take(token) & cells != 0) & ~is_governed
    return is_subject


def _with_fillers(letters: Ints, first: Ints) -> Ints:
    """Where each predicate starts with the words that lead up to it, as in был очень грязный."""
    for _ in range(_MOST_FILLERS):
        first = first - among_letters(letters.take(first - 1), "xbt_p")
    return first


def _modifies(grammar: Ints, letters: Ints, token: Ints) -> Flags:
    """Whether each token is an adjective that goes with the word after it."""
    following = token + 1
    return among_letters(letters.take(following), "neqaw") & has(grammar.take(token) & grammar.take(following), m.CELLS)


def _predicates(grammar: Ints, letters: Ints, is_free: Flags) -> tuple[Ints, Ints]:
    """The runs that may be opinions with no negation. An adverb takes its verb: долго ждали."""
    ends_clause = np.append(among_letters(letters[1:], ".,!&"), False)
    is_stated = among_letters(letters, "qsav") & ends_clause
    token = where((among_letters(letters, "edlw") | is_stated) & is_free)
    token = token.compress(~_modifies(grammar, letters, token))
    is_adverb = (letters.take(token) == ord("d")) & ~has(grammar.take(token), m.SHORT & 0)
    leads = is_adverb & among_letters(letters.take(token + 1), "vli") & is_free.take(token + 1)
    follows = is_adverb & ~leads & among_letters(letters.take(token - 1), "vli") & is_free.take(token - 1)
    first, end = token - follows, token + 1 + leads
    # Of two that share a word, the adverb's run stays.
    is_pair = leads | follows
    is_shared = end[:-1] > first[1:]
    is_lost = np.append(is_shared & ~is_pair[:-1], False) | np.append(False, is_shared & is_pair[:-1])[: len(first)]
    kept = where(~is_lost[: len(first)])
    return first.take(kept), (end - first).take(kept)


def _keys(tokens: Tokens, letters: Ints, first: Ints, size: Ints) -> list[str]:
    """Without the fillers. A lone verb or short adjective is keyed as written, since nobody would write its lemma."""
    inside = spread(first, size)
    letter = letters.take(inside)
    is_kept = ~among_letters(letter, "xb_p") | ((letter == ord("b")) & (letters.take(inside - 1) == ord("-")))
    inside, size = inside.compress(is_kept), np.bincount(owners(size).compress(is_kept), minlength=len(size))
    keys, bounds = tokens.lexicon.key[tokens.word.take(inside)], bounds_of(size)
    lone = bounds[:-1].compress(size == 1)
    lone = lone.compress(among_letters(letters.take(inside.take(lone)), "ldsv"))
    written = tokens.folded.slices(tokens.start.take(inside.take(lone)), tokens.end.take(inside.take(lone)))
    keys[lone] = [form.lower().replace("ё", "е") for form in written]
    listed = keys.tolist()
    return [" ".join(listed[low : low + count]) for low, count in zip(bounds.tolist(), size.tolist(), strict=False)]


def opinions(tokens: Tokens, grammar: Ints, letters: Ints, is_free: Flags) -> Units:
    negated = [find_runs(pattern, letters) for pattern in (_NEGATED, _ABSENT)]
    is_free = is_free.copy()
    for run in negated:
        is_free[spread(*run)] = False
    first, size = map(np.concatenate, zip(*negated, _predicates(grammar, letters, is_free), strict=True))
    last, opener = first + size - 1, letters.take(first)
    is_negated, head = among_letters(opener, "-0"), grammar.take(last)

    # A subject is in the nominative and agrees with an adjective, but Деньги не вернули is as good.
    start = _with_fillers(letters, first)
    is_adjective = among_letters(letters.take(last), "eqa")
    is_full = is_adjective & (size == 1)
    columns = (head & m.NOMINATIVE) | (head & m.INSTRUMENTAL) >> 16
    columns = np.where(has(head, m.NOMINATIVE) | (start < first), columns, 0)
    cells = first_that_applies(((is_full, columns), (is_negated, m.NOMINATIVE | m.ACCUSATIVE)), m.NOMINATIVE)
    modifies = is_adjective & _modifies(grammar, letters, last)
    has_subject = _is_subject(grammar, letters, start - 1, cells) & ~modifies & (opener != ord("w"))
    is_plain = (size == 1) & among_letters(opener, "av")
    has_subject &= ~(is_plain & has(grammar.take(start - 1), m.ANIMATE | m.PERSON | m.PLACE))
    is_too = letters.take(first - 1) == ord("t")
    judges = among_letters(opener, "dlw") | (size > 1) | is_too
    judges |= (opener == ord("e")) & has(head, m.NOMINATIVE | m.INSTRUMENTAL)
    kept = where(has_subject | judges)

    first = np.where(has_subject, start, first - is_too)
    has_object = ~has_subject & (among_letters(letters.take(last), "lvi") | (has(head, m.SHORT) & ~is_plain))
    bits = np.where(modifies, head & (m.CELLS | m.ADJECTIVE), HAS_SUBJECT * has_subject | HAS_OBJECT * has_object)
    role = np.where(is_plain & ~is_too, Role.PREDICATE, Role.OPINION)
    first, size, role, bits, keeps_words = (c.take(kept) for c in (first, last + 1 - first, role, bits, ~is_negated))
    return Units(first, size, strings(_keys(tokens, letters, first, size)), role, bits, keeps_words=keeps_words)


def roles_in_reviews(tokens: Tokens, grammar: Ints, letters: Ints) -> Ints:
    """The tokens' roles, where an adjective before its noun is an opinion if the text is short and personal.

    Elsewhere it is mostly part of a term: чистая прибыль, быстрые нейтроны.
    """
    style, role = tokens.adapter.style, tokens.role.copy()
    length = sizes_of(tokens.doc_bounds(int(tokens.doc[-1]) + 1))
    is_short = length < style.review_tokens
    if is_short.any():
        personal = np.bincount(tokens.doc.compress(among_letters(letters, "edlwp-")), minlength=len(length))
        is_review = is_short & (personal >= style.personal_share * length)
        token = where(letters == ord("e"))
        token = token.compress(is_review.take(tokens.doc.take(token)) & (role.take(token) != Role.TERM))
        role[token.compress(_modifies(grammar, letters, token) & (role.take(token) != Role.STOP))] = Role.OPINION
    return role
