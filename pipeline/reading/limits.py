"""The limits on input, each well above real use. docs/input.md states them."""

DOCUMENT_BYTES = 256 << 20
# An archive may expand to the larger of these two.
EXPANDED_BYTES = 256 << 20
EXPANSION_RATIO = 100
JSON_DEPTH = 100
SHEET_CELLS = 100_000_000  # calamine enforces it


class Unreadable(Exception):
    """A file cannot be read. The message gives the cause, and the caller names the file."""


def too_large(what: str) -> str:
    return f"{what} is over the limit of {DOCUMENT_BYTES >> 20} MB for one document"


def check_expansion(expanded: int, packed: int) -> None:
    if expanded > max(EXPANDED_BYTES, EXPANSION_RATIO * packed):
        raise Unreadable(
            f"it expands to over {EXPANDED_BYTES >> 20} MB and over {EXPANSION_RATIO} times its size, "
            "which is the limit for an archive; unpack it first"
        )
