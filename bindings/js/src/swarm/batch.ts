// Turning options, each with one item for all or one for each entity, into a definition and its columns.

import * as check from '../check.js';
import * as abi from '../engine/abi.js';
import { must } from '../engine/call.js';
import type { Heap } from '../engine/heap.js';
import type { Field } from '../engine/struct.js';
import { TweenswarmError } from '../error.js';
import { type Column, type Numbers, points } from './columns.js';
import { Definition, type Owner } from './definition.js';
import { describeHitbox, type Hitbox } from './hitbox.js';
import { payloadWidth } from './kind.js';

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

/** For a pool with 2 or 3 dimensions. */
export interface SpatialOptions {
  /** In place of the pool's. */
  hitbox?: Hitbox;
  /** As many numbers for each entity as the pool's `payload` says. The default is zeros. */
  payload?: PerEntity;
}

export const SPATIAL_KEYS = ['hitbox', 'payload'];
export const BATCH_KEYS = ['count', 'delay', 'tag', 'reportStart'];

export const MAX_ENTITIES = 2 ** 28;

export const LAYOUTS = { tween: abi.TweenDef, follower: abi.FollowerDef, shot: abi.ShotDef };

function checkTags(tags: Column | undefined): void {
  if (!tags || tags instanceof Uint32Array) return;
  for (let index = 0; index < tags.length; index++) {
    const tag = tags[index] ?? 0;
    if (tag >>> 0 === tag) continue;
    const message = `batch item ${index}: the tag is ${tag}, but must be a whole number from 0 to 4294967295`;
    throw TweenswarmError._create('range', message, { index });
  }
}

/** Takes the options that every kind of entity has. */
export function describeEntities(
  def: Definition,
  layout: (typeof LAYOUTS)[keyof typeof LAYOUTS],
  { count, delay, tag, reportStart, hitbox, payload }: BatchOptions & SpatialOptions,
): void {
  if (count !== undefined) {
    if (!(def instanceof Batch)) throw check.idle('count', 'a call of spawn');
    def.agree('count', check.integer('count', count, 0, MAX_ENTITIES));
  }
  def.flag('reportStart', layout.flags, abi.REPORT_START, reportStart);
  def.add('delay', layout.delay, delay);
  checkTags(def.add('tag', layout.tag, tag));
  if (hitbox !== undefined) describeHitbox(def, layout.hitbox, hitbox);
  if (payload !== undefined)
    def.add('payload', layout.payload, payload, payloadWidth(def.pool._kind));
}

/** The definition that every entity of a spawn starts from, and the options that differ between them. */
export class Batch extends Definition {
  private readonly columns: { field: Field; numbers: Column; width: number }[] = [];
  private size: { count: number; from: string } | undefined;

  constructor(heap: Heap, pool: Owner) {
    const { motion } = pool._kind;
    super(heap, pool, Definition.of(heap, pool, motion, LAYOUTS[motion]).struct);
  }

  /** Takes an option with `width` numbers for all the entities or for each, if it was given. */
  override add(name: string, field: Field, given: unknown, width: number = 1): Column | undefined {
    if (given === undefined) return undefined;
    const numbers = points(name, given, width);
    if (numbers.length === width) return super.add(name, field, numbers, width);
    this.agree(name, numbers.length / width);
    this.columns.push({ field, numbers, width });
    return numbers;
  }

  /** Sees that the options agree on the number of entities. */
  agree(name: string, count: number): void {
    this.size ??= { count, from: name };
    if (count !== this.size.count) {
      const expected = `1, or ${this.size.count} to agree with ${this.size.from}`;
      throw check.outOfRange(`the number of items in ${name}`, count, expected);
    }
  }

  /** Adds all the entities or none, to a pool that has `poolSize`, and returns their handles. */
  spawn(poolSize: number): BigUint64Array<ArrayBuffer> {
    const { heap, columns, struct } = this;
    const count = this.size?.count ?? 1;
    // Here, because room for that many handles would be refused first, for the wrong reason.
    if (poolSize + count > MAX_ENTITIES) {
      throw TweenswarmError._create('range', `a pool holds at most ${MAX_ENTITIES} entities`);
    }
    const [table, handles] = [heap.take(12 * columns.length), heap.take(8 * count)];
    for (const [index, { field, numbers, width }] of columns.entries()) {
      // A `u64` gets only its low half.
      const [type, words] = [
        field.type === 'u64' ? 'u32' : field.type,
        field.type === 'f64' ? 2 : 1,
      ];
      const values = heap.take(4 * words * numbers.length);
      heap.views[type].set(numbers, values / (4 * words));
      heap.views.u32.set([values, words * width, struct.address + field.at], table / 4 + 3 * index);
    }
    const [def, pool] = [this.finish(), this.pool._pointer];
    must(
      heap.sparing(() =>
        heap.exports.spawn_columns(pool, def, table, columns.length, count, handles),
      ),
    );
    return heap.readHandles(handles, count);
  }
}
