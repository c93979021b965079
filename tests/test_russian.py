"""Russian names and opinions. The texts are model-written."""

import numpy as np
import pytest
from conftest import terms
from hypothesis import given
from hypothesis import strategies as st
from pipeline.tokenizers.ru.words import senses_of

from pipeline import Corpus
from pipeline.analysis.analyser import analyser_for
from pipeline.arrays import strings
from pipeline.options import Analysis


def keywords(text, **options):
    return terms(Corpus.from_texts([text, "Сегодня дождь."], lang="ru").keywords(**options)[0])


def cases(table):
    """A line has a text, then => and the keywords that it must show, with ! before those that it must not."""
    return pytest.mark.parametrize(("text", "wanted"), [line.split(" => ") for line in table.strip().splitlines()])


def check(text, wanted):
    shown = keywords(text)
    for term in wanted.split(" | "):
        assert term[1:] not in shown if term.startswith("!") else term in shown, shown


@cases("""
Крышка протекает. => крышка протекает
Крышка чайника протекает. => крышка чайника протекает
Купили пылесос, а он не работает. => не работает | пылесос
ПЫЛЕСОС НЕ РАБОТАЕТ!!! => пылесос не работает
Номер был очень грязный. => номер грязный
Официант был милым. => официант милый
Еда не очень вкусная, а цены слишком высокие. => еда не очень вкусная | цены слишком высокие
Телефон не держит заряд. => телефон не держит заряд
Деньги не вернули. Не рекомендую! => деньги не вернули | не рекомендую | !рекомендую
Суп не показался мне вкусным. => суп не показался мне вкусным | !вкусный
Не сказал бы, что было вкусно. => не сказал бы, что было вкусно | !вкусно
Вряд ли это удобно. => вряд ли это удобно | !удобно
Ничего хорошего. => ничего хорошего | !хороший
Ресторан рекомендовать никому не буду. => рекомендовать никому не буду
Я не в восторге. => не в восторге | !восторг
В номере нет чистых полотенец. => нет чистых полотенец | !чистые полотенца
Мест нет. => мест нет
Не только вкусно, но и недорого. => вкусно | недорого
Тем не менее кофе отличный. => кофе отличный
Вежливые официанты, уютный зал. => вежливые официанты | уютный зал
Обслуживание на высоте, завтрак так себе. => обслуживание на высоте | завтрак так себе
Bluetooth не подключается. => Bluetooth не подключается
Ждали 40 минут. => ждали 40 минут
""")
def test_opinions(text, wanted):
    check(text, wanted)


@cases("""
Василий Небензя выступил в ООН. По словам Небензи, вопрос закрыт. => Василий Небензя | !Небензя | !Небензь
Об этом сказал Небензя. => Небензя
Гол Криштиану Роналду принёс победу. Роналду забил дважды. => Криштиану Роналду | !Роналду | !Роналд
Тренер похвалил Роналду. => Роналду
Марадона приехал. Все ждали Марадону и говорили о Марадоне, а у Марадоны был выходной. => Марадона | !Марадон
Переговоры с Си Цзиньпином и Ким Чен Ыном. => Си Цзиньпин | Ким Чен Ын
Письмо Урсулы фон дер Ляйен передали Эмманюэлю Макрону. => Урсула фон дер Ляйен | Эмманюэль Макрон
Иванов Иван Иванович говорил с Петровой Анной Сергеевной. => Иван Иванов | Анна Петрова
Роман Льва Николаевича Толстого. Л. Н. Толстой писал долго. => Лев Толстой | !Толстой
Речь Джорджа Буша-младшего и музыка Николая Римского-Корсакова. => Джордж Буш-младший | Николай Римский-Корсаков
Премьер Израиля Биньямин Нетаньяху говорил с Бараком Обамой. => Израиль | Биньямин Нетаньяху | Барак Обама
Книга о Вере Глаголевой. => Вера Глаголева
Вчера Рыжиков выиграл турнир. => Рыжиков | !рыжик
Они спорили с Трампом-младшим. => Трамп-младший
Доклад Юрия Чайки обсудили. Чайка ответил. => Юрий Чайка | !чайка
Манчестер Юнайтед обыграл Реал Мадрид. => Манчестер Юнайтед | Реал Мадрид | !Мадрид
Встреча прошла в Эр-Рияде, а потом в Ростове-на-Дону. => Эр-Рияд | Ростов-на-Дону
Мы были в Нижнем Новгороде и Саудовской Аравии. => Нижний Новгород | Саудовская Аравия | !Аравия
Он работал в Российской академии наук. => Российская академия наук
Об этом пишут в Washington Post. => Washington Post | !Post
Решение принял Международный олимпийский комитет. В МОК довольны. => Международный олимпийский комитет | !МОК
Россия подписала договор. В РФ его одобрили. => Россия | !РФ
""")
def test_names(text, wanted):
    check(text, wanted)


@cases("""
Склад на ул. Садовой, стр. 2. Справки по тел. 12-34-56, схему см. на рис. 3. => склад | !ул | !стр | !тело | !рис
На гарнир подают рис. Потом приносят чай. => рис
В целом завод работает, как правило, летом. => завод | !целое | !правило
Завод закрыли, сообщает ТАСС. => завод | !ТАСС
Деньги лежат в банке. => деньги | !деньга
Храм XIX века. => храм | !XIX
""")
def test_scraps(text, wanted):
    check(text, wanted)


def count(text, term, **options):
    return Corpus.from_texts([text], lang="ru", **options).explain(term)[0]["count"]


def test_a_surname_counts_for_the_person_of_its_gender():
    text = "Сергей Иванов и Анна Иванова пришли. Иванов молчал, Иванова говорила, и Ивановой хлопали."
    assert (count(text, "Сергей Иванов"), count(text, "анна иванова"), count(text, "Анны Ивановой")) == (2, 3, 3)


def test_a_negation_does_not_count_for_its_opposite_but_its_noun_counts():
    text = "Суп вкусный. Чай не вкусный. Телефон не держит заряд."
    assert (count(text, "вкусный"), count(text, "не вкусный"), count(text, "заряд")) == (1, 1, 1)
    hits = Corpus.from_texts(["Чай не вкусный.", "Сегодня дождь."], lang="ru").search("вкусный")[0]["hits"]
    assert [hit["id"] for hit in hits] == ["0"]


def test_a_new_word_that_opens_a_sentence_is_no_name():
    text = "Нейросеть пишет код. Без нейросети долго. С нейросетью проще. Нейросетей стало много."
    assert count(text, "нейросеть") == 4 and "нейросеть" in keywords(text, kind=["noun"])


def test_a_stop_word_inside_a_negation_does_not_turn_it_into_praise():
    corpus = Corpus.from_texts(["Не особо вкусная еда."], lang="ru", stopwords=["особо"])
    assert terms(corpus.keywords()[0]) == ["еда"]


def test_kinds():
    text = "Анна Соколова купила чайник в Казани. Крышка протекает."
    assert set(keywords(text, kind=["name"])) == {"Анна Соколова", "Казань"}
    assert keywords(text, kind=["opinion"]) == ["крышка протекает"]


def test_an_adjective_is_part_of_a_term_in_an_impersonal_text():
    text = "Реакторы на быстрых нейтронах строят на Урале. " + "Станция даёт ток заводам и посёлкам области. " * 6
    assert "быстрые нейтроны" in keywords(text, kind=["noun"])


def test_a_script_in_an_article_gives_no_keywords():
    text = (
        "Хоккеисты выиграли турнир и получили медали. " * 12 + "\nvar player = jwplayer(box); player.setup(ga, href);"
    )
    assert not [term for term in keywords(text) if term.isascii()]


@pytest.mark.parametrize(("typed", "shown"), [("киев", "Киев"), ("КИЕВ", "Киев"), ("анна соколова", "Анна Соколова")])
def test_a_listed_name_keeps_its_spelling_in_any_case(typed, shown):
    corpus = Corpus.from_texts(["Мы видели Анну Соколову в Киеве."], lang="ru", terms=[typed])
    assert terms(corpus.keywords()[0])[0] == shown


def test_a_listed_word_is_not_mistaken_for_another():
    text = "Он привёз кий из Киева, и киев ему понравился."
    assert (count(text, "Киев", terms=["киев"]), count(text, "кий", terms=["киев"])) == (2, 1)


WORDS = """не ни нет без очень слишком был в на и что раз через 40 минут я так себе вкусный вкусной вкусно
грязным большой суп супа воды высоте работает понравился ждали могу назвать сказал спасибо
Анна Ивановой Иванов Петрович В Си Ким фон Роналду Белый Белом дом
Совет Федерации Манчестер Юнайтед России РФ МОК академия наук New York рис . , ! « » " — /"""
texts = st.lists(st.sampled_from([*WORDS.split(), "\n"]), max_size=25).map(" ".join)


def units(docs):
    analyser = analyser_for("ru", Analysis("ru"))
    tokens = analyser.regroup(analyser.tokenize(docs))
    assert (tokens.start[1:] >= tokens.end[:-1]).all()
    found = list(zip(tokens.doc.tolist(), tokens.lexicon.key[tokens.word], tokens.role.tolist(), strict=True))
    return [[unit[1:] for unit in found if unit[0] == doc] for doc in range(len(docs))]


@given(st.lists(texts, min_size=1, max_size=4))
def test_units_lie_apart_and_do_not_depend_on_other_documents(docs):
    assert units(docs) == [units([doc])[0] for doc in docs]
    assert all(term.strip() for row in Corpus.from_texts([*docs, "кот"], lang="ru").keywords() for term in terms(row))


@pytest.mark.parametrize("word", ["Биткоин", "Игиловцы", "Лигачемпионов", "Безвиз", "Хайпа"])
def test_a_word_is_analysed_alike_whatever_else_is_new_beside_it(word):
    alone, beside = senses_of(strings([word])), senses_of(strings([word, word.lower(), word.upper()]))
    assert alone.lists(np.arange(1)) == beside.lists(np.arange(1))


@pytest.mark.parametrize(
    ("text", "lemma"),
    [("Морпехи высадились. С морпехами шёл морпех.", "морпех"), ("Азовцы ушли. Говорили с азовцами.", "азовец")],
)
def test_an_unknown_plural_that_opens_a_sentence_follows_the_documents_other_forms(text, lemma):
    assert Corpus.from_texts([text], lang="ru").tokens()[0]["tokens"][0]["term"] == lemma
