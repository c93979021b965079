"""Which language each document is in, judged from its own text alone."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

import numpy as np

from pipeline.analysis.analyser import TURN
from pipeline.analysis.chars import CYRILLIC, HAN, KANA, LATIN, LETTER, Text, class_of, classes_of, codes_of
from pipeline.arrays import bounds_of, owners, sizes_of

from .lists import word_list

_SAMPLE_CHARS = 3000
_URL = re.compile(r"https?://[!-~]+")
_WORD = re.compile(r"[^\W\d_]+")
_CHINESE_SIGNS = re.compile("[，的是了在這们們嗎與]")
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


def detect(texts: Sequence[str]) -> tuple[list[str], dict[int, str]]:
    """Each text's adapter, and for texts in a language with none, what they seem to be in."""
    samples = list(map(_sample, texts))
    owner = owners(sizes_of(bounds_of(list(map(len, samples)))))
    cells = owner * (KANA + 1) + classes_of(codes_of("".join(samples)))
    counts = np.bincount(cells, minlength=len(texts) * (KANA + 1)).reshape(-1, KANA + 1).tolist()
    verdicts = list(map(_verdict, samples, counts))
    return [lang for lang, _ in verdicts], {at: other for at, (_, other) in enumerate(verdicts) if other}


def _sample(text: str) -> str:
    if len(text) > _SAMPLE_CHARS:
        step, size = len(text) // 10, _SAMPLE_CHARS // 10
        text = " ".join(text[at : at + size] for at in range(0, 10 * step, step))
    return _URL.sub(" ", text) if "://" in text else text


def _verdict(sample: str, count: list[int]) -> tuple[str, str | None]:
    # A Han character says as much as several letters, and Latin words turn up in every language.
    east_asian, cyrillic, other = 6 * (count[HAN] + count[KANA]), 2.5 * count[CYRILLIC], 2.5 * count[LETTER]
    most = max(east_asian, cyrillic, other, count[LATIN])
    if not most:
        return "en", None
    if most == east_asian:
        return ("ja" if count[KANA] > 0.15 * count[HAN] else _han_language(sample, count[KANA])), None
    if most == cyrillic:
        return "ru", _other_cyrillic(sample.lower(), count[CYRILLIC])
    return "en", _other_script(sample) if most == other else _other_latin(sample)


def _lead_bytes(chars: str, codec: str) -> list[int]:
    """Each character's first byte in a national character set, or 0 where the set lacks it."""
    return [encoded[0] if (encoded := char.encode(codec, "ignore")) else 0 for char in chars]


def _han_language(sample: str, kana: int) -> str:
    """Chinese or Japanese, by whose character set holds the characters, and holds them as common ones."""
    han = "".join(re.findall("[一-鿿々]", sample[:120]))
    if not kana and len(han) > 30 and len(han.encode("gb2312", "ignore")) == 2 * len(han):
        return "zh"

    def strangeness(codec: str, first_rare_byte: int) -> int:
        return sum(3 if not byte else byte >= first_rare_byte for byte in _lead_bytes(han, codec))

    simplified, traditional = strangeness("gb2312", 0xD8), strangeness("big5", 0xC9)
    japanese = strangeness("euc_jp", 0xD0) + 2 * len(_CHINESE_SIGNS.findall(sample[:120])) - min(kana, 3)
    if japanese == simplified and 3 < len(han) <= 30:
        return _by_dictionary(han)
    return "ja" if japanese < simplified and japanese <= traditional else "zh"


def _by_dictionary(han: str) -> str:
    """For characters that both languages use: the one whose dictionary leaves fewer of them as scraps."""
    import rjieba

    chinese = sum(len(word) == 1 for word in rjieba.cut(han, False))
    if chinese < 2:
        return "zh"
    from .ja import mecab

    with TURN:
        start, end, context_id = mecab.cut(Text(han))
    return "ja" if (end - start)[(end - start == 1) | (context_id < 0)].sum() < chinese - 1 else "zh"


def _other_cyrillic(sample: str, letters: int) -> str | None:
    for name, telltales in _OTHER_CYRILLIC.items():
        if sum(map(sample.count, telltales)) > 0.015 * letters:
            return name
    if "ы" not in sample and "э" not in sample and sum(w in _BULGARIAN for w in _WORD.findall(sample)) > 1:
        return "Bulgarian"
    return None


def _other_script(sample: str) -> str:
    scripts = Counter(unicodedata.name(c, "?").split()[0] for c in sample[:300] if class_of(c) == LETTER)
    script = max(scripts, key=scripts.__getitem__, default="another")
    return _SCRIPT_NAMES.get(script, f"{script.title()} script")


def _other_latin(sample: str) -> str | None:
    words = Counter(_WORD.findall(sample[:600].lower()))
    english = sum(words[word] for word in word_list("en") & words.keys() if len(word) > 2 or word in "of to is it")
    if english > 0.15 * words.total():
        return None
    hits, name = max((sum(words[word] for word in common.split()), name) for name, common in _OTHER_LATIN.items())
    return name if hits > max(english, 1, 0.08 * words.total()) else None
