"""Finding a table's text, id, title and date columns."""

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
_TITLE_NAMES = (
    """title headline articletitle newstitle posttitle reviewtitle reviewheadline
    标题 標題 新闻标题 新聞標題 文章标题 评论标题 题目 題目 篇名 タイトル 記事タイトル レビュータイトル 題名 表題 見出し
    заголовок заглавие заголовокстатьи заголовокновости названиестатьи""".split(),
    "subject heading 主旨 邮件主题 件名 темаписьма".split(),
)
_DATE_NAMES = (
    """date published publishedat publisheddate publishdate publishtime publicationdate pubdate pubtime datepublished
    posted postedat postdate reviewdate 日期 发布时间 發布時間 發佈時間 发布日期 發布日期 發佈日期
    发表时间 發表時間 发表日期
    评论时间 評論時間 评论日期 评价时间 日付 投稿日 投稿日時 公開日 公開日時 掲載日 配信日 配信日時 発行日 年月日
    дата датапубликации датаотзыва опубликовано""".split(),
    """created createdat createddate createdon createdutc createtime createdtime creationdate datecreated datetime
    timestamp sent sentat submitted submittedat 创建时间 创建日期 提交时间 日時 作成日 作成日時 登録日 回答日 回答日時
    受付日 タイムスタンプ датасоздания датаивремя датаобращения отметкавремени""".split(),
    "time 时间 時間 время".split(),
)
_WITHIN_WORD = re.compile(r"[^\W\u3040-\u9fff]{2}")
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
    id: str = ""
    title: str = ""
    date: str = ""
    title_leads: bool = False  # whether the title is analysed, as the first line of the text

    def document(self, file: str, row: int, cells: dict[str, str]) -> Document:
        """Takes the text and the id out of `cells`, and keeps the rest."""
        text_names, id_name, title_name, date_name, title_leads = self
        given_id = cells.get(id_name, "").strip() if id_name else None
        title = cells.get(title_name, "").strip() if title_name else ""
        date = cells.get(date_name, "").strip() if date_name else ""
        if len(text_names) == 1:
            text = cells.pop(text_names[0], "")
        else:
            text = "\n".join(filter(None, [cells.pop(name, "") for name in text_names]))
        if title and title_leads and not _starts_with(text, title):
            text = f"{title}\n{text}" if text else title
        if id_name and id_name != title_name and id_name != date_name:
            cells.pop(id_name, None)
        return Document(file, text, row, given_id, cells or NO_COLUMNS, title, date)


def _starts_with(text: str, title: str) -> bool:
    """The title `Good` does not start `Goodbye`."""
    text = text.lstrip()
    return text.startswith(title) and not _WITHIN_WORD.match(text, len(title) - 1)


def _usual(kinds: Sequence[Sequence[str]], names: Sequence[str]) -> str:
    return next((name for kind in kinds for name in names if folded(name) in kind), "")


def choose_columns(names: Sequence[str], sample: Sequence[Mapping[str, str]], options: ReadOptions) -> Columns:
    listed = f"its columns are {', '.join(repr(name[:40]) for name in names[:30])}"

    def named(name: str, option: str) -> str:
        if len(found := matching(name, names)) != 1:
            raise Unreadable(f"{'several columns match' if found else 'no column matches'} {option} '{name}'; {listed}")
        return found[0]

    id_column = named(options.id_column, "--id-column") if options.id_column else _usual(_ID_NAMES, names)
    title = named(options.title_column, "--title-column") if options.title_column else _usual(_TITLE_NAMES, names)
    date = named(options.date_column, "--date-column") if options.date_column else _usual(_DATE_NAMES, names)
    if options.text_columns:
        return Columns(tuple(named(name, "--text-column") for name in options.text_columns), id_column, title, date)
    others = [name for name in names if name != id_column]
    known = [name for name in others if folded(name.partition(" (")[0]) in _TEXT_NAMES]
    prose = [name for name in others if name != date and any(is_prose(cells.get(name, "")) for cells in sample)]
    prose = [name for name in prose if name != title] or ([title] if title else [])
    if len(known) > 1 and "text" in known and "text (2)" not in known:
        known = ["text"]
    if len(found := known or (others if len(names) == 1 else prose)) == 1:
        return Columns((found[0],), id_column, title, date, title_leads=title != found[0])
    raise Unreadable(f"cannot tell which column holds the text; {listed}; choose with --text-column")
