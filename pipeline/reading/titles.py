"""What a document is called where it is listed."""

import re
from collections.abc import Sequence

import numpy as np

from pipeline.analysis.chars import CharTable, codes_of
from pipeline.analysis.markup import without_markup
from pipeline.arrays import bounds_of

_WIDTH = 60  # in columns, of which a Chinese or Japanese character takes two
_WIDE = re.compile("[\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\uff00-\uff60\U0001f300-\U0003ffff]")
_widths = CharTable(lambda char: 2 if _WIDE.match(char) else 1, np.uint8)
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


def _shortened(line: str, size: int) -> str:
    if len(line) <= size:
        return line
    words = _UP_TO_BREAK.match(line, 0, size)
    return f"{words[0] if words and 2 * words.end() > size else line[: size - 1]}…"


def opening_words(blobs: Sequence[bytes]) -> list[str]:
    """Of each UTF-8 text."""
    heads = without_markup([blob.lstrip()[:_HEAD_BYTES].decode(errors="ignore") for blob in blobs])
    lines = [" ".join(head.split())[: _WIDTH + 1] for head in heads]
    first = bounds_of(list(map(len, lines)))[:-1]
    columns = bounds_of(_widths(codes_of("".join(lines))))
    sizes = columns.searchsorted(columns.take(first) + _WIDTH, "right") - 1 - first
    return list(map(_shortened, lines, sizes.tolist()))


def titles_of(given: Sequence[str], blobs: Sequence[bytes]) -> list[str]:
    """Each given title on one line, or else the opening words of its text."""
    titles = [" ".join(title.split()) for title in without_markup(given)]
    openings = iter(opening_words([blob for title, blob in zip(titles, blobs, strict=True) if not title]))
    return [title or next(openings) for title in titles]


def stored_title(title: str) -> str:
    """The title in a file's properties, unless a program put it there."""
    return "" if re.search(_PROGRAMS_TITLE, title.strip()) else title
