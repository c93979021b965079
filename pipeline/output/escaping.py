"""Users' text stays text: in a terminal, in a spreadsheet and in JSON."""

import re
from collections.abc import Iterable
from typing import Any

import orjson

# Control characters, and those that reorder the text around them.
_COMMANDS = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
# JSON escapes the first 32 itself. Patterns that start with a literal are searched at memory speed.
_COMMANDS_IN_JSON = list(map(re.compile, (rb"\x7f", rb"\xc2[\x80-\x9f]", rb"\xe2(?:\x80[\xa8-\xae]|\x81[\xa6-\xa9])")))
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|\t")
_PASSWORD = re.compile(r"(?<=://)([^\s/:@]*):\S*@|(password|passwd|pwd)=[^\s&]*", re.IGNORECASE)


def inert(text: str) -> str:
    """With control characters spelled out, apart from tabs and line breaks."""
    return text if text.isprintable() else _COMMANDS.sub(lambda found: ascii(found[0])[1:-1], text)


def one_line(text: str) -> str:
    return text if text.isprintable() else inert(re.sub("[\t\n\r]", " ", text))


def spreadsheet_text(text: str) -> str:
    text = inert(text)
    return f"'{text}" if _FORMULA.match(text) else text


def without_passwords(message: str) -> str:
    return _PASSWORD.sub(lambda found: f"{found[2]}=***" if found[2] else f"{found[1]}:***@", message)


def json_lines(rows: Iterable[Any], _chunk: int = 0) -> bytes:
    lines = b"".join([orjson.dumps(row, option=orjson.OPT_APPEND_NEWLINE) for row in rows])
    for commands in _COMMANDS_IN_JSON:
        lines = commands.sub(lambda found: b"\\u%04x" % ord(found[0].decode()), lines)
    return lines
