"""Putting drafted tables in the place of existing ones, without breaking what the user has built on those."""

from collections.abc import Mapping
from typing import Any

import sqlalchemy as sql

from pipeline.errors import PipelineError, cause
from pipeline.export.connecting import is_mysql

Drafts = Mapping[str, sql.Table]  # by the name that each is to have; a table comes before those that may refer to it

# What would break or vanish if the table :name were dropped. Views and grants go by name, except in PostgreSQL.
_DEPENDENTS = {
    "mysql": """SELECT concat('a foreign key of ', table_name) FROM information_schema.key_column_usage
        WHERE referenced_table_schema = database() AND referenced_table_name = :name""",
    "sqlite": """SELECT 'a foreign key of ' || own.name FROM sqlite_master AS own, pragma_foreign_key_list(own.name)
        WHERE lower("table") = :name""",
    "postgresql": """SELECT pg_describe_object(classid, objid, 0) FROM pg_depend WHERE refobjid = to_regclass(:name)
        GROUP BY classid, objid HAVING bool_and(deptype = 'n')
        UNION SELECT 'a grant' FROM pg_class, aclexplode(relacl)
        WHERE oid = to_regclass(:name) AND grantee <> relowner""",
}


def _is_like(inspector: sql.Inspector, name: str, draft: sql.Table) -> bool:
    """Whether a table can hold the draft's rows, as one that was exported earlier can."""
    kinds: dict[str, Any] = {column["name"]: column["type"] for column in inspector.get_columns(name)}
    keys = inspector.get_pk_constraint(name)["constrained_columns"]
    if keys != draft.primary_key.columns.keys() or not kinds.keys() >= set(draft.columns.keys()):
        return False
    options = inspector.get_table_options(name) if draft.kwargs else {}
    options = {option.partition("_")[2]: value for option, value in options.items()}
    if options.get("engine", "InnoDB") != "InnoDB":  # the others have no transactions
        return False
    wanted: dict[str, Any] = {key: draft.c[key].type for key in keys}
    return all(
        isinstance(kinds[key], sql.String)
        and (kinds[key].length or kind.length) >= kind.length
        and (not kind.collation or kind.collation == (kinds[key].collation or options.get("collate")))
        for key, kind in wanted.items()
    )


def kept_and_dropped(connection: sql.Connection, drafts: Drafts, replace: bool) -> tuple[list[str], list[str]]:
    """The existing tables: those that take the new rows in place, and those of another shape, which must go."""
    inspector = sql.inspect(connection)
    existing = [name for name in drafts if inspector.has_table(name)]
    if existing and not replace:
        raise PipelineError(f"the database already has the tables {', '.join(existing)}; add --replace to replace them")
    kept = [name for name in existing if _is_like(inspector, name, drafts[name])]
    dropped = [name for name in existing if name not in kept]
    for name in dropped:
        if name in inspector.get_view_names():
            raise PipelineError(f"'{name}' is a view, not a table; rename it, or export to another database")
        dependents = sql.text(_DEPENDENTS["mysql" if is_mysql(connection) else connection.dialect.name])
        if dependent := connection.scalar(dependents, {"name": name}):
            raise PipelineError(
                f"the table '{name}' has other columns than an exported one, and replacing it would break {dependent}; "
                "drop that first, or export to another database"
            )
    return kept, dropped


def _merge(connection: sql.Connection, drafts: Drafts) -> None:
    """Only rows that differ are touched, so a foreign key never sees the deletion of a row that stays."""
    deletions = []
    for name, draft in drafts.items():
        table, keys = sql.table(name, *map(sql.column, draft.columns.keys())), draft.primary_key.columns.keys()
        same_key = sql.and_(*(table.c[key] == draft.c[key] for key in keys))
        for value in (column for column in draft.columns if not column.primary_key):
            connection.execute(table.update().where(same_key, table.c[value.name] != value).values({value.name: value}))
        new_rows = sql.select(draft).outerjoin(table, same_key).where(table.c[keys[0]].is_(None))
        connection.execute(table.insert().from_select(draft.columns.keys(), new_rows))
        deletions.append((name, table.delete().where(~sql.exists().where(same_key))))
    for name, deletion in reversed(deletions):
        try:
            connection.execute(deletion)
        except sql.exc.IntegrityError as error:
            raise PipelineError(
                f"nothing was replaced, since a foreign key refers to rows of '{name}' that this export lacks; "
                f"delete the rows that refer to them first ({cause(error.orig or error)})"
            ) from None


def _swap(connection: sql.Connection, drafts: Drafts, dropped: list[str]) -> None:
    if is_mysql(connection):  # it has no transactions for tables, but one RENAME is atomic
        moves = [
            *(f"{name} TO {drafts[name].name}_old" for name in dropped),
            *(f"{draft.name} TO {name}" for name, draft in drafts.items()),
        ]
        statements = [f"RENAME TABLE {', '.join(moves)}", *(f"DROP TABLE {drafts[name].name}_old" for name in dropped)]
    else:
        statements = [
            *(f"DROP TABLE {name}" for name in dropped),
            *(f"ALTER TABLE {draft.name} RENAME TO {name}" for name, draft in drafts.items()),
        ]
    for statement in statements:
        connection.exec_driver_sql(statement)


def put_in_place(connection: sql.Connection, drafts: Drafts, kept: list[str], dropped: list[str]) -> None:
    _merge(connection, {name: drafts[name] for name in kept})
    if others := {name: draft for name, draft in drafts.items() if name not in kept}:
        _swap(connection, others, dropped)
    for name in kept:
        drafts[name].drop(connection)
