"""Subtitles: what is said, without times, numbers or styles."""

import re
from html import unescape
from itertools import groupby
from typing import IO

import pysubs2

from pipeline.reading.decoding import whole_text
from pipeline.reading.limits import Unreadable
from pipeline.reading.prose import Prose

# pysubs2 would take WebVTT's notes, styles and the names of its cues for speech.
_VTT_EXTRAS = re.compile(r"(?<=\n\n)(?:(?:NOTE|STYLE|REGION)\b.*(?:\n.+)*|.+\n(?=.*-->))")
_READINGS_AND_TIMES = re.compile(r"<rt>[^<]*(?:</rt>)?|<\d[\d:.]+>")
_RUN_ON = re.compile(r"(?<=[\w,])\n(?=[a-zа-яё])")


def subtitles(stream: IO[bytes], encoding: str | None) -> Prose:
    source = whole_text(stream, encoding)
    if source.lstrip().startswith("WEBVTT"):
        source = _READINGS_AND_TIMES.sub("", _VTT_EXTRAS.sub("", source))
    cues = pysubs2.SSAFile.from_string(source) if source.strip() else pysubs2.SSAFile()
    if not cues:
        raise Unreadable("it holds no subtitles")
    lines = (line.strip() for cue in cues if cue.is_text for line in unescape(cue.plaintext).splitlines())
    # Rolling captions repeat each line in the next cue.
    text = "\n".join(line for line, _ in groupby(filter(None, lines)))
    return Prose(_RUN_ON.sub(" ", text))
