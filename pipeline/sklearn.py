"""A scikit-learn transformer that takes the place of `TfidfVectorizer`."""

from collections.abc import Iterable
from numbers import Integral
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from scipy.sparse import csr_matrix

from pipeline.arrays import Ints, owners, sizes_of
from pipeline.corpus import Corpus
from pipeline.errors import UsageError, require
from pipeline.reading.wordfiles import SynonymList, WordList, synonym_sets, word_entries
from pipeline.weighting import Sizes, scheme_named, weigh

require("sklearn", "sklearn")
from sklearn.base import BaseEstimator, TransformerMixin  # noqa: E402
from sklearn.utils.validation import check_is_fitted  # noqa: E402

if TYPE_CHECKING:
    from pipeline.export.matrix import Matrix


class TextVectorizer(TransformerMixin, BaseEstimator, auto_wrap_output_keys=None):  # type: ignore[misc, call-arg]
    """Turns strings into a sparse matrix of word weights.

    `min_df`, `max_df` and `max_features` mean what they do for `TfidfVectorizer`, and the rest what they do
    for `Corpus`. Word lists are read when it is fitted, so a pickle needs no files.
    """

    def __init__(
        self,
        lang: str = "auto",
        *,
        scheme: str = "sklearn",
        min_df: float = 1,
        max_df: float = 1.0,
        max_features: int | None = None,
        stopwords: WordList | None = None,
        terms: WordList | None = None,
        synonyms: SynonymList | None = None,
        raw: bool = False,
        jobs: int | None = None,
    ) -> None:
        self.lang, self.scheme, self.raw, self.jobs = lang, scheme, raw, jobs
        self.min_df, self.max_df, self.max_features = min_df, max_df, max_features
        self.stopwords, self.terms, self.synonyms = stopwords, terms, synonyms

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags

    def _count(self, texts: Iterable[str]) -> "Matrix":
        # Positions serve as ids, whatever index a pandas column has.
        is_column = not isinstance(texts, str | bytes) and not hasattr(texts, "columns")
        with Corpus.from_texts(list(texts) if is_column else texts, jobs=self.jobs, **self._options) as corpus:
            return corpus.matrix(self.scheme)

    def fit(self, X: Iterable[str], y: object = None) -> Self:
        self.fit_transform(X)
        return self

    def fit_transform(self, X: Iterable[str], y: object = None) -> csr_matrix:
        self._options: dict[str, Any] = {
            "lang": self.lang,
            "raw": self.raw,
            "stopwords": word_entries(self.stopwords or ()),
            "terms": word_entries(self.terms or ()),
            "synonyms": synonym_sets(self.synonyms or ()),
        }
        matrix = self._count(X)
        counts, documents = matrix.counts, len(matrix.ids)
        df = np.bincount(counts.indices, minlength=counts.shape[1])
        least, most = (n if isinstance(n, Integral) else n * documents for n in (self.min_df, self.max_df))
        kept: Ints = np.flatnonzero((df >= least) & (df <= most))
        totals = np.bincount(counts.indices, counts.data, counts.shape[1])
        kept = np.sort(kept[np.argsort(-totals[kept], kind="stable")[: self.max_features]])
        if not len(kept):
            raise UsageError("no term is left: the texts hold only stop words, or min_df and max_df are too strict")
        self.vocabulary_ = {matrix.vocabulary[term]: column for column, term in enumerate(kept.tolist())}
        self.idf_ = scheme_named(self.scheme).idf(df[kept], documents)
        self._mean_length = float(counts.sum()) / documents
        return self._weighed(matrix)

    def transform(self, X: Iterable[str]) -> csr_matrix:
        check_is_fitted(self)
        return self._weighed(self._count(X))

    def _weighed(self, matrix: "Matrix") -> csr_matrix:
        counts, scheme, documents = matrix.counts, scheme_named(self.scheme), len(matrix.ids)
        doc = owners(sizes_of(counts.indptr))
        sizes = Sizes(np.bincount(doc, counts.data, documents), sizes_of(counts.indptr), self._mean_length)
        column = np.array([self.vocabulary_.get(term, -1) for term in matrix.vocabulary], np.int32)[counts.indices]
        doc, count, column = doc[column >= 0], counts.data[column >= 0], column[column >= 0]
        weight, _ = weigh(scheme, count, doc, self.idf_[column], sizes)
        return csr_matrix((weight, (doc, column)), (documents, len(self.vocabulary_)))

    def get_feature_names_out(self, input_features: object = None) -> Any:
        check_is_fitted(self)
        return np.array(list(self.vocabulary_), object)
