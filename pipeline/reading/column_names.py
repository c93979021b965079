"""What people call their columns, in the four languages. Every name here is folded."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import chain

BODY_NAMES = frozenset(
    """text content contents body fulltext bodytext articletext reviewtext
    文本 正文 内容 內容 全文 内文 內文 文本内容 文章内容 新闻内容 评论内容 評論內容 本文 テキスト 記事本文
    текст содержание содержимое текстстатьи текстновости текстотзыва""".split()
)
# These usually name the text too, but may name a note beside it.
TEXT_NAMES = BODY_NAMES | frozenset(
    """article document message comment review 文章 评论 評論 記事 コメント レビュー
    статья сообщение комментарий отзыв""".split()
)
ABSTRACT_NAMES = frozenset("abstract 摘要 抄録 要旨 аннотация реферат".split())
# The first kind that a table has wins.
ID_NAMES = (
    ["id"],
    "docid documentid uid uuid 编号 編號 文档编号 文档id 标识 識別子 文書id 記事id 文書番号 番号".split()
    + "ид идентификатор".split(),
    "序号 序號 通番 no номер noпп код".split(),
)
TITLE_NAMES = (
    """title headline articletitle newstitle posttitle reviewtitle reviewheadline
    标题 標題 新闻标题 新聞標題 文章标题 评论标题 题目 題目 篇名 タイトル 記事タイトル レビュータイトル 題名 表題 見出し
    заголовок заглавие заголовокстатьи заголовокновости названиестатьи""".split(),
    "subject heading 主旨 邮件主题 件名 темаписьма".split(),
)
DATE_NAMES = (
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
# These name a title where the rows differ in them, and otherwise a product or a topic.
LOOSE_TITLE_NAMES = frozenset("主题 主題 テーマ название тема".split())
DATE_WORD = re.compile(
    r"^(?!.*(?:birth|生年|出生|рожден))(?:date|дата|время|.*(?:date|time|dat|日期|时间|時間|日時|日)$)"
)

# Words for something written. They end a name, or in Russian start it: `Customer feedback`, `Текст обращения`.
_WRITINGS = """text content body comment review message feedback abstract description summary answer response reply
    question query sentence paragraph passage context tweet post note remark opinion complaint suggestion reason
    transcript caption verbatim story article document detail 文本 正文 内容 內容 评论 評論 评价 評價 留言 反馈 回饋
    意见 意見 建议 建議 摘要 描述 简介 簡介 说明 說明 备注 備註 回答 答案 回复 问题 問題 句子 原因 本文
    テキスト コメント レビュー 口コミ クチコミ 感想 要望 記述 質問 概要 抄録 要旨 説明 備考 理由 発言 文章 記事
    ツイート""".split()
_RUSSIAN_WRITINGS = """текст отзыв комментари сообщени описани аннотаци ответ вопрос мнени жалоб обращени примечани
    пожелани предложени новост""".split()
_WRITING = re.compile(rf"(?:{'|'.join(_WRITINGS)})s?\d*$|^(?:{'|'.join(_RUSSIAN_WRITINGS)})")
_OTHER_NAMES = """name author user username customer label category type tag tags rating score stars sentiment product
    source url link city country status lang language key index class topic 姓名 名称 名稱 作者 用户 用戶 标签 標籤 类别
    類別 分类 分類 类型 评分 評分 商品 产品 產品 来源 城市 名前 氏名 著者 商品名 製品 カテゴリ カテゴリー ラベル
    評価 種別 имя фио автор клиент пользователь категория тип метка оценка рейтинг товар
    продукт источник город статус""".split()
USUAL_NAMES = frozenset(
    chain(TEXT_NAMES, LOOSE_TITLE_NAMES, _WRITINGS, _OTHER_NAMES, *ID_NAMES, *TITLE_NAMES, *DATE_NAMES)
)
PROMPT_ENDINGS = ("?", "？", ":", "：", "ください", "ください。")
LONGEST_NAME = 300  # a survey's question can be a name


def folded(name: str) -> str:
    """A column name without its case, width, spaces and punctuation."""
    plain = unicodedata.normalize("NFKC", name[:LONGEST_NAME]).casefold()
    return "".join(filter(str.isalnum, plain)) or plain.strip()


def names_writing(name: str) -> bool:
    return name.endswith(PROMPT_ENDINGS) or bool(_WRITING.search(folded(name)))


def names_text(cells: Sequence[str], given: Sequence[str]) -> bool:
    """Whether one of the cells is the name given for the text column, or with none given, a usual one."""
    wanted = set(map(folded, given)) or TEXT_NAMES
    return not wanted.isdisjoint(map(folded, cells))
