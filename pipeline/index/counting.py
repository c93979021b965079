"""The second half of an update: stored texts get their languages, and are counted into segments."""

from collections.abc import Callable, Iterator, Mapping, Sequence

import numpy as np

from pipeline.analysis.batches import Languages, identify
from pipeline.analysis.languages import VERDICT, named, settled
from pipeline.arrays import Ints, where
from pipeline.execution.runner import Runner
from pipeline.index import segments
from pipeline.index.blocks import unpack, unpacked_size
from pipeline.index.changes import Changes
from pipeline.index.database import SLOT, Database
from pipeline.options import AUTO, LANGUAGES, Analysis
from pipeline.reading.catalog import LARGEST_BATCH
from pipeline.reporting import Reporter

_SMALLEST_SEGMENT = 1 << 19


def _identify(packed_texts: list[bytes], analysis: Analysis) -> Languages:
    return identify(list(map(unpack, packed_texts)), analysis)


def text_sizes(database: Database, slots: Sequence[int]) -> dict[int, int]:
    heads = database.by_slot("texts", "slot, substr(text, 1, 18)", slots)
    with database.decoding():
        return {slot: unpacked_size(head) for slot, head in heads}


class Counting:
    def __init__(self, database: Database, analysis: Analysis, runner: Runner, reporter: Reporter) -> None:
        self._database, self._analysis, self._runner, self._reporter = database, analysis, runner, reporter
        self._unsupported: dict[int, str] = {}  # by slot

    def run(self, changes: Changes, sizes: Mapping[int, int], meanwhile: Callable[[], None]) -> None:
        """Count the texts that have `sizes`, by slot. `meanwhile` must write the documents' names."""
        database = self._database
        self._runner.expect(sum(sizes.values()))
        if self._analysis.lang == AUTO:
            language_of_slot = self._languages(changes, self._verdicts(changes.next_slot, sizes))
            # New neighbours can settle an old document's language otherwise.
            recounted = self._counted_otherwise(language_of_slot)
            segments.drop_counts(database, recounted)
            sizes = {**sizes, **text_sizes(database, recounted.tolist())}
        else:
            language_of_slot = np.full(changes.next_slot, LANGUAGES.index(self._analysis.lang))
        self._count(np.array(list(sizes), SLOT), np.array(list(sizes.values()), np.int64), language_of_slot, meanwhile)
        names = [name for (name,) in database.by_slot("documents", "name", list(self._unsupported))]
        self._reporter.unsupported(dict(zip(names, self._unsupported.values(), strict=True)))

    def _packed_texts(self, slots: Ints) -> list[bytes]:
        return [text for (text,) in self._database.by_slot("texts", "CAST(text AS BLOB)", slots.tolist())]

    def _verdicts(self, slot_count: int, sizes: Mapping[int, int]) -> Ints:
        """By slot, what each text alone says of its language. These are stored, so only new texts are looked at."""
        verdicts, stored = np.zeros(slot_count, VERDICT), self._database.array("verdicts", VERDICT)
        verdicts[: len(stored)] = stored
        slots = np.array(list(sizes), SLOT)
        runs = [slots[run] for run in segments.runs_of(list(sizes.values()), LARGEST_BATCH)]
        jobs = ((self._packed_texts(run), self._analysis) for run in runs)
        for run, found in zip(runs, self._runner.map(_identify, jobs), strict=True):
            verdicts[run] = found.verdicts
            self._unsupported |= {int(run[doc]): name for doc, name in found.unsupported.items()}
        self._database.set_array("verdicts", verdicts)
        return verdicts

    def _languages(self, changes: Changes, verdicts: Ints) -> Ints:
        """By slot, each document's place in `LANGUAGES`, or -1 where there is no document."""
        language_of_slot = np.full(len(verdicts), -1)
        for records in changes.by_source.values():
            slots = np.array([record.slot for record in records], SLOT)
            language_of_slot[slots] = settled(verdicts[slots], [record.file for record in records])
        return language_of_slot

    def _counted_otherwise(self, language_of_slot: Ints) -> Ints:
        is_wrong, codes = np.zeros(len(language_of_slot), bool), np.array(LANGUAGES, "S")
        for segment in segments.segments_in(self._database):
            is_wrong[segment.slots] = codes[language_of_slot[segment.slots]] != segment.profiles["lang"]
        return where(is_wrong & (language_of_slot >= 0))

    def _count(self, slots: Ints, sizes: Ints, language_of_slot: Ints, meanwhile: Callable[[], None]) -> None:
        runner, total = self._runner, int(sizes.sum())
        runner.expect(total)
        size = segments.FULL_SEGMENT if total < 2 * _SMALLEST_SEGMENT else total // runner.workers + 16 * len(sizes)
        runs = segments.runs_of(sizes, min(segments.FULL_SEGMENT, max(_SMALLEST_SEGMENT, size)))

        def jobs() -> Iterator[tuple[list[bytes], list[str], Analysis]]:
            for run in runs:
                yield self._packed_texts(slots[run]), named(language_of_slot[slots[run]]), self._analysis
            meanwhile()  # while the workers are busy with the last segments

        results = self._reporter.track(runner.map(segments.analyse_segment, jobs()), len(runs), "counting")
        for run, packed in zip(runs, results, strict=True):
            segments.write_segment(self._database, slots[run], int(sizes[run].sum()), packed)
