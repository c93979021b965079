"""One text in one call. These take the same steps as a `Corpus`, without its reading, storing and workers."""

from typing import Unpack

from pipeline.analysis.batches import tokenize_batch
from pipeline.analysis.chars import encodable
from pipeline.analysis.roles import Role
from pipeline.arguments import NEW_TEXT_ID, Texts, keyword_options, language_of
from pipeline.errors import UsageError
from pipeline.inputs import Inputs, Options
from pipeline.keywords.candidates import CandidateCounter
from pipeline.keywords.passes import lone_frequencies
from pipeline.keywords.ranking import keyword_rows
from pipeline.options import Analysis
from pipeline.reporting import Reporter
from pipeline.rows import Keyword


def _prepared(text: str, options: Options) -> tuple[str, str, Analysis]:
    if not isinstance(text, str):
        raise UsageError(f"give one string, not {type(text).__name__}; Corpus.from_texts takes several")
    text, analysis = encodable(str(text)), Inputs(options).analysis
    return text, language_of(text, analysis, Reporter()), analysis


def extract_keywords(
    text: str,
    top: int = 10,
    *,
    scheme: str | None = None,
    plain: bool = False,
    kind: Texts = (),
    **options: Unpack[Options],
) -> list[Keyword]:
    """A text's keywords, best first, as a corpus of this text alone gives them.

    >>> extract_keywords("弁護士が半導体について話した。", top=1)[0]["term"]
    '弁護士'
    """
    text, lang, analysis = _prepared(text, options)
    chosen = keyword_options(analysis, top, scheme, plain, kind)
    batch = CandidateCounter(chosen.plain).of_texts([text], [lang], analysis)
    return keyword_rows(batch, [NEW_TEXT_ID], lone_frequencies(batch), chosen)[0]["keywords"]


def tokenize(text: str, **options: Unpack[Options]) -> list[str]:
    """A text's words as they are written, in order and without overlaps. Punctuation is left out."""
    text, lang, analysis = _prepared(text, options)
    words = list[str]()
    for section in tokenize_batch([text], [lang], analysis, spans=True):
        assert section.tokens.spans is not None
        done = 0
        for start, end in section.tokens.spans[:, section.tokens.role != Role.MARK].T.tolist():
            # One character can be cleaned into several words, as ㍿ is.
            if start >= done and any(map(str.isalnum, word := text[start:end])):
                words.append(word)
                done = end
    return words
