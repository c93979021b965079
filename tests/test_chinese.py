"""Chinese negations, opinions, names and compounds, on model-written sentences."""

import subprocess
import sys

import pytest
from conftest import terms
from hypothesis import given
from hypothesis import strategies as st

from pipeline import Corpus


def corpus_of(text, **options):
    return Corpus.from_texts([text, "今天有雨。"], lang="zh", **options)


def keywords(text, **options):
    return terms(corpus_of(text).keywords(**options)[0])


def cases(table):
    """Lines of a text and then its keywords, with spaces between."""
    return [(text, set(wanted)) for text, *wanted in map(str.split, table.strip().splitlines())]


OPINIONS = """
送餐太慢。 送餐太慢
房间不是很干净，隔音也不太好。 房间不是很干净 隔音也不太好
这个手机一点都不好用，电池不耐用。 手机一点都不好用 电池不耐用
蓝牙老是连不上，客服不理人。 蓝牙老是连不上 客服不理人
开不了机。 开不了机
没有想象中那么好。 没有想象中那么好
我不觉得好吃。 不觉得好吃
味道不如以前好吃。 味道不如以前好吃
感觉不咋干净。 不咋干净
杯子没有异味，不漏水。 杯子没有异味 不漏水
不要胡萝卜，没给发票。 不要胡萝卜 没给发票
并不便宜，也算不上新鲜。 不便宜 算不上新鲜
包装破了，屏幕碎了。 包装破了 屏幕碎了
不是不好吃，是太咸了。 不是不好吃 太咸
不但好吃而且便宜。 好吃 便宜
不得不说，真好吃。 真好吃
态度不好，房間不乾淨，早餐很難吃。 态度不好 房間不乾淨 早餐很難吃
"""
NAMES = """
斯洛伐克总统佩列格里尼举行会谈。 斯洛伐克 佩列格里尼
习近平总书记会见了首相洪玛奈。 习近平 洪玛奈
总干事谭德塞出席。 谭德塞
美國總統川普與烏克蘭總統澤倫斯基出席。 美國 川普 烏克蘭 澤倫斯基
市長蔣萬安今天出席。 蔣萬安
首相石破茂和前首相岸田文雄出席。 石破茂 岸田文雄
主任会见河野洋平。 河野洋平
主席迪亚斯-卡内尔出席。 迪亚斯-卡内尔
约翰·F·肯尼迪出席，肯尼迪发言。 约翰·F·肯尼迪
记者陈思远、李晓彤表示。 陈思远 李晓彤
司马文静和诸葛晓明出席。 司马文静 诸葛晓明
这由李国强负责，对王小明表示感谢。 李国强 王小明
国家发展改革委表示，工业和信息化部同意。 国家发展改革委 工业和信息化部
北京和北京市。 北京
中国物流与采购联合会表示。 中国物流与采购联合会
习近平和普京出席，俄方表示。 习近平 普京
总统米尔济约耶夫出席。 米尔济约耶夫
弗拉基米尔·弗拉基米罗维奇·普京出席。 弗拉基米尔·弗拉基米罗维奇·普京
"""


@pytest.mark.parametrize(("text", "wanted"), cases(OPINIONS + NAMES.lstrip()))
def test_the_whole_list(text, wanted):
    assert set(keywords(text)) == wanted


@pytest.mark.parametrize(
    ("text", "term"),
    [
        ("不锈钢很耐用。不锈钢不生锈。不锈钢便宜。", "不锈钢"),
        ("不饱和脂肪酸的来源。本文讨论不饱和脂肪酸。", "不饱和脂肪酸"),
        ("无监督学习的来源。本文讨论无监督学习。", "无监督学习"),
        ("刚果出现埃博拉疫情。埃博拉疫情已经结束。", "埃博拉疫情"),
        ("北京推行“接诉即办”。接诉即办很受欢迎。", "接诉即办"),
        ("他们签署了《芯片与科学法案》。", "芯片与科学法案"),
    ],
)
def test_a_term_stays_whole(text, term):
    assert term in keywords(text)


@pytest.mark.parametrize(
    ("text", "scrap"),
    [
        ("开创航运新局面。", "新局面"),
        ("中韩建交三十年。", "韩建交"),
        ("乌方击退俄进攻。", "俄进攻"),
        ("首个流域型排放标准。", "流域型"),
        ("珠峰科考取得关键性成果。", "关键性"),
        ("可再生能源的装机。", "再生能源"),
        ("春和景明，游人如织。", "春和景明"),
    ],
)
def test_a_scrap_is_no_keyword(text, scrap):
    assert scrap not in keywords(text, top=50)


def test_everyday_words_are_not_people():
    assert keywords("他给我一张新卡。顾客和店主都说叶绿素的安全性高。", kind="name") == []


@given(
    st.sampled_from(["", "菜", "房间", "这个", "我觉得"]),
    st.sampled_from(["不", "不太", "不是很", "一点也不", "并不", "不怎么", "不算", "没那么", "不够", "真的不"]),
    st.sampled_from(["好吃", "新鲜", "干净", "满意", "方便", "舒服", "便宜", "划算"]),
    st.sampled_from(["", "。", "啊！", "了", " 下次再说"]),
)
def test_a_negated_word_is_searchable_but_never_counts_as_itself(subject, negation, word, end):
    corpus = corpus_of(subject + negation + word + end)
    shown = [term for term in terms(corpus.keywords()[0]) if word in term]
    assert shown and all(set("不没") & set(term) for term in shown)
    assert [row["count"] for row in corpus.terms(term=[word])] == [0]


def test_search_finds_a_negated_word():
    assert [hit["id"] for hit in corpus_of("菜不好吃。").search("好吃")[0]["hits"]] == ["0"]


@pytest.mark.parametrize(
    ("text", "typed", "count"),
    [
        ("俄罗斯国防部发言。俄国防部说。", "俄罗斯国防部", 2),
        ("不太好吃。一点也不好吃。很好吃。", "不好吃", 2),
        ("不太好吃。非常好吃。很好吃。", "好吃", 2),
        ("乌克兰国防部发言。乌国防部说。", "乌克兰国防部", 2),
        ("送餐太慢。送餐很慢。", "送餐慢", 2),
        ("没给发票。", "发票", 1),
        ("约翰·史密斯出席。史密斯说。", "约翰·史密斯", 2),
        ("教授王建国出席。王教授说。", "王建国", 2),
        ("总统佩列格里尼出席。", "佩列格里尼", 1),
    ],
)
def test_a_typed_term_is_counted(text, typed, count):
    assert corpus_of(text).explain(typed)[0]["count"] == count


def test_a_negation_on_the_users_stop_list_still_negates(tmp_path):
    (tmp_path / "stop.txt").write_text("不\n很\n新鲜\n", "utf-8")
    assert terms(corpus_of("不好吃，很新鲜。", stopwords=tmp_path / "stop.txt").keywords()[0]) == ["不好吃"]


@pytest.mark.parametrize("head", ["美味", "very tasty"])
def test_a_synonym_can_be_negated_and_is_not_lost_in_an_opinion(tmp_path, head):
    (tmp_path / "same.txt").write_text(f"{head}，好吃\n计算机，电脑\n", "utf-8")
    corpus = corpus_of("菜不好吃。我不要电脑。", synonyms=tmp_path / "same.txt")
    assert set(terms(corpus.keywords()[0])) == {"菜不好吃", "计算机"}
    assert [row["count"] for row in corpus.terms(term=[head])] == [0]
    assert terms(corpus_of("很好吃。", synonyms=tmp_path / "same.txt").keywords()[0]) == [head]


def test_opinions_fade_in_news():
    news = "港口集团昨天公布了集装箱吞吐量，铁矿石和原油的进口量同比上升，新码头将在年底投入使用。" * 3 + "航道很宽。"
    assert "航道很宽" not in keywords(news, top=5) and keywords(news, kind="opinion") == ["航道很宽"]


def test_files_in_the_working_folder_are_not_taken_for_openccs(tmp_path):
    for name in ("t2s.json", "TSCharacters.ocd2", "TSPhrases.ocd2"):
        (tmp_path / name).write_text("{}")
    code = "import pipeline; print(pipeline.Corpus.from_texts(['颱風來了。'], lang='zh').explain('台风')[0]['count'])"
    done = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True, check=False)
    assert (done.stdout, done.stderr) == ("1\n", "")
