"""What a document is called where it is listed."""

import re

from pipeline.analysis.markup import without_markup

_WIDTH = 60  # in columns, of which a Chinese or Japanese character takes two
_WIDE = "\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\uff00-\uff60\U0001f300-\U0003ffff"
_NARROW = re.compile(f"[^{_WIDE}]+")
# Up to the last space or mark, or else to the last place where kana give way to the next word's script.
_UP_TO_BREAK = re.compile(r".*[^ ](?= |[，。、；：！？])|.*[ぁ-ん](?=[ァ-ヶ一-鿿])")
_HEAD_BYTES = 600
# File names, and what programs call a new file. Compiled on first use.
_PROGRAMS_TITLE = (
    r"(?i)\.(?:docx?|rtf|pdf|pptx?|xlsx?|txt|od[tp]|dvi|tex|indd|qxd|cdr|ps|jtd|wps)$|^Microsoft \w+ - |^<[\dA-F]+>$"
    r"|\ufffd|^\W*(?:untitled|unknown|title|(?:word )?document|slide|(?:powerpoint )?presentation"
    r"|无标题|未命名|未知|幻灯片|(?:powerpoint )?(?:演示文稿|簡報|プレゼンテーション)|無題|スライド"
    r"|без (?:имени|названия)|документ|слайд|презентация(?: powerpoint)?)?[\W\d]*$"
)


def opening_words(blob: bytes) -> str:
    head = blob.lstrip()
    line = " ".join(without_markup(head[:_HEAD_BYTES].decode(errors="ignore")).split())
    size = _WIDTH
    if not line.isascii():
        # Each character that is dropped frees two columns at most.
        while (excess := len(kept := line[:size]) + len(_NARROW.sub("", kept)) - _WIDTH) > 0:
            size = len(kept) - (excess + 1) // 2
    if len(line) <= size:
        return line
    words = _UP_TO_BREAK.match(line, 0, size)
    return f"{words[0] if words and 2 * words.end() > size else line[: size - 1]}…"


def title_of(given: str, blob: bytes) -> str:
    """The given title on one line, or else the opening words of the UTF-8 text."""
    return (given and " ".join(without_markup(given).split())) or opening_words(blob)


def stored_title(title: str) -> str:
    """The title in a file's properties, unless a program put it there."""
    return "" if re.search(_PROGRAMS_TITLE, title.strip()) else title
