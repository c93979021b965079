"""The letters that stand for English tokens in the patterns of this folder. Any other token is a hyphen.

n  noun             A  adjective        E  one that evaluates   d  word in -ed      g  word in -ing
V  verb             W  verb of failure  K  think, find          v  adverb           J  only, just
N  not, isn't       O  no               X  do, can, will        B  be, seem         H  have
D  determiner       P  he, we, who      T  to                   Y  by               F  of
C  capitalised      G  given name       t  title                I  initial          .  full stop
p  van, de          L  Kimberly or Finally                      S  very, too        0  number with a leading zero
"""

import numpy as np

from pipeline.analysis.chars import Forms
from pipeline.analysis.contract import Readings
from pipeline.analysis.roles import Role
from pipeline.arrays import mapped

from ..letters import letter_table
from ..lists import word_list
from .words import analyse_foreign

PLURAL, AFTER_NOUN, BEFORE_NOUN = 1, 2, 4  # the last two say where an opinion may stand in a phrase
LETTER = 8  # the bit of `grammar` at which it starts
_USUAL_WORD, _LONG_WORD = 7, 12  # letters

_WORDS = letter_table(
    {
        "E": word_list("en-opinions"),
        "W": "broke broken breaks died dies leaks leaked crashes crashed froze freezes failed overheats stinks".split(),
        "K": "think find believe feel say call consider".split(),
        "S": "very too extremely incredibly".split(),
        "v": "so quite rather even ever always still also that pretty super longer well".split(),
        "J": "only just merely simply necessarily".split(),
        "N": "not never cannot hardly barely dont doesnt didnt cant isnt wasnt".split(),
        "O": ["no"],
        "X": "do does did can could may might must shall should will would".split(),
        "B": "am is are was were be been being seems seemed feels felt looks looked smelled tasted it's".split(),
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


def _letter(form: str, role: int) -> int:
    word = form.lower().replace("’", "'").removesuffix("'s" * (role != Role.STOP))
    if form[0].isupper():
        if word in _CAPITALISED_WORDS:
            return _CAPITALISED_WORDS[word]
        if len(form) == 1 and form not in "AI":
            return ord("I")
        if role >= Role.MODIFIER and _WORDS.get(word) != ord("E"):
            return ord("C")
    if word in _WORDS:
        return _WORDS[word]
    if word.endswith("n't"):
        return ord("N")
    if role == Role.OTHER:
        return ord("V" if not word.endswith("ly") else "L" if form[0].isupper() else "v")
    if role == Role.MODIFIER:
        return ord("d" if word.endswith("ed") else "A")
    if role == Role.NUMBER:
        return ord("0" if word[0] == "0" and word.isdigit() else "-")
    return ord("g" if role == Role.ACTION else "n" if role > Role.OTHER else "-")


def analyse(forms: Forms) -> list[Readings]:
    readings = analyse_foreign(forms)
    letter = mapped(_letter, np.int64, forms.string, np.asarray(readings.role))
    # Longer words are rarer and more specific. A name's length says nothing.
    rarity = np.where(letter == ord("C"), 1, (np.minimum(forms.size, _LONG_WORD) / _USUAL_WORD) ** 0.5)
    return [readings._replace(grammar=readings.grammar | letter << LETTER, rarity=rarity)]
