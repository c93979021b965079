"""Choosing among a term's examples: how to spell it, and which passage to quote."""

from collections import Counter
from collections.abc import Mapping, Sequence

from pipeline.analysis.units import OPINION_END
from pipeline.keywords.meanings import tiers_of_each
from pipeline.keywords.score import KeywordOptions
from pipeline.terms.examples import Example

# Enough to make a point, and little enough to take in at a glance. A byte says about as much in any script.
_QUOTE_BYTES = 80


def _spellings(examples: Sequence[Example]) -> list[str]:
    """The best first: the commonest, and then the shortest.

    Where none has a majority, the bare word that all of them hold is better: 差 stands for 很差, 最差 and 这么差.
    """
    uses, bare = Counter(example.spelling for example in examples), examples[0].keys[0].removesuffix(OPINION_END)
    written = sorted(uses, key=lambda text: (-uses[text], len(text)))
    if len(examples[0].keys) > 1 or not all(bare in text for text in written):
        return written
    return list(dict.fromkeys([*written, bare] if 2 * uses[written[0]] > len(examples) else [bare, *written]))


def usual_spellings(examples: Mapping[int, Sequence[Example]], options: KeywordOptions) -> dict[int, str]:
    """By term: its best spelling of those that find it again when typed."""
    choices = {term: _spellings(found) for term, found in examples.items()}
    disputed: dict[str, set[str]] = {}  # by language
    for term, spellings in choices.items():
        if len(spellings) > 1:
            disputed.setdefault(examples[term][0].lang, set()).update(spellings)
    finds: set[tuple[str, int]] = set()
    for lang, typed in disputed.items():
        for spelling, tiers in zip(sorted(typed), tiers_of_each(sorted(typed), lang, options), strict=True):
            finds.update((spelling, meaning.term) for meaning in tiers[0])
    return {
        term: next((text for text in spellings if (text, term) in finds), examples[term][0].spelling)
        for term, spellings in choices.items()
    }


def quotes(examples_of_lines: Sequence[Sequence[Example]]) -> list[str]:
    """A passage for each line of one list: another each time if there is one, and best a judgement of handy length."""
    quoted: list[str] = []
    uses = Counter[str]()

    def flaws(example: Example) -> tuple[int, bool, int]:
        return uses[example.passage], not example.is_judged, abs(len(example.passage.encode()) - _QUOTE_BYTES)

    for examples in examples_of_lines:
        quoted.append(min(examples, key=flaws).passage)
        uses[quoted[-1]] += 1
    return quoted
