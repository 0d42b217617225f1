// Turning options, each with one item for all or one for each entity, into an array of definitions.

import * as check from '../check.js';
import * as abi from '../engine/abi.js';
import { must } from '../engine/call.js';
import type { Heap } from '../engine/heap.js';
import type { Resource } from '../engine/resource.js';
import { type Field, type Layout, Structs } from '../engine/struct.js';
import { TweenswarmError } from '../error.js';
import { type Numbers, points } from './columns.js';

/** One number or point for the whole batch, or one for each entity. */
export type PerEntity = number | Numbers;

/** Times are in seconds. */
export interface BatchOptions {
  /** How many to spawn. The default is as many as the arrays describe. */
  count?: number;
  /** A negative delay starts part-way through. */
  delay?: PerEntity;
  /** Your own whole number below 2³², which comes back with rows and events. The default is 0. */
  tag?: PerEntity;
  /** Asks for a `Started` event when the delay ends. */
  reportStart?: boolean;
}

export const BATCH_KEYS = ['count', 'delay', 'tag', 'reportStart'];

const MAX_ENTITIES = 2 ** 28;

/** A definition is many times the size of its entity, so a large batch goes in parts of this many. */
const PART = 8192;

/** A kind of entity, by its definition and its name in the library's functions. */
export interface Motion {
  readonly name: 'tween' | 'follower';
  readonly layout: Layout & Record<'flags' | 'delay' | 'tag', Field>;
}

interface Column {
  readonly field: Field;
  readonly numbers: ArrayLike<number>;
  readonly width: number;
}

function checkTags(tags: ArrayLike<number>): void {
  if (tags instanceof Uint32Array) return;
  for (let index = 0; index < tags.length; index++) {
    const tag = tags[index] ?? 0;
    if (tag >>> 0 === tag) continue;
    const message = `batch item ${index}: the tag is ${tag}, but must be a whole number from 0 to 4294967295`;
    throw TweenswarmError._create('range', message, { index });
  }
}

/** Gathers the options of one spawn, and sees that they agree on the number of entities. */
export class Batch {
  /** The definition that every entity starts from. */
  readonly shared: Structs;
  /** Changes to make to each finished definition, before the library sees it. */
  readonly amendments: ((def: Structs) => void)[] = [];
  private readonly columns: Column[] = [];
  private readonly links: [Field, Resource][] = [];
  private size: { count: number; from: string } | undefined;

  constructor(
    readonly heap: Heap,
    private readonly motion: Motion,
    options: BatchOptions,
  ) {
    const { name, layout } = motion;
    this.shared = Structs.defaults(heap, layout, heap.exports[`tws_${name}_def_init`]);
    if (options.count !== undefined) {
      this.size = { count: check.integer('count', options.count, 0, MAX_ENTITIES), from: 'count' };
    }
    this.flag('reportStart', abi.REPORT_START, options.reportStart);
    this.add('delay', layout.delay, options.delay);
    checkTags(this.add('tag', layout.tag, options.tag));
  }

  flag(name: string, bit: number, given: unknown): void {
    const { flags } = this.motion.layout;
    if (check.flag(name, given)) this.shared.set(flags, this.shared.get(flags) | bit);
  }

  /** Points a field at an object. */
  link(field: Field, resource: Resource): void {
    this.links.push([field, resource]);
  }

  /** Takes an option with `width` numbers for each entity, if it was given. */
  add(name: string, field: Field, given: unknown, width: number = 1): ArrayLike<number> {
    if (given === undefined) return [];
    const numbers = points(name, given, width);
    const count = numbers.length / width;
    if (count === 1) {
      this.shared.set(field, numbers);
      return numbers;
    }
    this.size ??= { count, from: name };
    if (count !== this.size.count) {
      const expected = `1, or ${this.size.count} to agree with ${this.size.from}`;
      throw check.outOfRange(`the number of items in ${name}`, count, expected);
    }
    this.columns.push({ field, numbers, width });
    return numbers;
  }

  /** Adds all the entities or none, and returns their handles. */
  spawn(pool: Resource, poolSize: number): BigUint64Array<ArrayBuffer> {
    const { heap, motion } = this;
    const [c, count] = [heap.exports, this.size?.count ?? 1];
    // Parts need a copy of the pool to go back to, which is worth making only if it is the smaller.
    const room = Structs.take(heap, motion.layout, Math.min(count, Math.max(PART, poolSize >> 2)));
    const out = heap.take(8 * room.count);
    for (const [field, resource] of this.links) this.shared.set(field, resource._pointer);
    const pointer = pool._pointer;
    const spawnPart = (first: number): BigUint64Array<ArrayBuffer> => {
      const defs = this.write(room.slice(0, Math.min(room.count, count - first)), first);
      must(c[`tws_${motion.name}_spawn_batch`](pointer, defs.address, defs.count, out), first);
      return heap.readHandles(out, defs.count);
    };
    if (count === room.count) return heap.sparing(() => spawnPart(0));

    return undoing(heap, pointer, () => {
      const start = spawnPart(0);
      must(c[`tws_${motion.name}_reserve`](pointer, count - room.count, room.address));
      const handles = new BigUint64Array(count);
      handles.set(start);
      for (let first = room.count; first < count; first += room.count) {
        handles.set(spawnPart(first), first);
      }
      return handles;
    });
  }

  private write(defs: Structs, first: number): Structs {
    defs.fill(this.shared);
    for (const { field, numbers, width } of this.columns) {
      defs.scatter(field, numbers, width, first * width);
    }
    for (const amend of this.amendments) {
      for (let index = 0; index < defs.count; index++) amend(defs.slice(index));
    }
    return defs;
  }
}

/** Runs a change that keeps what it allocates, and puts the pool back as it was if that throws. */
function undoing<T>(heap: Heap, pool: number, change: () => T): T {
  const [c, out] = [heap.exports, heap.take(4)];
  must(heap.sparing(() => c.tws_snapshot_create(pool, out)));
  const before = heap.readWord(out);
  try {
    return heap.sparing(change);
  } catch (error) {
    // After an abort there is nothing to put back.
    if (!(error instanceof WebAssembly.RuntimeError)) must(c.tws_pool_restore(pool, before));
    throw error;
  } finally {
    c.tws_snapshot_destroy(before);
  }
}
