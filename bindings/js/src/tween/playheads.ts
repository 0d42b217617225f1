// The pool that keeps time and eases for a group's tweens. See `playheads.rs`.

import * as check from '../check.js';
import { checked } from '../engine/call.js';
import { wasm } from '../engine/load.js';
import { Resource } from '../engine/resource.js';

/** Times are whole ticks from here on, so that sums of them are exact and agree with the pool's. */
export const TICKS_PER_MS = 720;

/** The longest time that a pool takes: 31 years. */
export const MAX_TICKS = 1e12 * TICKS_PER_MS;

/** The fractions of a row that is in its delay, and of one that has finished. */
export const WAITING = -1;
export const FINISHED = 2;

/** Rounds milliseconds to ticks, of which there are at most `limit` either way. */
export function ticks(what: string, ms: unknown, limit: number = 10 * MAX_TICKS): number {
  return Math.min(Math.max(Math.round(check.number(what, ms) * TICKS_PER_MS), -limit), limit);
}

/** Where a row is. */
export interface Reading {
  eased: number;
  /** Of the lap's time, or `WAITING` or `FINISHED`. */
  fraction: number;
  lap: number;
}

/** The laps that a tween has yet to play, in ticks. */
export interface Laps {
  start: number;
  duration: number;
  gap: number;
  /** It may be infinite. */
  count: number;
  ease: number;
}

const reading: Reading = { eased: 0.5, fraction: 0.5, lap: 0.5 };

/** The whole of the module's memory. Growth empties it, and it is then made again. */
let memory = new Float64Array(0);

export class Playheads {
  /** The milliseconds that the readings are for. */
  time: number = NaN;
  /** Rows from an earlier era are gone. */
  era: number = 0;
  private now: number = 0;
  /** When the pool's own clock was 0. */
  private origin: number = 0;
  private pool: Resource | undefined;
  private rows: number = 0;
  /** Where the readings begin in `memory`. */
  private base: number = 0;

  /** Brings the readings to `time`. A pool cannot step backwards, so that begins a new era. */
  moveTo(time: number): void {
    const now = ticks('the time', time);
    if (this.pool && this.rows > 0 && now >= this.now && now - this.origin <= MAX_TICKS) {
      checked(wasm().playheads_step(this.pool._id, now - this.now));
    } else {
      this.pool?.free();
      this.pool = undefined;
      this.rows = 0;
      this.origin = now;
      this.era++;
    }
    this.time = time;
    this.now = now;
  }

  /** Adds a row, and returns its place. */
  add({ start, duration, gap, count, ease }: Laps, now: number = this.now): number {
    const module = wasm();
    const { _id: id } = (this.pool ??= new Resource(module.playheads_new()));
    const delay = Math.min(Math.max(start - now, -MAX_TICKS), MAX_TICKS);
    const laps = count < 2 ** 32 ? count : 0;
    const place = checked(module.playheads_add(id, ease, delay, duration, gap, laps));
    this.base = (module.playheads_address(id) / Float64Array.BYTES_PER_ELEMENT) | 0;
    this.rows++;
    return place;
  }

  remove(place: number): void {
    if (!this.pool) return;
    wasm().playheads_remove(this.pool._id, place);
    this.rows--;
  }

  /** The result is overwritten by the next read of any row. */
  read(place: number): Reading {
    if (memory.length === 0) memory = new Float64Array(wasm().memory.buffer);
    const at = this.base + 3 * place;
    reading.eased = memory[at] ?? 0;
    reading.fraction = memory[at + 1] ?? 0;
    reading.lap = memory[at + 2] ?? 0;
    return reading;
  }
}

const scratch = new Playheads();

/** Reads laps at any time, by a row that lasts only for this call. */
export function readOnce(laps: Laps, time: number): Reading {
  const place = scratch.add(laps, ticks('the time', time));
  const result = scratch.read(place);
  scratch.remove(place);
  return result;
}
