"""A scikit-learn transformer that takes the place of `TfidfVectorizer`."""

from collections.abc import Iterable
from itertools import pairwise, repeat
from numbers import Integral
from typing import Any, Self

import numpy as np
from scipy.sparse import csr_matrix

from pipeline.arrays import Ints, owners, sizes_of, where
from pipeline.corpus import Corpus
from pipeline.errors import UsageError, require
from pipeline.export.features import FeatureCounts, count_features, kind_weights
from pipeline.reading.wordfiles import SynonymList, WordList, synonym_sets, word_entries
from pipeline.weighting import CLASSIFYING, Scheme, Sizes, scheme_named, weigh

require("sklearn", "sklearn")
from sklearn.base import BaseEstimator, TransformerMixin  # noqa: E402
from sklearn.utils.validation import check_is_fitted  # noqa: E402


class _Texts(Corpus):
    def counted(self, scheme: str | None) -> FeatureCounts:
        if scheme is None:
            return count_features(self._read())
        matrix = self.matrix(scheme)
        return FeatureCounts(matrix.vocabulary, matrix.counts)


class TextVectorizer(TransformerMixin, BaseEstimator, auto_wrap_output_keys=None):  # type: ignore[misc, call-arg]
    """Turns strings into a sparse matrix of weights.

    By default the columns are the features that suit a classifier. With a `scheme` or `raw`, they are words alone.
    `min_df`, `max_df` and `max_features` mean what they do for `TfidfVectorizer`, and the rest what they do
    for `Corpus`. Word lists are read when it is fitted, so a pickle needs no files.
    """

    def __init__(
        self,
        lang: str = "auto",
        *,
        scheme: str | None = None,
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

    def _count(self, texts: Iterable[str]) -> FeatureCounts:
        # Positions serve as ids, whatever index a pandas column has.
        is_column = not isinstance(texts, str | bytes) and not hasattr(texts, "columns")
        with _Texts.from_texts(list(texts) if is_column else texts, jobs=self.jobs, **self._options) as corpus:
            return corpus.counted(self._scheme_name)

    @property
    def _scheme(self) -> Scheme:
        return CLASSIFYING if self._scheme_name is None else scheme_named(self._scheme_name)

    def _check_limits(self) -> None:
        if self.max_features is not None and not (isinstance(self.max_features, Integral) and self.max_features > 0):
            raise UsageError(f"max_features must be a whole number above 0, or None, not {self.max_features}")
        for name, limit in (("min_df", self.min_df), ("max_df", self.max_df)):
            if limit < 0 or (limit > 1 and not isinstance(limit, Integral)):
                raise UsageError(f"{name} must be a number of documents, or a share from 0.0 to 1.0, not {limit}")

    def fit(self, X: Iterable[str], y: object = None) -> Self:
        self.fit_transform(X)
        return self

    def fit_transform(self, X: Iterable[str], y: object = None) -> csr_matrix:
        self._check_limits()
        self._scheme_name = self.scheme or ("sklearn" if self.raw else None)
        self._options: dict[str, Any] = {
            "lang": self.lang,
            "raw": self.raw,
            "stopwords": () if self.stopwords is None else word_entries(self.stopwords),
            "terms": () if self.terms is None else word_entries(self.terms),
            "synonyms": () if self.synonyms is None else synonym_sets(self.synonyms),
        }
        names, counts = self._count(X)
        documents, df = counts.shape[0], np.bincount(counts.indices, minlength=len(names))
        least, most = (n if isinstance(n, Integral) else n * documents for n in (self.min_df, self.max_df))
        kept: Ints = np.flatnonzero((df >= least) & (df <= most))
        if self.max_features is not None:
            totals = np.bincount(counts.indices, counts.data, len(names))
            kept = np.sort(kept[np.argsort(-totals[kept], kind="stable")[: self.max_features]])
        if not len(kept):
            raise UsageError("no term is left: the texts hold only stop words, or min_df and max_df are too strict")
        self.vocabulary_ = dict(zip(map(names.__getitem__, kept.tolist()), range(len(kept)), strict=True))
        self.idf_ = self._scheme.idf(df[kept], documents)
        self._kind_weight = kind_weights(list(self.vocabulary_)) if self._scheme_name is None else 1
        self._mean_length = float(counts.sum()) / documents
        column_of_name = np.full(len(names), -1, np.int32)
        column_of_name[kept] = np.arange(len(kept))
        return self._weighed(counts, column_of_name)

    def transform(self, X: Iterable[str]) -> csr_matrix:
        check_is_fitted(self)
        names, counts = self._count(X)
        return self._weighed(counts, np.fromiter(map(self.vocabulary_.get, names, repeat(-1)), np.int32, len(names)))

    def _weighed(self, counts: csr_matrix, column_of_name: Ints) -> csr_matrix:
        documents, doc = counts.shape[0], owners(sizes_of(counts.indptr))
        sizes = Sizes(np.bincount(doc, counts.data, documents), sizes_of(counts.indptr), self._mean_length)
        column = column_of_name.take(counts.indices)
        known = where(column >= 0)
        column = column.take(known)
        idf = (self.idf_ * self._kind_weight).take(column)
        weight, _ = weigh(self._scheme, counts.data.take(known), doc.take(known), idf, sizes)
        return csr_matrix((weight, column, known.searchsorted(counts.indptr)), (documents, len(self.vocabulary_)))

    def inverse_transform(self, X: Any) -> list[Any]:
        """For each row of a matrix, the names of the columns that are not zero."""
        names, is_present = self.get_feature_names_out(), csr_matrix(X) != 0
        if is_present.shape[1] != len(names):
            raise UsageError(f"the matrix has {is_present.shape[1]} columns, and the vocabulary {len(names)}")
        return [names.take(is_present.indices[low:high]) for low, high in pairwise(is_present.indptr)]

    def get_feature_names_out(self, input_features: object = None) -> Any:
        check_is_fitted(self)
        return np.array(list(self.vocabulary_), object)
