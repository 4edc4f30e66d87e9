// Reads the typed columns that columns.py packs. A text column is `{ codes, words }`; any other is a typed array.

const ARRAYS = {
  uint8: Uint8Array,
  int32: Int32Array,
  int64: BigInt64Array,
  float32: Float32Array,
  float64: Float64Array,
};

export async function unpack(base64) {
  const stream = new Blob([decode(base64)]).stream().pipeThrough(new DecompressionStream("gzip"));
  const buffer = await new Response(stream).arrayBuffer();
  const headerLength = new DataView(buffer).getUint32(0, true);
  const header = JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, 4, headerLength)));
  const tables = {};
  let offset = 4 + headerLength;
  for (const [tableName, { length, columns }] of Object.entries(header)) {
    tables[tableName] = { length };
    for (const [name, { type, words, isSteps, unit }] of Object.entries(columns)) {
      const values = new ARRAYS[type](length);
      interleave(new Uint8Array(buffer, offset, values.byteLength), values);
      offset += values.byteLength;
      if (isSteps) accumulate(values);
      const numbers = type === "int64" ? asDoubles(values, unit) : values;
      tables[tableName][name] = words ? { codes: numbers, words } : numbers;
    }
  }
  return tables;
}

function decode(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
}

/** The file has every value's first byte, then every second byte, and so on. */
function interleave(source, values) {
  const width = values.BYTES_PER_ELEMENT;
  const bytes = new Uint8Array(values.buffer);
  let read = 0;
  for (let position = 0; position < width; position++) {
    for (let write = position; write < bytes.length; write += width) bytes[write] = source[read++];
  }
}

/** It reads each integer as two halves, since BigInts are slow. The least integer stands for a missing one. */
function asDoubles(integers, unit) {
  const halves = new Int32Array(integers.buffer);
  const doubles = new Float64Array(integers.length);
  for (let at = 0; at < doubles.length; at++) {
    const low = halves[2 * at] >>> 0;
    const high = halves[2 * at + 1];
    doubles[at] = high === -(2 ** 31) ? Number.NaN : (high * 2 ** 32 + low) * unit;
  }
  return doubles;
}

/** Turns steps into their running total, in place. */
export function accumulate(values) {
  for (let at = 1; at < values.length; at++) values[at] += values[at - 1];
  return values;
}
