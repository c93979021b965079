"""The export command."""

from collections.abc import Callable

from pipeline.errors import UsageError, require
from pipeline.ranking.matrix import Matrix
from pipeline.writing.matrices import save_npz, save_parquet

_SQLITE_ENDINGS = (".sqlite", ".sqlite3", ".db")


def export(make_matrix: Callable[[], Matrix], target: str, replace: bool) -> None:
    """Whatever can be refused is refused before the documents are counted."""
    name = target.lower()
    if "://" in name or name.endswith(_SQLITE_ENDINGS):
        backend = name.partition("://")[0]
        require(
            "sqlalchemy",
            "mysql"
            if backend.startswith(("mysql", "mariadb"))
            else "postgresql"
            if backend.startswith("postgres")
            else "sql",
        )
        from pipeline.writing import sql

        with sql.connected(target) as connection:
            sql.existing_tables(connection, replace)
        sql.export_tables(make_matrix(), target, replace)
    elif name.endswith(".npz"):
        save_npz(make_matrix(), target)
    elif name.endswith(".parquet"):
        require("pyarrow", "parquet")
        save_parquet(make_matrix(), target)
    else:
        raise UsageError("--output must be a database URL, or a .sqlite, .npz or .parquet file")
