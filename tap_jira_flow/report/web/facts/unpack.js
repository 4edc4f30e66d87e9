// Reads the typed columns that columns.py packs. A text column is `{ codes, words }`; any other is a typed array.

const ARRAYS = { uint8: Uint8Array, int32: Int32Array, float32: Float32Array, float64: Float64Array };

export async function unpack(text) {
  const [header, ...bodies] = await Promise.all(text.split(" ").map(inflate));
  const headers = Object.entries(JSON.parse(new TextDecoder().decode(header)));
  return Object.fromEntries(headers.map(([name, table], at) => [name, tableOf(table, bodies[at])]));
}

async function inflate(base64) {
  const stream = new Response(decode(base64)).body.pipeThrough(new DecompressionStream("gzip"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

function decode(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
}

function tableOf({ length, columns }, body) {
  const table = { length };
  let offset = 0;
  for (const [name, column] of Object.entries(columns)) {
    const bytes = body.subarray(offset, offset + column.width * length);
    offset += bytes.length;
    const values = new ARRAYS[column.type](length);
    if ("base" in column) readCounts(bytes, column, values);
    else interleave(bytes, column.width, values);
    if (column.isSteps) accumulate(values);
    table[name] = column.words ? { codes: values, words: column.words } : values;
  }
  return table;
}

/** The file has every value's first byte, then every second byte, up to `width`. */
function interleave(source, width, values) {
  const size = values.BYTES_PER_ELEMENT;
  const bytes = new Uint8Array(values.buffer);
  let read = 0;
  for (let position = 0; position < width; position++) {
    for (let write = position; write < bytes.length; write += size) bytes[write] = source[read++];
  }
}

/** Each is a count of `unit` above `base`. A count of 0 is a missing number: NaN, or -1 among integers. */
function readCounts(source, { type, width, base, unit = 1 }, values) {
  const { length } = values;
  const missing = type === "int32" ? -1 : Number.NaN;
  for (let row = 0; row < length; row++) {
    let count = 0;
    for (let read = (width - 1) * length + row; read >= 0; read -= length) count = count * 256 + source[read];
    values[row] = count === 0 ? missing : (base + count) * unit;
  }
}

/** Turns steps into their running total, in place. */
export function accumulate(values) {
  for (let at = 1; at < values.length; at++) values[at] += values[at - 1];
  return values;
}
