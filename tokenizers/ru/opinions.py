"""Russian opinions: не работает, крышка протекает, номер грязный, вежливый персонал."""

import re
from typing import NamedTuple

import numpy as np

from pipeline.analysis.roles import Role
from pipeline.analysis.tokens import Tokens
from pipeline.analysis.units import NO_UNITS, Units, find_runs, joined_keys
from pipeline.arrays import Flags, Ints, bounds_of, first_that_applies, sizes_of, spread, strings, where

from ..letters import is_any
from . import morphology as m
from .morphology import has
from .runs import apart, is_listed_pair, pair_hashes
from .words import HAS_OBJECT, HAS_SUBJECT, LATIN

# letters.py explains the letters. A negation takes in any praise that it reaches: не показался вкусным.
_NEGATED = re.compile(
    r"""-(?:u-)?
      (?: [xbt]{0,3} (?: [vlzk] (?:[-p]?i){0,2} | i | b(?:p?i)? )
          (?: (?:x?,c)? p? n? [xbt]{0,3} (?: [xd]?d | e(?![ne]) )  # не сказал бы, что было вкусно
            | [xt]{0,2} e{1,2}n                                    # не нашли свежей рыбы
            | (?<=b) (?: r?[qa]{0,2}n | x?[qsav] )                 # не было воды, не был предложен
            | (?<=n-[vl]) n (?=[.,!&])                             # телефон не держит заряд
          )?
        | [xt]{0,3} [edqsaw]                                       # не очень чистый
        | x{0,3} r? [eqa]? [nw]                                    # не в восторге
      )""".encode(),
    re.VERBOSE,
)
_HARDLY = re.compile(rb"tc[lv]")  # мало что понравилось
_WAIT = re.compile(rb"l[xry]?9?m9?")  # ждали 40 минут, сломался через день
_DELAY = re.compile(rb"y9?m9?|9m|m9")
_ABSENT = re.compile(rb"0(?:[0xr]?[eqa]{0,2}[nw]|x?e)?")  # ничего хорошего, нет свежего хлеба, мест нет
_VERDICTS = pair_hashes("на_высота на_уровень так_себя не_то в_восторг на_ура желать_лучший желать_хороший".split())
_MOST_FILLERS = 3


def _is_subject(grammar: Ints, letters: Ints, token: Ints, cells: Ints) -> Flags:
    """Whether each token is a noun in one of the cells, with no preposition to govern it."""
    before = letters.take(token - 1, mode="wrap")
    is_described = has(grammar.take(token - 1, mode="wrap"), m.ADJECTIVE)
    is_governed = np.where(is_described, letters.take(token - 2, mode="wrap"), before) == ord("r")
    own = grammar.take(token, mode="wrap")
    cells = np.where(is_described, cells & grammar.take(token - 1, mode="wrap"), cells)
    is_subject: Flags = has(own, LATIN) | ((letters.take(token, mode="wrap") == ord("n")) & (own & cells != 0))
    is_subject &= ~is_governed
    return is_subject


def _with_fillers(letters: Ints, first: Ints) -> Ints:
    """Where each predicate starts with the words that lead up to it, as in был очень грязный."""
    for _ in range(_MOST_FILLERS):
        first = first - is_any(letters.take(first - 1), "xbt_p")
    return first


def _modifies(grammar: Ints, letters: Ints, token: Ints) -> Flags:
    """Whether each token is an adjective that goes with the word after it."""
    own, following = grammar.take(token), token + 1
    agrees = has(own, m.ADJECTIVE) & has(own & grammar.take(following), m.CELLS)
    return agrees & is_any(letters.take(following), "neqawm")


def _predicates(grammar: Ints, letters: Ints, is_free: Flags) -> tuple[Ints, Ints]:
    """The runs that may be opinions with no negation. An adverb takes its verb: долго ждали."""
    ends_clause = np.append(is_any(letters[1:], ".,!&"), False)
    is_stated = is_any(letters, "qsav") & ends_clause
    is_stated[1:] |= is_any(letters[1:], "sa") & is_any(letters[:-1], "bt")
    token = where((is_any(letters, "edlwq") | is_stated) & is_free)
    token = token.compress(~_modifies(grammar, letters, token))
    is_adverb = letters.take(token) == ord("d")
    leads = is_adverb & is_any(letters.take(token + 1), "vli") & is_free.take(token + 1)
    follows = is_adverb & ~leads & is_any(letters.take(token - 1), "vli") & is_free.take(token - 1)
    first, end = token - follows, token + 1 + leads
    # Of two that share a word, the adverb's run stays.
    is_pair = leads | follows
    is_shared = end[:-1] > first[1:]
    is_lost = np.zeros(len(first), bool)
    is_lost[:-1] |= is_shared & ~is_pair[:-1]
    is_lost[1:] |= is_shared & is_pair[:-1]
    kept = where(~is_lost)
    return first.take(kept), (end - first).take(kept)


def _keys(tokens: Tokens, letters: Ints, first: Ints, size: Ints) -> list[str]:
    """A lone verb or short adjective is keyed as written, since nobody would write its lemma."""
    inside = spread(first, size)
    keys, bounds = tokens.lexicon.key[tokens.word.take(inside)], bounds_of(size)
    lone = bounds[:-1].compress(size == 1)
    lone = lone.compress(is_any(letters.take(inside.take(lone)), "ldsv0"))
    written = tokens.folded.slices(tokens.start.take(inside.take(lone)), tokens.end.take(inside.take(lone)))
    keys[lone] = [form.lower().replace("ё", "е") for form in written]
    listed = keys.tolist()
    return [" ".join(listed[low : low + count]) for low, count in zip(bounds.tolist(), size.tolist(), strict=False)]


def _runs(grammar: Ints, letters: Ints, is_free: Flags) -> tuple[Ints, Ints]:
    runs, is_free = [], is_free.copy()
    for pattern in (_NEGATED, _ABSENT, _HARDLY, _WAIT):
        first, size = find_runs(pattern, letters)
        if not len(first):
            continue
        is_kept = is_free.take(first)
        runs.append((first.compress(is_kept), size.compress(is_kept)))
        is_free[spread(*runs[-1])] = False
    first, size = map(np.concatenate, zip(*runs, _predicates(grammar, letters, is_free), strict=True))
    return first, size


class _Predicates(NamedTuple):
    start: Ints  # with the fillers before it
    first: Ints
    last: Ints
    opener: Ints  # the letters of the first token and the last
    closer: Ints
    modifies: Flags  # it is an adjective that goes with the next word


def _subject_cells(tokens: Tokens, grammar: Ints, letters: Ints, found: _Predicates) -> Ints:
    """A subject is in the nominative and agrees with an adjective, but Деньги не вернули and мест нет are as good."""
    start, first, last, opener, _, modifies = found
    head, is_word = grammar.take(last), first == last
    instrumental = (head & m.INSTRUMENTAL) // (m.INSTRUMENTAL // m.NOMINATIVE)  # moved to the nominative's cells
    rules = (
        (modifies | (opener == ord("w")), 0),
        (is_any(opener, "eqa"), head & m.NOMINATIVE | np.where(start < first, instrumental, 0)),
        (opener == ord("-"), m.NOMINATIVE | m.ACCUSATIVE | m.GENITIVE),
        (opener == ord("0"), m.GENITIVE * (is_word & is_any(letters.take(last + 1), ".,!&"))),
        (is_word & (tokens.last_char.take(last) == ord("о")), m.NOMINATIVE & m.NEUTER),
    )
    return first_that_applies(rules, m.NOMINATIVE)


def _has_owner(grammar: Ints, letters: Ints, found: _Predicates, cells: Ints) -> Flags:
    """In крышка чайника протекает the subject is the first noun, so the second goes with the predicate."""
    owner, subject = found.start - 1, found.start - 2
    has_owner = is_any(found.opener, "-ledq") & has(grammar.take(owner), m.GENITIVE)
    has_owner &= (letters.take(owner) == ord("n")) & (letters.take(subject, mode="wrap") == ord("n"))
    has_owner &= _is_subject(grammar, letters, subject, cells & m.NOMINATIVE)
    return has_owner


def _complement_size(letters: Ints, found: _Predicates) -> Ints:
    """A negated auxiliary may follow its complement: рекомендовать не буду, в наличии не было."""
    before = letters.take(found.start - 1)
    is_governed = is_any(before, "np") & (letters.take(found.start - 2, mode="wrap") == ord("r"))
    is_auxiliary = (found.opener == ord("-")) & is_any(found.closer, "bz")
    size: Ints = np.where(is_governed, 2, before == ord("i")) * is_auxiliary
    return size


def _stands_alone(grammar: Ints, letters: Ints, found: _Predicates) -> Flags:
    """Whether it is an opinion with no subject too. An adjective must be stated, and not merely named."""
    is_stated = is_any(letters.take(found.first - 1), "bx&") | has(grammar.take(found.last), m.NOMINATIVE)
    judges: Flags = is_any(found.opener, "dlw") | (found.first < found.last)
    return judges | (is_any(found.opener, "eq") & is_stated)


def opinions(tokens: Tokens, grammar: Ints, letters: Ints, is_free: Flags) -> Units:
    """A subject or an object is no part of the unit. It makes a phrase with it, as `syntax.joins` allows."""
    first, size = _runs(grammar, letters, is_free)
    if not len(first):
        return NO_UNITS
    start, last = _with_fillers(letters, first), first + size - 1
    opener, closer, head = letters.take(first), letters.take(last), grammar.take(last)
    found = _Predicates(start, first, last, opener, closer, _modifies(grammar, letters, last))
    is_too = (letters.take(first - 1) == ord("t")) & (opener != ord("0"))
    is_neutral = (size == 1) & is_any(opener, "avs") & ~is_too
    role = np.where(is_neutral | (closer == ord("0")), Role.PREDICATE, Role.OPINION)

    cells = _subject_cells(tokens, grammar, letters, found)
    has_owner = _has_owner(grammar, letters, found, cells) & is_free.take(start - 1)
    has_subject = has_owner | (_is_subject(grammar, letters, start - 1, cells) & (cells != 0))
    has_subject &= ~(is_neutral & has(grammar.take(start - 1), m.ANIMATE | m.PERSON | m.PLACE))  # that is mere news
    has_object = ~has_subject & (is_any(closer, "lvi") | (has(head, m.SHORT) & ~is_neutral))
    bits = np.where(found.modifies, head & (m.CELLS | m.ADJECTIVE), HAS_SUBJECT * has_subject | HAS_OBJECT * has_object)

    # A unit reaches back over its fillers to its subject, but its key leaves them out.
    before = np.where(has_subject, has_owner, _complement_size(letters, found))
    keyed = np.where(before > 0, start - before, first - is_too)
    kept = where(has_subject | is_too | _stands_alone(grammar, letters, found))
    first, keyed, end = np.where(has_subject, start - before, keyed).take(kept), keyed.take(kept), last.take(kept) + 1
    key = strings(_keys(tokens, letters, keyed, end - keyed))
    return apart(Units(first, end - first, key, role.take(kept), bits.take(kept)))


def verdicts(tokens: Tokens, grammar: Ints, letters: Ints) -> Units:
    """Idioms that judge if they end a clause: на высоте, так себе."""
    last = where(is_any(letters[1:], ".,!&") & is_any(letters[:-1], "noe"))
    last = last.compress(is_any(letters.take(last - 1), "rx-i"))
    last = last.compress(is_listed_pair(tokens, last, _VERDICTS))
    if not len(last):
        return NO_UNITS
    size = 2 + (letters.take(last - 1) == ord("i"))  # оставляет желать лучшего
    first = last + 1 - size
    has_subject = _is_subject(grammar, letters, first - 1, np.full(len(first), m.NOMINATIVE))
    return Units(first, size, joined_keys(tokens, first, size, " "), Role.OPINION, HAS_SUBJECT * has_subject)


def delays(tokens: Tokens, letters: Ints) -> Units:
    """Через 40 минут says little, but more than минута."""
    first, size = find_runs(_DELAY, letters)
    if not len(first):
        return NO_UNITS
    return Units(first, size, joined_keys(tokens, first, size, " "), Role.GENERIC)


def denied(letters: Ints, found: Units, role: Ints) -> Ints:
    """The words of negations, which must not be counted for their opposites. Nouns are still the topic."""
    inside = spread(found.first, found.size)
    denials = sizes_of(bounds_of(is_any(letters.take(inside), "-0t")).take(bounds_of(found.size)))
    inside = inside.compress((denials > 0).repeat(found.size))
    return inside.compress(~is_any(letters.take(inside), "nm") & (role.take(inside) != Role.TERM))


def roles_in_reviews(tokens: Tokens, grammar: Ints, letters: Ints) -> Ints:
    """The tokens' roles, where an adjective before its noun is an opinion if the text is short and personal.

    Elsewhere it is mostly part of a term: чистая прибыль, быстрые нейтроны.
    """
    style, role = tokens.adapter.style, tokens.role.copy()
    length = sizes_of(tokens.doc_bounds(int(tokens.doc[-1]) + 1))
    is_short = length < style.review_tokens
    if is_short.any():
        personal = np.bincount(tokens.doc.compress(is_any(letters, "edlwpx-")), minlength=len(length))
        is_review = is_short & (personal >= style.personal_share * length)
        token = where(is_any(letters, "eq"))
        token = token.compress((letters.take(token) == ord("e")) | is_any(letters.take(token - 1), "xt"))
        token = token.compress(is_review.take(tokens.doc.take(token)) & (role.take(token) != Role.TERM))
        role[token.compress(_modifies(grammar, letters, token) & (role.take(token) != Role.STOP))] = Role.OPINION
    return role
