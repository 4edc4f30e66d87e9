"""Puts a model's DuckDB SQL into another dialect: sqlglot's translation, with spellings for what it gets wrong."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cache

import sqlglot
from sqlglot import exp

from tap_jira_flow.errors import FlowError
from tap_jira_flow.warehouse.models import Model

# Keyed by sqlglot's name for the function. `:a` and `:b` are its arguments.
# sqlglot reads `epoch_ms` as `unix_to_time`, which makes a timestamp of a number. Here it does the reverse.
_SPELLINGS = {
    "postgres": {
        "unix_to_time": "cast(extract(epoch from :a) * 1000 as bigint)",
        "split": "string_to_array(:a, :b)",
        "from_json": "array(select json_array_elements_text(cast(:a as json)))",
        "bit_count": "bit_count(cast(:a as bit(64)))",
        "array_size": "cardinality(:a)",
        "list_extract": "(:a)[cast(:b as int)]",
        # Text has the collation "C", which knows the letter case of ASCII alone.
        "lower": '(lower((:a) collate "default") collate "C")',
        "upper": '(upper((:a) collate "default") collate "C")',
    },
    "spark": {
        "unix_to_time": "unix_millis(cast(:a as timestamp))",
        "from_json": "from_json(:a, 'array<string>')",
        "to_json": "regexp_extract(to_json(array(:a)), '(?s)^.(.*).$', 1)",
        "list_extract": "try_element_at(:a, cast(:b as int))",
    },
}


def translated(model: Model, dialect: str, edit: Callable[[exp.Expr], None] | None = None) -> str:
    try:
        tree = sqlglot.parse_one(model.query, read="duckdb")
        _respell(tree, dialect)
        if dialect == "postgres":
            _mend_for_postgres(tree)
        if dialect == "spark":
            _mend_for_spark(tree)
        if edit:
            edit(tree)
        is_distinct_star = tree.is_star and tree.args.get("distinct")  # Writing the tree out changes it.
        query = tree.sql(dialect, copy=False, pretty=True, comments=False, normalize_functions="lower")
    except sqlglot.errors.SqlglotError as error:
        raise FlowError(f"--dialect: {model.name} cannot be put into {dialect}: {error}") from None
    if dialect == "spark" and is_distinct_star:
        # Spark has no `distinct on`, and sqlglot's stand-in lets its helper column through a star.
        return f"select * except (_row_number) from (\n{query}\n)"
    return query


def quoted(name: str, dialect: str) -> str:
    return exp.to_identifier(name, quoted=True).sql(dialect)


def type_in(duckdb_type: str, dialect: str) -> str:
    kind = exp.DataType.build(duckdb_type, dialect="duckdb").sql(dialect).lower()
    return "timestamp" if kind == "timestamp_ltz" and dialect == "spark" else kind


def _respell(tree: exp.Expr, dialect: str) -> None:
    spellings = _SPELLINGS[dialect]
    calls = list(tree.find_all(exp.Func))
    for call in reversed(calls):  # The innermost first, since its caller's arguments are copied.
        is_anonymous = isinstance(call, exp.Anonymous)
        name = call.name if is_anonymous else call.sql_name()
        template = spellings.get(name.lower())
        if template:
            arguments = call.expressions if is_anonymous else [call.args.get("this"), call.args.get("expression")]
            spelling = _template(template, dialect)
            call.replace(exp.replace_placeholders(spelling, **dict(zip("ab", arguments, strict=False))))


@cache
def _template(text: str, dialect: str) -> exp.Expr:
    return sqlglot.parse_one(text, read=dialect)


def _replacements(tree: exp.Expr) -> Iterator[tuple[exp.Select, exp.Column, list[exp.Alias]]]:
    """Each query that selects `table.* replace (...)` and nothing else, which neither engine can."""
    for star in list(tree.find_all(exp.Star)):
        if star.args.get("replace") and star.parent_select and isinstance(star.parent, exp.Column):
            yield star.parent_select, star.parent, star.args.pop("replace")


def _mend_for_postgres(tree: exp.Expr) -> None:
    for select, columns, replacements in _replacements(tree):
        pairs = [part for each in replacements for part in (exp.Literal.string(each.alias), each.this)]
        changes = exp.Anonymous(this="jsonb_build_object", expressions=pairs)
        row = exp.Anonymous(this="jsonb_populate_record", expressions=[exp.column(columns.table), changes])
        lateral = exp.Lateral(this=row, alias=exp.TableAlias(this=exp.to_identifier("replaced")))
        select.append("joins", exp.Join(this=lateral, kind="cross"))
        columns.set("table", exp.to_identifier("replaced"))
    for series in list(tree.find_all(exp.GenerateSeries)):
        if isinstance(series.parent, exp.Explode):  # Its generate_series gives rows already, not a list.
            series.parent.replace(series)
    for attempt in list(tree.find_all(exp.TryCast)):  # It has none, so the SQL tests the text first.
        attempt.replace(exp.Cast(this=attempt.this, to=attempt.to))
    for rounding in tree.find_all(exp.Round):
        if rounding.args.get("decimals"):  # Only a decimal can be rounded to places.
            rounding.set("this", exp.cast(rounding.this, "decimal"))
    # DuckDB orders text by code point. Ties, ranks and lists must not depend on the database's language.
    for cast in reversed(list(tree.find_all(exp.Cast))):
        if cast.to.is_type("text"):
            collated = exp.Collate(this=cast.copy(), expression=exp.column("C", quoted=True))
            cast.replace(exp.paren(collated, copy=False))


def _zip_lists(select: exp.Select) -> None:
    """DuckDB unnests several lists side by side. Spark would pair each item with every other."""
    unnested = [column for column in select.selects if isinstance(column.unalias(), exp.Explode)]
    if len(unnested) < 2:
        return
    zipped = exp.Anonymous(this="arrays_zip", expressions=[column.unalias().this for column in unnested])
    rows = exp.Anonymous(this="inline", expressions=[zipped])
    unnested[0].replace(exp.Aliases(this=rows, expressions=[exp.to_identifier(column.alias) for column in unnested]))
    for column in unnested[1:]:
        column.pop()


def _is_local_time(time: exp.Expr) -> bool:
    """The SQL files make a time without a zone in these two ways only."""
    return time.is_type("timestampntz") or time.find(exp.AtTimeZone) is not None


def _mend_for_spark(tree: exp.Expr) -> None:
    for zoned in list(tree.find_all(exp.AtTimeZone)):
        if _is_local_time(zoned.this):  # `at time zone` converts both ways, and sqlglot assumes from UTC.
            zoned.replace(exp.FromTimeZone(this=zoned.this, zone=zoned.args["zone"]))
    for select, columns, replacements in _replacements(tree):
        columns.this.set("except_", [exp.column(each.alias) for each in replacements])
        select.select(*replacements, copy=False)
    for select in list(tree.find_all(exp.Select)):
        _zip_lists(select)
    for named_query in tree.find_all(exp.CTE):
        named_query.set("materialized", None)
    for window in list(tree.find_all(exp.Window)):
        if isinstance(window.parent, exp.Sub):  # It would read `over so_far - x` as a name with a hyphen.
            window.replace(exp.paren(window))
