"""English keywords keep their meaning. The sentences are model-written."""

import pytest
from grouping import grouped
from hypothesis import given
from hypothesis import strategies as st

from pipeline import Corpus


def keywords(text, **options):
    return [keyword["term"] for keyword in Corpus.from_texts([text], lang="en").keywords(**options)[0]["keywords"]]


def count(text, term):
    return Corpus.from_texts([text], lang="en").terms(term=[term])[0]["count"]


LEADS = {
    "The charger does not work.": "charger does not work",
    "It wasn’t clean.": "not clean",
    "There was no hot water.": "no hot water",
    "It no longer charges.": "no longer charges",
    "It is not easy to use.": "not easy to use",
    "I don't think it is good.": "don't think it is good",
    "The screen is too dim.": "screen is too dim",
    "The beds were comfortable.": "beds were comfortable",
    "The handle broke after a week.": "handle broke",
    "It is easy to clean.": "easy to clean",
    "Great battery life!": "Great battery life",
    "President Barack Obama left.": "Barack Obama",
    "We met Prime Minister Narendra Modi.": "Narendra Modi",
    "We read J. K. Rowling.": "J. K. Rowling",
    "They quote John F. Kennedy's words.": "John F. Kennedy",
    "We heard Ludwig van Beethoven.": "Ludwig van Beethoven",
    "She left the Bank of England.": "Bank of England",
    "She left George Washington University.": "George Washington University",
    "We saw a dragonfly.": "dragonfly",
    "Finally we quickly ate the jelly in it.": "jelly",
    "We briefly saw Kimberly.": "Kimberly",
}


@pytest.mark.parametrize(("text", "term"), LEADS.items())
def test_the_leading_keyword(text, term):
    assert keywords(text)[0] == term
    assert count(text, term) == 1


def test_a_negated_word_does_not_count_but_is_found():
    text = "It doesn't work. It did not work. It never worked."
    assert (count(text, "work"), count(text, "not work")) == (0, 3)
    assert len(Corpus.from_texts([text, "It rains."], lang="en").search("work")[0]["hits"]) == 1


def test_not_only_is_no_negation():
    assert not any("not" in term for term in keywords("It is not only comfortable but also cheap."))


def test_a_surname_counts_for_the_full_name():
    text = "Angela Merkel spoke. Chancellor Merkel smiled, and Merkel left."
    assert count(text, "Angela Merkel") == 3
    assert "Merkel" not in keywords(text)


def test_neighbours_give_verbs_away():
    assert sorted(keywords("They worship fabrics depicting the harvest.")) == ["fabrics", "harvest"]


PIECES = (
    "the room is was not no isn't does work very good clean to use broke John F . van Smith Bank of Dr 07 \n".split(" ")
)


@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=10).map(" ".join), min_size=1, max_size=4))
def test_a_document_is_grouped_alike_in_any_company(docs):
    assert grouped("en", docs) == [grouped("en", [text])[0] for text in docs]
