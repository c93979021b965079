"""Markup that is left in plain text, as in the cells of a scraped table."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import accumulate

from pipeline.analysis.chars import Text
from pipeline.analysis.edits import Edit, Edits
from pipeline.arrays import Ints

_Finder = Callable[[str], Iterator[Edit]]

_BLOCK_TAGS = frozenset(
    """article aside blockquote body br center dd div dl dt figcaption figure footer h1 h2 h3 h4 h5 h6 head header hr
    html img li ol p pre section table tbody td th thead title tr ul""".split()
)
_BBCODE_NAMES = "b|i|u|s|color|size|font|url|quote|center|code|list|spoiler"
# Left unclosed, any other tag may be text, as in `List<String>` or `add a <button>`.
_SURE_TAGS = frozenset("br div font hr li p span td tr wbr".split())

# The patterns are compiled on first use, since most runs meet no markup.
# Each opens with a fixed character, which makes the search for it fast.
_OPEN, _CLOSE = "(?:<|&lt;)", "(?:>|&gt;)"
_UNSEEN = (
    r"(?si)<(?:!--(?:(?!<!--).)*?-->|[!?](?:doctype|xml)[^<>]*>|!\[CDATA\["
    r"|(script|style|rt|rp)\b[^<>]*+>(?:(?!<\1\b).)*?</\1>)"
)
_BARE_ATTRIBUTE = r"(?:async|defer|checked|controls|disabled|hidden|itemscope|nowrap|selected|alt|\w++-[\w-]++)"
_TAG = (
    rf"(?i){_OPEN}/?(?P<name>[a-z][a-z0-9]*+(?::[a-z]++)?)"
    rf"(?P<attributes>\s++(?:{_BARE_ATTRIBUTE}\s++)*+[a-z][\w:-]*+\s*=(?:(?!&[lg]t;)[^<>])*+)?\s*+(?P<empty>/)?{_CLOSE}"
)
# Comparisons can look like a tag with attributes, as in `i<n step=2 and a>b`.
_SURE_ATTRIBUTES = r"""(?i)=\s*(?:\\?["'“”]|&quot;|&#3[49];)|\s(?:href|src|class|style|color|align|face|target)="""
_ENTITY = r"(?i)&(?:amp;)*(#\d{1,7};|#x[\da-f]{1,6};|[a-z][a-z\d]{1,30};|nbsp|quot(?![a-z]*=))"
_CLOSED_TAG = rf"(?i){_OPEN}/([a-z][a-z0-9:]*)"
_BBCODE = rf"(?i)\[img\][^\[\s]*\[/img\]|\[/?({_BBCODE_NAMES})(?:=[^\[\]\n]*)?\]"
_TERMINAL_CODE = r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)|\([AB0])"
# OCR programs write a soft hyphen as ¬.
_SOFT_HYPHEN = r"[\xad¬](?<=[^\W\d]{2}.)(?:(?P<line_end>(?= *[\r\n]\s*[^\W\d]))| ?(?=[а-яё])|(?<=\xad) (?=[a-z]))"

_RUBY = r"《(?<=[\u3400-\u9fff々〆〇ヶ］A-Za-zＡ-Ｚａ-ｚ]《)[ぁ-ゖァ-ヺーゝゞヽヾ・／″＼ ]+》"
_RUBY_WITH_BASE = r"[｜|](?P<base>[^｜|《》\n]{1,30})《[^《》\n]{1,40}》"
_AOZORA_NOTES = (
    r"［＃(?:[^［］\n]|［[^［］\n]*］)*］"
    r"|-(?<!--)-{9,}+\s+【テキスト中に現れる記号について】(?s:.{0,2000}?)-{10,}"
)
_AOZORA_COLOPHON = r"(?s)\n底本：.{0,3000}青空文庫.{0,500}"
# Japanese also puts the names of works in 《》, after words such as these.
_NAMED_WORK = "(?:[作曲画歌題展]|作品|絵本|商品名)《|《[ァ-ヺ]"


def _deletions(pattern: str, text: str) -> Iterator[Edit]:
    return (Edit(*found.span(), "") for found in re.finditer(pattern, text))


def _tags(text: str) -> Iterator[Edit]:
    yield from _deletions(_UNSEEN, text)
    known = _SURE_TAGS.union(map(str.lower, re.findall(_CLOSED_TAG, text)))
    for tag in re.finditer(_TAG, text):
        name = tag["name"].lower()
        if name in known or tag["empty"] or re.search(_SURE_ATTRIBUTES, tag["attributes"] or ""):
            yield Edit(*tag.span(), "\n" if name in _BLOCK_TAGS else "")


def _entities(text: str) -> Iterator[Edit]:
    from html import unescape

    for found in re.finditer(_ENTITY, text):
        # `unescape` also takes the start of an unknown name for a known one, as in `&notes;`.
        if len(character := unescape(entity := f"&{found[1]}")) <= 2:
            yield Edit(*found.span(), character)
        elif found[0] != entity:
            yield Edit(*found.span(), entity)


def _bbcode(text: str) -> Iterator[Edit]:
    if closed := set(map(str.lower, re.findall(r"\[/(\w+)\]", text))):
        for found in re.finditer(_BBCODE, text):
            if (name := (found[1] or "img").lower()) in closed:
                yield Edit(*found.span(), "\n" if name in ("img", "quote") else "")


def _soft_hyphens(text: str) -> Iterator[Edit]:
    """One at a line's end becomes a plain hyphen, so that unwrapping rejoins the word."""
    for found in re.finditer(_SOFT_HYPHEN, text):
        yield Edit(*found.span(), "" if found["line_end"] is None else "-")


def _aozora_notes(text: str) -> Iterator[Edit]:
    if "［＃" not in text and "ルビ" not in text:
        return
    yield from _deletions(_AOZORA_NOTES, text)
    if colophon := re.compile(_AOZORA_COLOPHON).search(text, len(text) - 3000):
        yield Edit(*colophon.span(), "")


def _ruby(text: str) -> Iterator[Edit]:
    """Readings as Aozora Bunko and novel sites write them: 漢字《かんじ》 or ｜漢字《かんじ》."""
    # In Chinese, 《》 hold a title, even one in kana.
    if not re.search("《[ぁ-ヺ]", text) or not re.search("》[ぁ-ゖ]|[ぁ-ゖ][^《》ぁ-ゖ]{0,20}《", text):
        return
    marked = [found for found in re.finditer(_RUBY_WITH_BASE, text) if re.search("《[ぁ-ヺ]", found[0])]
    for found in marked:
        yield Edit(found.start(), found.start("base"), "")
        yield Edit(found.end("base"), found.end(), "")
    readings = list(re.finditer(_RUBY, text))
    names = sum(bool(re.search(_NAMED_WORK, text[max(0, found.start() - 2) : found.end()])) for found in readings)
    if marked or "［＃" in text or 2 * (len(readings) - names) > text.count("《"):
        yield from (Edit(*found.span(), "") for found in readings)


# Each kind of markup is looked for only in the texts that hold one of its characters.
_FINDERS: dict[_Finder, str] = {
    _tags: "<&",
    _entities: "&",
    _bbcode: "[",
    partial(_deletions, _TERMINAL_CODE): "\x1b",
    _soft_hyphens: "\xad¬",
    _aozora_notes: "＃《",
    _ruby: "《",
}
_SIGNS = [(sign, finder) for finder, signs in _FINDERS.items() for sign in signs]


def _edits_by_text(texts: Sequence[str], joined: str) -> dict[int, list[Edit]]:
    """For the texts that have markup, in their order."""
    if not (signs := [(sign, finder) for sign, finder in _SIGNS if sign in joined]):
        return {}
    ends, finders_of_text = list(accumulate(len(text) + 1 for text in texts)), defaultdict[int, set[_Finder]](set)
    for sign, finder in signs:
        start = 0
        while (place := joined.find(sign, start)) >= 0:
            finders_of_text[number := bisect_right(ends, place)].add(finder)
            start = ends[number]
    edits = defaultdict[int, list[Edit]](list)
    for number, finders in sorted(finders_of_text.items()):
        found, done = [edit for finder in finders for edit in finder(texts[number])], 0
        for edit in sorted(found, key=lambda edit: (edit.start, -edit.end)):
            if edit.start >= done:  # markup inside other markup has gone with it
                edits[number].append(edit)
                done = edit.end
    return edits


def markup_edits(texts: Sequence[str], joined: str, offsets: Ints) -> list[Edit]:
    """Edits to `joined`, which has each text at its offset, followed by a line break."""
    return [
        Edit(start + offsets.item(number), end + offsets.item(number), replacement)
        for number, edits in _edits_by_text(texts, joined).items()
        for start, end, replacement in edits
    ]


def without_markup(texts: Sequence[str]) -> list[str]:
    plain = list(texts)
    for number, edits in _edits_by_text(texts, "\n".join(texts)).items():
        plain[number] = Edits(edits).apply(Text(texts[number])).string
    return plain
