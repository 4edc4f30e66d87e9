"""The streams that the SQL reads, each as `src_<stream>`, on every engine."""

from __future__ import annotations

from collections.abc import Iterator

from tap_jira_flow.model.schemas import BOOKKEEPING_STREAMS, LOOKUP_STREAMS, PART_COUNTS, SCHEMAS, key_of

# In the order in which a load stores them. Any may be absent, and so may any column.
STREAMS = ("issues", *PART_COUNTS, *LOOKUP_STREAMS, *BOOKKEEPING_STREAMS)

# A list is JSON text.
_SQL_TYPES = {"string": "text", "integer": "bigint", "number": "double", "boolean": "boolean", "array": "text"}
_SPARK_TYPES = {"text": "string", "timestamptz": "timestamp"}


def column_types(stream: str) -> dict[str, str]:
    return {
        name: "timestamptz" if schema.get("format") else _SQL_TYPES[schema["type"][0]]
        for name, schema in SCHEMAS[stream].items()
    }


def postgres_sources() -> Iterator[str]:
    """Copies of the loader's tables. Changes the search path until the end of the transaction."""
    # Only beside `issues`, or a table of the user's named `users` could be taken for the stream.
    beside_issues = "select relnamespace::regnamespace::text from pg_class where oid = 'issues'::regclass"
    yield f"select set_config('search_path', ({beside_issues}), true)"
    for stream in reversed(STREAMS):  # Rows that vouch for others first, in case a load is under way.
        create = f"create temporary table src_{stream}"
        yield (
            f"do $$ begin if to_regclass('{stream}') is null then {create} () on commit drop;"
            f" else {create} on commit drop as table {stream}; end if; end $$"
        )
        additions = []
        casts = []
        for name, kind in column_types(stream).items():
            # target-postgres stores times without their zone, and lists as arrays.
            own_kind = "double precision" if kind == "double" else kind
            value = f"to_json(\"{name}\") #>> '{{}}'" if "items" in SCHEMAS[stream][name] else f'"{name}"'
            additions.append(f'add if not exists "{name}" {own_kind}')
            casts.append(f'alter "{name}" type {own_kind} using {value}')
        yield f"alter table src_{stream} {', '.join(additions)}"
        yield f"alter table src_{stream} {', '.join(casts)}"
        yield f"analyze src_{stream}"


def spark_sources(root: str) -> Iterator[str]:
    """Views of the Parquet folders. `root` is the inside of a Spark string literal."""
    create = "create or replace temporary view"
    for stream in STREAMS:
        if stream in {"issues", "runs"}:
            options = f"path '{root}/{stream}', mergeSchema 'true', recursiveFileLookup 'true'"
            yield f"{create} src_{stream} using parquet options ({options})"
            continue
        # Spark refuses a path that matches nothing. So it also reads `runs`, whose rows lack this stream's key.
        options = f"path '{root}/{{{stream},runs}}', recursiveFileLookup 'true'"
        columns = ", ".join(f"`{name}` {_SPARK_TYPES.get(kind, kind)}" for name, kind in column_types(stream).items())
        yield f"{create} files_{stream} ({columns}) using parquet options ({options})"
        yield f"{create} src_{stream} as select * from files_{stream} where `{key_of(stream)[-1]}` is not null"
