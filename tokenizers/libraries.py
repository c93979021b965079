"""The libraries whose versions decide each adapter's results, known without loading the adapter."""

DISTRIBUTIONS = {
    "zh": ("jieba", "rjieba", "opencc", "pystemmer"),
    "ja": ("fugashi", "unidic-lite", "pystemmer"),
    "ru": ("pymorphy3", "pymorphy3-dicts-ru", "pystemmer"),
    "en": ("pystemmer",),
}
