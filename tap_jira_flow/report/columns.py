"""Packs tables as typed columns, which web/facts/unpack.js reads."""

from __future__ import annotations

import base64
import gzip
from collections.abc import Mapping
from typing import Any

import msgspec
import pyarrow as pa
import pyarrow.compute as pc

# These rise by small steps, so their differences compress to almost nothing.
_RISING = frozenset({"issue", "day", "at_least"})
_UNITS = (900_000, 1000)  # Instants that are whole quarter-hours or seconds are stored as such.
_MISSING = -(2**63)
_COMPRESSION_LEVEL = 2  # Higher ones take twice the time to save a twentieth.


def pack(tables: Mapping[str, pa.Table]) -> str:
    """Base64 of the gzip of: the header's length, the header as JSON, and each column's bytes."""
    header: dict[str, Any] = {}
    buffers = []
    for table_name, table in tables.items():
        columns = {}
        for name in table.column_names:
            columns[name], values = _typed(name, table[name].combine_chunks())
            buffers.append(_by_significance(values))
        header[table_name] = {"length": table.num_rows, "columns": columns}
    text = msgspec.json.encode(header)
    body = b"".join([len(text).to_bytes(4, "little"), text, *buffers])
    return base64.b64encode(gzip.compress(body, _COMPRESSION_LEVEL, mtime=0)).decode()


def _typed(name: str, values: pa.Array) -> tuple[dict[str, Any], pa.Array]:
    """Text becomes positions in a list of words, and a missing number becomes NaN."""
    if pa.types.is_dictionary(values.type):
        # Its dictionary is the whole site's, and a page must hold only the words that it uses.
        used = values.indices.dictionary_encode(null_encoding="encode")
        return {"type": "int32", "words": values.dictionary.take(used.dictionary).to_pylist()}, used.indices
    if pa.types.is_string(values.type):
        encoded = values.dictionary_encode(null_encoding="encode")
        return {"type": "int32", "words": encoded.dictionary.to_pylist()}, encoded.indices
    if pa.types.is_boolean(values.type):
        return {"type": "uint8"}, values.fill_null(False).cast(pa.uint8())
    if pa.types.is_int32(values.type) and name in _RISING:
        steps = pc.coalesce(pc.pairwise_diff(values), values)
        return {"type": "int32", "isSteps": True}, steps
    if pa.types.is_int32(values.type):
        return {"type": "int32"}, values.fill_null(-1)
    if pa.types.is_int64(values.type):
        unit, multiples = _in_largest_unit(values)
        return {"type": "int64", "unit": unit}, multiples.fill_null(_MISSING)
    if pa.types.is_float32(values.type):
        return {"type": "float32"}, values.fill_null(float("nan"))
    return {"type": "float64"}, values.cast(pa.float64()).fill_null(float("nan"))


def _in_largest_unit(values: pa.Array) -> tuple[int, pa.Array]:
    for unit in _UNITS:
        multiples = pc.divide(values, unit)
        if pc.multiply(multiples, unit).equals(values):
            return unit, multiples
    return 1, values


def _by_significance(values: pa.Array) -> bytes:
    """Every value's first byte, then every second byte and so on. Like bytes then lie together, and compress well."""
    if len(values) == 0:
        return b""
    width = values.type.byte_width
    data = values.buffers()[1].slice(values.offset * width, len(values) * width).to_pybytes()
    return b"".join(data[position::width] for position in range(width))
