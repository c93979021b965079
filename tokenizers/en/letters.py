"""The letters that stand for English tokens in the patterns of this folder. Any other token is a hyphen.

n  noun             A  adjective        E  one that evaluates   d  word in -ed      g  word in -ing
V  verb             W  verb of failure  K  think, find          v  adverb           J  only, just
N  not, isn't       O  no               X  do, can, will        B  be, seem         H  have
D  determiner       P  he, we, who      T  to                   Y  by               F  of
C  capitalised      G  given name       t  title                I  initial          .  full stop
p  van, de          L  Kimberly or Finally                      S  very, too        0  number with a leading zero
"""

import numpy as np

from pipeline.analysis.chars import CharTable, Forms
from pipeline.analysis.contract import Readings
from pipeline.analysis.roles import Role
from pipeline.arrays import Flags, Ints, first_that_applies, mapped, picked

from ..letters import letter_table
from ..lists import word_list
from .words import analyse_foreign

PLURAL, AFTER_NOUN, BEFORE_NOUN = 1, 2, 4  # the last two say where an opinion may stand in a phrase
LETTER = 8  # the bit of `grammar` at which it starts
_USUAL_WORD, _LONG_WORD = 7, 12  # letters
_CAPITAL = 2
_case_of = CharTable(lambda char: 1 + char.isupper(), np.uint8)
_CONTRACTIONS = [
    verb + ending
    for verb in "is are was were has have had do does did ca could wo would should ai".split()
    for ending in ("n't", "n’t", "nt")
]

_WORDS = letter_table(
    {
        "E": word_list("en-opinions"),
        "W": "broke broken breaks died dies leaks leaked crashes crashed froze freezes failed overheats stinks".split(),
        "K": "think find believe feel say call consider".split(),
        "S": "very too extremely incredibly".split(),
        "v": "so quite rather even ever always still also that pretty super longer well".split(),
        "J": "only just merely simply necessarily".split(),
        "N": ["not", "never", "cannot", "hardly", "barely", *_CONTRACTIONS],
        "O": ["no"],
        "X": "do does did can could may might must shall should will would".split(),
        "B": "am is are was were be been being seems seemed feels felt looks looked smelled tasted it's it’s".split(),
        "H": "have has had".split(),
        "D": "a an the this these those his her its their our my your any".split(),
        "P": "i we you he she they who".split(),
        "V": ["like", "love", "hate"],
        "T": ["to"],
        "Y": ["by"],
        "F": ["of"],
        "p": "van von de der da del di du bin al la le".split(),
        ".": ["."],
    }
)
_CAPITALISED_WORDS = letter_table(
    {
        "G": word_list("en-people"),
        "t": (
            "mr mrs ms miss dr prof professor sir dame president minister chancellor senator sen governor gov mayor "
            "secretary ambassador judge chairman chairwoman ceo director coach captain colonel rev"
        ).split(),
    }
)


def _ends_in(forms: Forms, pair: str) -> Flags:
    flags: Flags = (forms.text.codes.take(forms.end - 2) == ord(pair[0])) & (forms.last == ord(pair[1]))
    return flags


def _letters(forms: Forms, role: Ints) -> Ints:
    word = mapped(str.lower, object, forms.string)
    listed, name_part = picked(_WORDS, word), picked(_CAPITALISED_WORDS, word)
    is_capitalised = _case_of(forms.first) == _CAPITAL
    rules = (
        (is_capitalised & (name_part > 0), name_part),
        (is_capitalised & (forms.size == 1) & (listed == 0), ord("I")),
        (is_capitalised & (role >= Role.MODIFIER) & (listed != ord("E")), ord("C")),
        (listed > 0, listed),
        ((role == Role.OTHER) & _ends_in(forms, "ly"), np.where(is_capitalised, ord("L"), ord("v"))),
        (role == Role.OTHER, ord("V")),
        ((role == Role.MODIFIER) & _ends_in(forms, "ed"), ord("d")),
        (role == Role.MODIFIER, ord("A")),
        (role == Role.ACTION, ord("g")),
        (role > Role.OTHER, ord("n")),
        ((role == Role.NUMBER) & (forms.first == ord("0")) & (forms.size == 2), ord("0")),
    )
    return first_that_applies(rules, ord("-"))


def analyse(forms: Forms) -> list[Readings]:
    readings = analyse_foreign(forms)
    letter = _letters(forms, np.asarray(readings.role))
    # Longer words are rarer and more specific. A name's length says nothing.
    rarity = np.where(letter == ord("C"), 1, (np.minimum(forms.size, _LONG_WORD) / _USUAL_WORD) ** 0.5)
    return [readings._replace(grammar=readings.grammar | letter << LETTER, rarity=rarity)]
