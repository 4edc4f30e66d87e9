"""Packs tables as typed columns, which web/facts/unpack.js reads."""

from __future__ import annotations

import base64
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import msgspec
import pyarrow as pa
import pyarrow.compute as pc
from isal import igzip

# These rise by small steps, so their differences compress to almost nothing.
_RISING = frozenset({"issue", "day"})
_UNITS = (900_000, 1000)  # Instants that are whole quarter-hours or seconds are stored as such.
# Scalars are slow to make, and these take on the type of any wider column.
_ZERO = pa.scalar(0, pa.uint8())
_NAN = pa.scalar(float("nan"), pa.float32())


@dataclass(frozen=True)
class Packed:
    """One table. `header` is JSON, and `body` the gzip of each column's bytes."""

    header: bytes
    body: bytes


def pack(table: pa.Table) -> Packed:
    columns = {}
    buffers = []
    for name, chunks in zip(table.column_names, table.columns, strict=True):
        columns[name], values = _typed(name, chunks.combine_chunks())
        buffers.append(_by_significance(values, columns[name]["width"]))
    header = msgspec.json.encode({"length": table.num_rows, "columns": columns})
    return Packed(header, igzip.compress(b"".join(buffers), mtime=0))


def as_text(tables: Mapping[str, Packed]) -> str:
    """The gzip of the headers, and then each table's body: all in base64, with spaces between."""
    headers = msgspec.json.encode({name: msgspec.Raw(table.header) for name, table in tables.items()})
    parts = [igzip.compress(headers, mtime=0), *(table.body for table in tables.values())]
    return b" ".join(map(base64.b64encode, parts)).decode()


def _typed(name: str, values: pa.Array) -> tuple[dict[str, Any], pa.Array]:
    """Text becomes positions in a list of words. `type` is that of the page's array."""
    kind = values.type
    if pa.types.is_dictionary(kind):
        # Its dictionary is the whole site's, and a page must hold only the words that it uses.
        used = values.indices.dictionary_encode(null_encoding="encode")
        return _worded(values.dictionary.take(used.dictionary)), used.indices
    if pa.types.is_string(kind):
        encoded = values.dictionary_encode(null_encoding="encode")
        return _worded(encoded.dictionary), encoded.indices
    if pa.types.is_boolean(kind):
        return {"type": "uint8", "width": 1}, pc.coalesce(values.cast(pa.uint8()), _ZERO)
    if pa.types.is_int32(kind) and name in _RISING:
        column, steps = _counted(pc.coalesce(pc.pairwise_diff(values), values))
        return column | {"type": "int32", "isSteps": True}, steps
    if pa.types.is_int32(kind):
        column, counts = _counted(values)
        return column | {"type": "int32"}, counts
    if pa.types.is_int64(kind):
        unit, multiples = _in_largest_unit(values)
        column, counts = _counted(multiples)
        return column | {"type": "float64", "unit": unit}, counts
    if pa.types.is_float32(kind):
        return {"type": "float32", "width": 4}, pc.coalesce(values, _NAN)
    return {"type": "float64", "width": 8}, pc.coalesce(values.cast(pa.float64()), _NAN)


def _worded(words: pa.Array) -> dict[str, Any]:
    return {"type": "int32", "width": _bytes_for(len(words)), "words": words.to_pylist()}


def _counted(integers: pa.Array) -> tuple[dict[str, Any], pa.Array]:
    """Counted from just below the least, they need fewer bytes, and 0 is free to stand for a missing one."""
    least, most = (each.as_py() or 0 for each in pc.min_max(integers).values())
    base = least - 1
    counts = pc.coalesce(pc.subtract(integers, pa.scalar(base, pa.int64())), _ZERO)
    return {"base": base, "width": _bytes_for(most - base)}, counts


def _bytes_for(most: int) -> int:
    return (most.bit_length() + 7) // 8


def _in_largest_unit(values: pa.Array) -> tuple[int, pa.Array]:
    for unit in _UNITS:
        scalar = pa.scalar(unit, pa.int64())
        multiples = pc.divide(values, scalar)
        if pc.multiply(multiples, scalar).equals(values):
            return unit, multiples
    return 1, values


def _by_significance(values: pa.Array, width: int) -> bytes:
    """Every value's first byte, then every second, up to `width`. Like bytes then lie together, and compress well."""
    if len(values) == 0:
        return b""
    size = values.type.byte_width
    data = values.buffers()[1].slice(values.offset * size, len(values) * size).to_pybytes()
    return b"".join(data[position::size] for position in range(width))
