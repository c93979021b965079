"""How keyword lists are scored against labelled sets."""

import re
import unicodedata
from statistics import mean

import Stemmer

STEMMERS = {"ru": Stemmer.Stemmer("russian"), "en": Stemmer.Stemmer("english")}


def match_key(term, lang):
    """Folds case, width and punctuation, and for Russian and English each word's ending."""
    words = re.findall(r"\w+", unicodedata.normalize("NFKC", term).casefold().replace("ё", "е"))
    return " ".join(STEMMERS[lang].stemWords(words)) if lang in STEMMERS else "".join(words)


def keyword_f1(gold, lists, lang, top=10):
    """Mean F1 on whole matches. A gold keyword may be a list of accepted spellings."""
    scores = []
    for doc, terms in zip(gold, lists, strict=True):
        found = {match_key(term, lang) for term in terms[:top]}
        spellings = ([entry] if isinstance(entry, str) else entry for entry in doc["keywords"])
        wanted = {frozenset(match_key(spelling, lang) for spelling in entry) for entry in spellings}
        scores.append(2 * min(top, sum(bool(entry & found) for entry in wanted)) / (top + len(wanted)))
    return mean(scores)
