"""Naming the language of a text that no adapter is made for."""

import re
import unicodedata
from collections import Counter

from pipeline.analysis.chars import LETTER, class_of

from .lists import word_list

_WORD = re.compile(r"[^\W\d_]+")
_OTHER_CYRILLIC = {
    "Ukrainian or Belarusian": "іїєґў",
    "Serbian or Macedonian": "јљњђћџѓќѕ",
    "Kazakh or another Turkic or Mongolic language": "әғқңөұүһҗӣӯҳҷ",
}
_OTHER_LATIN = {
    "French": "le les des du et est une dans pour que qui sur au avec pas",
    "German": "der die das und ist nicht ein eine mit von zu den auf für im",
    "Spanish": "el los las del y es una por con para que en se",
    "Portuguese": "os da do não uma em com para que é dos",
    "Italian": "il di che è della per una non gli sono",
    "Dutch": "het een van en niet zijn voor dat",
    "Polish": "się nie na jest że z w",
    "Turkish": "ve bir bu için ile çok",
    "Vietnamese": "và của là có không được các những",
    "Indonesian": "yang dan di dengan untuk ini itu",
}
_BULGARIAN = frozenset(("се", "е", "са", "ще", "че", "като", "това", "който", "която", "във", "със"))
_SCRIPT_NAMES = {"HANGUL": "Korean"}
_FOREIGN_WORDS = frozenset(" ".join(_OTHER_LATIN.values()).split())
_FOREIGN_CYRILLIC = re.compile(f"[{''.join(_OTHER_CYRILLIC.values())}]")


def other_cyrillic(sample: str, letters: int) -> str | None:
    sample = sample.lower()
    if _FOREIGN_CYRILLIC.search(sample):
        for name, telltales in _OTHER_CYRILLIC.items():
            if sum(map(sample.count, telltales)) > 0.015 * letters:
                return name
    if "ы" in sample or "э" in sample or _BULGARIAN.isdisjoint(sample.split()):
        return None
    return "Bulgarian" if sum(word in _BULGARIAN for word in _WORD.findall(sample)) > 1 else None


def other_script(sample: str) -> str:
    scripts = Counter(unicodedata.name(c, "?").split()[0] for c in sample[:300] if class_of(c) == LETTER)
    script = max(scripts, key=scripts.__getitem__, default="another")
    return _SCRIPT_NAMES.get(script, f"{script.title()} script")


def other_latin(sample: str) -> str | None:
    sample = sample[:600].lower()
    if _FOREIGN_WORDS.isdisjoint(sample.split()):  # spares most short English texts the rest
        return None
    words = Counter(_WORD.findall(sample))
    english = sum(words[word] for word in word_list("en") & words.keys() if len(word) > 2 or word in "of to is it")
    if english > 0.15 * words.total():
        return None
    hits, name = max((sum(words[word] for word in common.split()), name) for name, common in _OTHER_LATIN.items())
    return name if hits > max(english, 1, 0.08 * words.total()) else None
