"""The word lists in stopwords/."""

import os
from functools import cache

# The folders lie side by side both in a checkout and in the installed package.
_FOLDER = os.path.join(os.path.dirname(os.path.dirname(__file__)), "stopwords")


@cache
def word_list(name: str) -> frozenset[str]:
    with open(os.path.join(_FOLDER, f"{name}.txt"), encoding="utf-8") as file:
        return frozenset(word for line in file for word in line.partition("#")[0].split())
