"""Choosing where the matrix goes."""

from collections.abc import Callable

from pipeline.errors import UsageError, require
from pipeline.export.files import save_npz, save_parquet
from pipeline.export.matrix import Matrix

_SQLITE_ENDINGS = (".sqlite", ".sqlite3", ".db")


def export(make_matrix: Callable[[], Matrix], target: str, replace: bool) -> None:
    """Whatever can be refused is refused before the documents are counted."""
    name = target.lower()
    if "://" in name or name.endswith(_SQLITE_ENDINGS):
        extra = (
            "mysql" if name.startswith(("mysql", "mariadb")) else "postgresql" if name.startswith("postgres") else "sql"
        )
        require("sqlalchemy", extra)
        from pipeline.export import sql

        sql.check_target(target, replace)
        sql.export_tables(make_matrix(), target, replace)
    elif name.endswith(".npz"):
        save_npz(make_matrix(), target)
    elif name.endswith(".parquet"):
        require("pyarrow", "parquet")
        save_parquet(make_matrix(), target)
    else:
        raise UsageError("--output must be a database URL, or a .sqlite, .npz or .parquet file")
