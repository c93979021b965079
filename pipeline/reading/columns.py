"""Finding a table's text and id columns."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from pipeline.options import ReadOptions
from pipeline.reading.documents import NO_COLUMNS, Document
from pipeline.reading.limits import Unreadable

_TEXT_NAMES = frozenset(
    """text content contents body fulltext bodytext article articletext document message comment review reviewtext
    文本 正文 内容 內容 文章 全文 内文 內文 文本内容 文章内容 新闻内容 评论 評論 评论内容
    本文 テキスト 記事 記事本文 コメント レビュー
    текст содержание содержимое статья текстстатьи текстновости сообщение комментарий отзыв текстотзыва""".split()
)
# The first kind that a table has wins.
_ID_NAMES = (
    ["id"],
    "docid documentid uid uuid 编号 編號 文档编号 文档id 标识 識別子 文書id 記事id 文書番号 番号".split()
    + "ид идентификатор".split(),
    "序号 序號 通番 no номер noпп код".split(),
)
_PROSE = re.compile(r"[^\W\d_]{2}\W+(?:\w+\W+){2}\w|[\u3040-\u9fff][\u3000-\u9fff，]{7}")


def folded(name: str) -> str:
    """A column name without its case, width, spaces and punctuation."""
    plain = unicodedata.normalize("NFKC", name).casefold()
    return "".join(filter(str.isalnum, plain)) or plain.strip()


def is_prose(cell: str) -> bool:
    return bool(_PROSE.search(cell[:200])) and "://" not in cell[:10]


def names_text(cells: Sequence[str], options: ReadOptions) -> bool:
    """Whether a row can be the header, because it names a column that we are looking for."""
    wanted = set(map(folded, options.text_columns)) or _TEXT_NAMES
    return any(len(cell) < 100 and folded(cell) in wanted for cell in cells)


def matching(name: str, names: Sequence[str]) -> list[str]:
    return [name] if name in names else [other for other in names if folded(other) == folded(name)]


class Columns(NamedTuple):
    text: tuple[str, ...]
    id: str | None

    def document(self, file: str, row: int, cells: dict[str, str]) -> Document:
        """Takes its own columns out of `cells`, and keeps the rest."""
        own_id = cells.get(self.id, "").strip() if self.id else None
        if len(self.text) == 1:
            text = cells.pop(self.text[0], "")
        else:
            text = "\n".join(filter(None, [cells.pop(name, "") for name in self.text]))
        cells.pop(self.id or "", None)
        return Document(file, text, row, own_id, cells or NO_COLUMNS)


def choose_columns(names: Sequence[str], sample: Sequence[Mapping[str, str]], options: ReadOptions) -> Columns:
    listed = f"its columns are {', '.join(repr(name[:40]) for name in names[:30])}"

    def named(name: str, option: str) -> str:
        if len(found := matching(name, names)) != 1:
            raise Unreadable(f"{'several columns match' if found else 'no column matches'} {option} '{name}'; {listed}")
        return found[0]

    if options.id_column:
        id_column = named(options.id_column, "--id-column")
    else:
        id_column = next((name for kind in _ID_NAMES for name in names if folded(name) in kind), "")
    if options.text_columns:
        return Columns(tuple(named(name, "--text-column") for name in options.text_columns), id_column or None)
    others = [name for name in names if name != id_column]
    known = [name for name in others if folded(name.partition(" (")[0]) in _TEXT_NAMES]
    prose = [name for name in others if any(is_prose(cells.get(name, "")) for cells in sample)]
    if len(known) > 1 and "text" in known and "text (2)" not in known:
        known = ["text"]
    if len(found := known or (others if len(names) == 1 else prose)) == 1:
        return Columns((found[0],), id_column or None)
    raise Unreadable(f"cannot tell which column holds the text; {listed}; choose with --text-column")
