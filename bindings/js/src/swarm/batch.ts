// What batches of tweens and of followers have in common.

import * as check from '../check.js';
import { ABSENT, checked, type Column, push, reply } from '../engine/call.js';
import type { Resource } from '../engine/resource.js';
import { TweenswarmError } from '../error.js';
import { type Numbers, points } from './columns.js';
import { Ease, LINEAR } from './ease.js';

/** One number or point for the whole batch, or one for each entity. */
export type PerEntity = number | Numbers;

/** As in `spawn.rs`. */
const REPEATS = ['restart', 'pingPong', 'pingPongSwapped', 'accumulate'] as const;

/**
 * What the second lap does: as the first, the first played backwards, the first with its ends
 * swapped, or the first shifted by `to - from`. Later versions may add members.
 */
export type Repeat = (typeof REPEATS)[number];

/** Times are in seconds. */
export interface BatchOptions {
  /** How many to spawn. The default is as many as the arrays describe. */
  count?: number;
  /** Of one lap. The default is 1, or the time that a spring takes to come to rest. */
  duration?: PerEntity;
  /** A negative delay starts part-way through. */
  delay?: PerEntity;
  /** An ease, or a name for {@link Ease.parse}. The default is linear. */
  ease?: Ease | string;
  /** How many in all, or `Infinity`. There and back again is two. The default is 1. */
  laps?: number;
  /** Needs `laps`. The default is `'restart'`. */
  repeat?: Repeat;
  /**
   * Stays in the pool at its end, with an `Arrived` event in place of `Finished`. It sets off again
   * if it is reversed, moved back or retargeted. Endless laps refuse it.
   */
  hold?: boolean;
  /** Your own whole number below 2³², which comes back with rows and events. The default is 0. */
  tag?: PerEntity;
  /** Asks for a `Started` event when the delay ends. */
  reportStart?: boolean;
  /** Asks for `Looped` events. Needs `laps`. */
  reportLaps?: boolean;
}

export const BATCH_KEYS = [
  'count',
  'duration',
  'delay',
  'ease',
  'laps',
  'repeat',
  'hold',
  'tag',
  'reportStart',
  'reportLaps',
];

/** In the order of their bits, as in `spawn.rs`. */
const FLAGS = ['reportStart', 'reportLaps', 'reportMarks', 'constantSpeed', 'hold'] as const;

const MAX_ENTITIES = 2 ** 28;
const MAX_LAPS = 2 ** 32 - 1;

/** The module takes 0 for endless laps. */
function lapCount(given: unknown = 1): number {
  const laps = check.number('laps', given);
  if (laps === Infinity) return 0;
  if (Number.isInteger(laps) && 1 <= laps && laps <= MAX_LAPS) return laps;
  throw check.outOfRange('laps', laps, `a whole number from 1 to ${MAX_LAPS}, or Infinity`);
}

/** Any `laps` will do, even 1, so that a count which is worked out need not be a special case. */
function checkLapOptions({
  laps,
  repeat,
  gap,
  reportLaps,
  hold,
}: BatchOptions & { gap?: unknown }): void {
  if (laps === undefined) {
    const needs = 'laps: give laps, such as 2 or Infinity';
    if (repeat !== undefined) throw check.idle('repeat', needs);
    if (gap !== undefined) throw check.idle('gap', needs);
    if (reportLaps) throw check.idle('reportLaps', needs);
  } else if (laps === Infinity && hold) {
    throw check.idle('hold', 'an end to stay at: give a finite number of laps');
  }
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

/** The arguments that both of the module's spawns take. */
type Shared = [count: number, flags: number, ease: number, laps: number, repeat: number];

/** Gathers the columns of one spawn, and sees that they agree on the number of entities. */
export class Batch {
  private readonly columns: Column[] = [];
  private readonly ease: unknown;
  private readonly laps: number;
  private readonly repeat: number;
  private flags: number = 0;
  private size: { count: number; from: string } | undefined;

  constructor(options: BatchOptions & Partial<Record<(typeof FLAGS)[number], boolean>>) {
    if (options.count !== undefined) {
      this.size = { count: check.integer('count', options.count, 0, MAX_ENTITIES), from: 'count' };
    }
    FLAGS.forEach((name, bit) => (this.flags |= Number(check.flag(name, options[name])) << bit));
    this.ease = options.ease;
    this.laps = lapCount(options.laps);
    this.repeat = check.choice('repeat', options.repeat, REPEATS);
    checkLapOptions(options);
    this.add('duration', options.duration);
    this.add('delay', options.delay);
    checkTags(this.add('tag', options.tag));
  }

  /** Adds the next column, with `width` numbers for each entity. */
  add(name: string, given: unknown, width: number = 1): ArrayLike<number> {
    const column = given === undefined ? ABSENT : points(name, given, width);
    const count = column.length / width;
    if (given !== undefined && count !== 1) {
      this.size ??= { count, from: name };
      if (count !== this.size.count) {
        const expected = `1, or ${this.size.count} to agree with ${this.size.from}`;
        throw check.outOfRange(`the number of items in ${name}`, count, expected);
      }
    }
    this.columns.push(column);
    return column;
  }

  /** Makes the call, and returns the handles. */
  spawn(pool: Resource, call: (...shared: Shared) => number): BigUint64Array<ArrayBuffer> {
    const ease = typeof this.ease === 'string' ? Ease.parse(this.ease) : this.ease;
    if (ease !== undefined && !(ease instanceof Ease)) {
      throw check.wrongType('ease', ease, 'a name or an Ease, such as from Ease.fromFunction');
    }
    try {
      const id = ease?._id ?? LINEAR;
      push(...this.columns);
      checked(call(this.size?.count ?? 1, this.flags, id, this.laps, this.repeat));
      pool._weigh();
      return reply(0, BigUint64Array);
    } finally {
      if (ease !== this.ease) ease?.free();
    }
  }
}
