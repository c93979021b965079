"""`--split`: each paragraph or sentence of a text as a document. This comes before a text's language is known."""

import re
from collections.abc import Iterable, Iterator
from typing import TypeVar

from pipeline.analysis.chars import Text, has_unspaced
from pipeline.analysis.edits import Edits
from pipeline.analysis.unwrapping import unwrapping_edits
from pipeline.arrays import bounds_of
from pipeline.reading.documents import Document, default_id

T = TypeVar("T")

_BLANK_LINE = re.compile(r"\n\s*\n")
_HAS_CONTENT = re.compile(r"[^\W_]")
_CLOSERS = "\"'”’»」』》）)]】"
_WIDE_MARKS = "。｡！？．"
_MARKS = f"{_WIDE_MARKS}.!?…"
# A sentence may end after a short bracketed passage, but never inside it.
_POSSIBLE_END = re.compile(rf"[《「『（(][^《》「」『』（）()]{{0,80}}[》」』）)]|[{_MARKS}]+[{re.escape(_CLOSERS)}]*")
_AFTER_QUOTATION = tuple("とっはがをのにでもや的，、,。")
_LAST_WORD = re.compile(r"(\d ?)?([^\W\d_]*)$")
_NEXT_WORD = re.compile(r"\s+(\W{0,4})(\w)")
_NEXT_WORD_UNSPACED = re.compile(r"(?<=[а-яё]{3}[.!?])()([А-ЯЁ])(?=[а-яё ])")  # in Latin letters it would be code
_LIST_NUMBER = re.compile(r"\W*[\d.]{1,8}")
_WORD_REACH = 12
# Those that lead up to a name or a number. Others, such as etc. and руб., are told by the small letter after them.
_LEADING_ABBREVIATIONS = frozenset(
    """mr mrs ms dr prof st mt gen sen rep gov rev fig figs eq vs cf vol pp approx dept
    jan feb aug sept oct nov dec ул им пр просп пер пл наб обл пос стр рис табл см ср ст гл св проф акад доц напр
    англ лат тов тел""".split()
)
_CLOSING_ABBREVIATIONS = frozenset(("corp", "bros", "млрд", "трлн", "долл", "прим"))


def paragraphs(text: str) -> list[str]:
    """A line is a paragraph, unless the text is hard-wrapped."""
    lines = text.splitlines()
    if len(lines) < 3:
        return lines
    text = "\n".join([*lines, ""])
    if not (edits := unwrapping_edits(Text(text), bounds_of([len(text)]), lambda first, last: False)):
        return lines
    has_blank_lines = _BLANK_LINE.search(text.strip())
    text = Edits(edits).apply(Text(text)).string
    # A wrapped line may happen to end with its sentence, so blank lines are the better guide.
    return _BLANK_LINE.split(text) if has_blank_lines else text.splitlines()


def _ends_spaced_sentence(before: str, marks: str, following: re.Match[str]) -> bool:
    lead_in, letter = following.groups()
    if marks != ".":
        return not letter.islower() or (not lead_in and marks[-1] in "!?")
    number, word = _LAST_WORD.findall(before[-_WORD_REACH:])[0]
    if _LIST_NUMBER.fullmatch(before) or (not number and word.lower() in _LEADING_ABBREVIATIONS):
        return False
    if letter.islower() or letter.isdigit():  # many people type no capitals
        return not lead_in and len(word) > 3 and word.lower() not in _CLOSING_ABBREVIATIONS
    # One letter is an initial or the г. of a town, but not in 2020 г., и т.д. or это я.
    return len(word) != 1 or bool(number) or word in "дпя"


def _ends_sentence(paragraph: str, start: int, found: re.Match[str]) -> bool:
    inside = found[0].rstrip(_CLOSERS)
    marks_start = found.start() + len(inside.rstrip(_MARKS))
    marks, end = paragraph[marks_start : found.end()], found.end()
    if marks_start == found.start() + len(inside) or marks.endswith("》"):
        return False
    before = paragraph[max(start, marks_start - 2 * _WORD_REACH) : marks_start].lstrip()
    if marks == "．":
        return has_unspaced(before[-1:]) or not before[-1:].isalnum()
    if not set(marks).isdisjoint(_WIDE_MARKS) or (has_unspaced(before[-1:]) and marks[0] in "!?"):
        return marks[-1] not in _CLOSERS or not paragraph.startswith(_AFTER_QUOTATION, end)
    following = _NEXT_WORD.match(paragraph, end) or _NEXT_WORD_UNSPACED.match(paragraph, end)
    return following is not None and (has_unspaced(before[-1:]) or _ends_spaced_sentence(before, marks, following))


def sentences(text: str) -> Iterator[str]:
    for paragraph in paragraphs(text):
        start = 0
        for found in _POSSIBLE_END.finditer(paragraph):
            if _ends_sentence(paragraph, start, found):
                yield paragraph[start : found.end()]
                start = found.end()
        yield paragraph[start:]


SPLITTERS = {"paragraph": paragraphs, "sentence": sentences}


def in_pieces(items: Iterable[Document | T], split: str) -> Iterator[Document | T]:
    """A piece has its parent's columns, title and date, and its id with #1, #2 and so on."""
    for item in items:
        if not isinstance(item, Document):
            yield item
            continue
        parent = item.id or default_id(item.file, item.row)
        pieces = [piece.strip() for piece in SPLITTERS[split](item.text) if _HAS_CONTENT.search(piece)]
        for number, piece in enumerate(pieces or [item.text], 1):
            yield item._replace(text=piece, id=f"{parent}#{number}")
