// Sampling a pool's rows into the caller's arrays.

import * as check from '../check.js';
import * as abi from '../engine/abi.js';
import { must } from '../engine/call.js';
import type { Heap } from '../engine/heap.js';
import { type Part, Structs, within } from '../engine/struct.js';
import { type Kind, payloadWidth } from './kind.js';

/** Your arrays, to be filled from the start with one item for each row. */
export interface SampleOptions {
  values?: Float32Array;
  /** Unit directions of travel. */
  directions?: Float32Array;
  /** The fraction of the lap's time, or -1 during the delay. */
  fractions?: Float32Array;
  tags?: Uint32Array;
  handles?: BigUint64Array;
  /** In 2D, the direction in radians: 0 along +X and π/2 along +Y. */
  angles?: Float32Array;
  /** For 3D followers, quaternions that turn +X to the direction and +Y to the path's up. */
  rotations?: Float32Array;
  /** For transforms, sixteen numbers each, column by column. */
  matrices?: Float32Array;
  /** How fast each value is changing, per second. */
  velocities?: Float32Array;
  /** Each entity's own seconds since its delay ended, and negative until then. */
  ages?: Float32Array;
  /** For followers, the distance along the path. */
  distances?: Float32Array;
  /** In a pool with payloads. */
  payloads?: Float32Array;
  /** Seconds after the last step, or before it if negative: for rendering between fixed steps. */
  at?: number;
}

type Output = Exclude<keyof SampleOptions, 'at'>;

/**
 * Where in a row each output of {@link SampleOptions} begins, counted in floats. A tag is written as
 * a float, which is exact below 2²⁴.
 */
export interface RowLayout extends Partial<Record<Exclude<Output, 'handles'>, number>> {
  /** Floats from one row to the next. */
  stride: number;
  /** Seconds after the last step, or before it if negative. */
  at?: number;
}

const FLOATS = [
  'values',
  'directions',
  'fractions',
  'angles',
  'rotations',
  'matrices',
  'velocities',
  'ages',
  'distances',
  'payloads',
] as const;
const OUTPUTS = [...FLOATS, 'tags', 'handles'] as const;
const KEYS = [...OUTPUTS, 'at'];

/** The library's bytes for a row of those outputs that may have more there than here. */
const WIDER: Partial<Record<Output, number>> = { tags: 8, payloads: abi.Payload.BYTES };

/** A pool, as a sample sees it. */
export interface Source {
  readonly _kind: Kind;
  readonly _pointer: number;
  readonly size: number;
}

/** The numbers in each row of an output. */
function widthOf(output: Output, kind: Kind): number {
  const { width } = kind;
  if (output === 'angles' && width !== 2) {
    throw check.incompatible('angles need a pool with 2 dimensions');
  }
  if (output === 'values' || output === 'directions' || output === 'velocities') return width;
  if (output === 'payloads') return payloadWidth(kind);
  return output === 'matrices' ? 16 : output === 'rotations' ? 4 : 1;
}

export function setBuffer(
  def: Structs,
  buffer: Part,
  address: number,
  stride: number,
  rows: number,
): void {
  const { data, capacity } = abi.Buffer;
  def.set(within(buffer, data), address).set(within(buffer, capacity), rows);
  def.set(within(buffer, abi.Buffer.stride), stride);
}

/** One call of `tws_pool_sample`. */
export class Request {
  readonly rows: number;
  private readonly def: Structs;
  /** The arguments of `copy_rows` that take what is wanted of the wider outputs. */
  private readonly narrowings: [number, number, number, number, number][] = [];

  constructor(
    private readonly heap: Heap,
    private readonly pool: Source,
    at: unknown,
  ) {
    this.def = Structs.defaults(heap, abi.SampleDef, heap.exports.tws_sample_def_init);
    this.def.set(abi.SampleDef.at, check.number('at', at ?? 0));
    this.rows = pool.size;
  }

  /** Asks for an output at an address, with so many bytes from row to row. */
  place(output: Output, address: number, stride: number): void {
    const wide = WIDER[output];
    if (wide === undefined) {
      setBuffer(this.def, abi.SampleDef[output], address, stride, this.rows);
    } else {
      const whole = this.heap.take(wide * this.rows);
      setBuffer(this.def, abi.SampleDef[output], whole, wide, this.rows);
      this.narrowings.push([whole, wide, address, stride, widthOf(output, this.pool._kind)]);
    }
  }

  /** Asks for an output in memory of its own, and returns the address of that. */
  packed(output: Output): number {
    const stride = output === 'handles' ? 8 : 4 * widthOf(output, this.pool._kind);
    const address = this.heap.take(stride * this.rows);
    this.place(output, address, stride);
    return address;
  }

  write(): void {
    const c = this.heap.exports;
    must(c.tws_pool_sample(this.pool._pointer, this.def.address, 0));
    for (const narrowing of this.narrowings) c.copy_rows(...narrowing, this.rows);
  }
}

function checkRoom(name: string, array: ArrayLike<unknown>, needed: number): void {
  if (array.length < needed) {
    throw check.outOfRange(`the length of ${name}`, array.length, `at least ${needed}`);
  }
}

export function sample(heap: Heap, pool: Source, options: SampleOptions): number {
  check.options('the sample', options, KEYS);
  const request = new Request(heap, pool, options.at);
  const { rows } = request;
  const copies: Parameters<Heap['copyOut']>[] = [];
  for (const name of OUTPUTS) {
    const target = options[name];
    if (target === undefined) continue;
    const type = name === 'handles' ? BigUint64Array : name === 'tags' ? Uint32Array : Float32Array;
    if (!((target as unknown) instanceof type)) {
      throw check.wrongType(name, target, `a ${type.name}`);
    }
    const length = rows * widthOf(name, pool._kind);
    checkRoom(name, target, length);
    copies.push([request.packed(name), target, length]);
  }
  request.write();
  for (const copy of copies) heap.copyOut(...copy);
  return rows;
}

/** The outputs that a layout asks for, each with its offset. Also says if they leave no gap in a row. */
function fieldsOf(layout: RowLayout, stride: number, kind: Kind): [Map<Output, number>, boolean] {
  const offsets = new Map<Output, number>();
  const owners = new Map<number, Output>();
  for (const name of [...FLOATS, 'tags'] as const) {
    if (layout[name] === undefined) continue;
    const width = widthOf(name, kind);
    if (stride < width) throw check.outOfRange('stride', stride, `at least ${width}, for ${name}`);
    const offset = check.integer(`the offset of ${name}`, layout[name], 0, stride - width);
    for (let place = offset; place < offset + width; place++) {
      const owner = owners.get(place);
      if (owner)
        throw check.incompatible(`${owner} and ${name} overlap at float ${place} of a row`);
      owners.set(place, name);
    }
    offsets.set(name, offset);
  }
  return [offsets, owners.size === stride];
}

export function interleave(
  heap: Heap,
  pool: Source,
  target: Float32Array,
  layout: RowLayout,
): number {
  if (!(target instanceof Float32Array))
    throw check.wrongType('the array', target, 'a Float32Array');
  check.options('the layout', layout, [...FLOATS, 'tags', 'stride', 'at']);
  const stride = check.integer('stride', layout.stride, 1, 2 ** 20);
  const [offsets, isWhole] = fieldsOf(layout, stride, pool._kind);
  const request = new Request(heap, pool, layout.at);
  const length = request.rows * stride;
  checkRoom('the array', target, length);

  // What lies between the outputs has to come back as it was.
  const address =
    isWhole || length === 0 ? heap.take(4 * length) : heap.floats(target.subarray(0, length));
  for (const [name, offset] of offsets) request.place(name, address + 4 * offset, 4 * stride);
  request.write();
  const tags = offsets.get('tags');
  if (tags !== undefined) {
    const [{ f32, u32 }, first] = [heap.views, address >>> 2];
    for (let at = first + tags; at < first + length; at += stride) f32[at] = u32[at] ?? 0;
  }
  heap.copyOut(address, target, length);
  return request.rows;
}
