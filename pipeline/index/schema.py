"""The tables of an index. docs/index.md describes them."""

FORMAT_VERSION = 2
APPLICATION_ID = int.from_bytes(b"TFIX")

TABLES = {
    "settings": "name TEXT PRIMARY KEY, value NOT NULL",
    "sources": "id INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE, label TEXT NOT NULL, intake TEXT NOT NULL, "
    "relative TEXT",
    "documents": "slot INTEGER PRIMARY KEY, source INTEGER NOT NULL, file TEXT NOT NULL, own_id TEXT NOT NULL, "
    "digest INTEGER NOT NULL, name TEXT NOT NULL",
    "files": "source INTEGER NOT NULL, file TEXT NOT NULL, stamp INTEGER NOT NULL, lines BLOB, ids BLOB, "
    "UNIQUE (source, file)",
    "texts": "slot INTEGER PRIMARY KEY, text BLOB NOT NULL",
    "details": "field TEXT NOT NULL, block INTEGER NOT NULL, cells BLOB NOT NULL, UNIQUE (block, field)",
    "segments": "id INTEGER PRIMARY KEY, size INTEGER NOT NULL, slots BLOB NOT NULL, profiles BLOB NOT NULL",
    "postings": "segment INTEGER NOT NULL, layer INTEGER NOT NULL, bucket INTEGER NOT NULL, block BLOB NOT NULL, "
    "UNIQUE (layer, bucket, segment)",
}


def creation(table: str) -> str:
    return f"CREATE TABLE {table} ({TABLES[table]})"


SCHEMA = ";".join(
    [
        f"PRAGMA application_id = {APPLICATION_ID}",
        f"PRAGMA user_version = {FORMAT_VERSION}",
        *map(creation, TABLES),
        "CREATE INDEX documents_by_name ON documents (name)",
    ]
)
