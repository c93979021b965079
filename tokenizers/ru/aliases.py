"""Several names for one thing in a document, such as Исламское государство and ИГ, count as one of them."""

from functools import cache

import numpy as np

from pipeline.analysis.roles import Role
from pipeline.analysis.tokens import Tokens
from pipeline.analysis.units import Units, stacked
from pipeline.arrays import Flags, Ints, examples_of, strings, where

from ..letters import is_any
from ..lists import word_list
from .titles import opens_sentence

_ALIAS_ODDNESS = 8  # so that the thing is spelled from the name that it is counted as


@cache
def _listed() -> dict[str, list[str]]:
    """For each listed name, those that are preferred to it."""
    groups = [line.replace("_", " ").split("=") for line in word_list("ru-aliases")]
    return {name: group[:place] for group in groups for place, name in enumerate(group)}


def _preferred(named: list[tuple[int, str]], is_common: list[bool]) -> list[str]:
    """What each of the documents' distinct names counts as: ИГ by its letters, and Рада by a word of its title."""
    listed, present = _listed(), set(named)
    titles = [(doc, key, key.split()) for doc, key in named if " " in key]
    by_initials = {(doc, "".join([word[0] for word in words])): key for doc, key, words in titles}
    by_word = {(doc, word): key for doc, key, words in titles for word in words}
    keys = [
        name[1] if name[1] in listed else (by_word if common else by_initials).get(name, name[1])
        for name, common in zip(named, is_common, strict=True)
    ]
    return [
        next((other for other in listed[key] if (doc, other) in present), key) if key in listed else key
        for (doc, _), key in zip(named, keys, strict=True)
    ]


def with_aliases(tokens: Tokens, grammar: Ints, letters: Ints, titles: Units, is_free: Flags) -> Units:
    """The titles, and the names of one word that count as another."""
    token = where(is_any(letters, "ALMHCF") & is_free & (tokens.role >= Role.NOUN))
    token = token.compress((letters.take(token) != ord("C")) | ~opens_sentence(letters, token))
    if len(token) + len(titles.first) < 2:
        return titles
    words = Units(
        token, np.ones_like(token), tokens.lexicon.key[tokens.word.take(token)], Role.NAME, grammar.take(token)
    )
    names = stacked([titles, words])
    doc, word = tokens.doc.take(names.first), np.append(tokens.lexicon.word_ids(titles.key), tokens.word.take(token))
    example, name = examples_of(doc.astype(np.int64) << 32 | word)
    own = names.key.take(example)
    is_common = is_any(letters.take(names.first.take(example)), "CF")
    key = strings(_preferred(list(zip(doc.take(example).tolist(), own.tolist(), strict=True)), is_common.tolist()))
    is_alias = (key != own).take(name)
    names = names._replace(key=key.take(name), oddness=np.where(is_alias, _ALIAS_ODDNESS, names.oddness))
    kept = where(is_alias | (np.arange(len(name)) < len(titles.first)))
    return names.only(kept)
