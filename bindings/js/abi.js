// Turns the C header into TypeScript: its constants, enums, struct layouts and functions, for wasm32.

/** Each plain type's bytes, and its name in `engine/struct.ts`. */
const PLAIN = new Map([
  ['float', { bytes: 4, type: 'f32' }],
  ['double', { bytes: 8, type: 'f64' }],
  ['uint32_t', { bytes: 4, type: 'u32' }],
  ['size_t', { bytes: 4, type: 'u32' }],
  ['uint64_t', { bytes: 8, type: 'u64' }],
  ['int64_t', { bytes: 8, type: 'i64' }],
]);
const POINTER = PLAIN.get('size_t');

const camel = (name) => name.toLowerCase().replace(/_(\w)/g, (_, letter) => letter.toUpperCase());
const constant = (name, value) => `export const ${name} = ${JSON.stringify(value)} as const;`;

/** A field or a parameter, such as `const struct TwsEase *ease` or `float floats[10]`. */
function declared(text, types) {
  const parts = /^(?:const )?(?:struct |union )?(\w+) (\**)(\w+)(?:\[(\d+)\])?$/.exec(text.trim());
  const [, typeName, stars, name, length = 1] = parts ?? [];
  const found = stars ? POINTER : types.get(typeName);
  if (!found) throw new Error(`The header has a declaration that is not understood: ${text}`);
  const { bytes, type, alignment = bytes } = found;
  return { name: camel(name), type, alignment, bytes: bytes * length };
}

/** The header promises that no struct has padding, so each field begins where the last one ends. */
function layOut(name, isUnion, fields) {
  const layout = { BYTES: 0 };
  const alignment = Math.max(...fields.map((field) => field.alignment));
  for (const field of fields) {
    const at = isUnion ? 0 : layout.BYTES;
    if (at % field.alignment !== 0) throw new Error(`${name} has padding before ${field.name}.`);
    layout[field.name] = { at, type: field.type };
    layout.BYTES = Math.max(layout.BYTES, at + field.bytes);
  }
  if (layout.BYTES % alignment !== 0) throw new Error(`${name} has padding at its end.`);
  // A vector, a value or a payload is used as a run of floats.
  const isFloats = fields[isUnion ? 'some' : 'every']((field) => field.type === 'f32');
  const type = isFloats ? 'f32' : 'struct';
  return { layout, alignment, type };
}

/** Of the functions, it declares only those that the module has `exported`. */
export function translate(header, exported) {
  const [code, types] = [header.replace(/\/\/.*/g, ''), new Map(PLAIN)];
  const lines = ['// Generated from tweenswarm.h by abi.js.'];

  for (const [, name, value] of code.matchAll(/^#define TWS_(\w+) (-?[\d.]+)u?$/gm)) {
    lines.push(constant(name, Number(value)));
  }
  for (const [, name, body] of code.matchAll(/^enum Tws(\w+)[^{]*\{([^}]*)\}/gm)) {
    const prefix = `TWS${name.replace(/[A-Z]/g, '_$&').toUpperCase()}_`;
    const members = [...body.matchAll(/(\w+) = (\d+)/g)];
    const entries = members.map(([, key, value]) => [camel(key.slice(prefix.length)), +value]);
    lines.push(constant(name, Object.fromEntries(entries)));
    types.set(`Tws${name}`, PLAIN.get('uint32_t'));
  }
  for (const [, plain, name] of code.matchAll(/^typedef (\w+_t) (\w+);/gm)) {
    types.set(name, PLAIN.get(plain));
  }
  for (const [, name] of code.matchAll(/^typedef \w+ \(\*(\w+)\)/gm)) types.set(name, POINTER);

  for (const [, kind, name, body] of code.matchAll(/^typedef (\w+) Tws(\w+) \{([^}]*)\}/gm)) {
    const fields = body.split(';').slice(0, -1);
    const { layout, ...whole } = layOut(
      name,
      kind === 'union',
      fields.map((field) => declared(field, types)),
    );
    lines.push(constant(name, layout));
    types.set(`Tws${name}`, { ...whole, bytes: layout.BYTES });
  }

  lines.push('export interface Functions {');
  for (const [, name, list] of code.matchAll(/^(?!static)\w[\w *]*\b(tws_\w+)\(([^)]*)\);/gm)) {
    if (!exported.includes(name)) continue;
    const parameters = (list === 'void' ? [] : list.split(','))
      .map((parameter) => declared(parameter, types))
      .map(({ name, type }) => `_${name}: ${type.match(/[iu]64/) ? 'bigint' : 'number'}`);
    lines.push(`  readonly ${name}: (${parameters.join(', ')}) => number;`);
  }
  return [...lines, '}', ''].join('\n');
}
