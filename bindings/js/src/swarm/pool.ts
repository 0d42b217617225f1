import * as check from '../check.js';
import { checked, copyReply, push, reply } from '../engine/call.js';
import { wasm } from '../engine/load.js';
import { Resource } from '../engine/resource.js';
import { TweenswarmError } from '../error.js';
import * as columns from './columns.js';
import type { Handle, Handles, Numbers } from './columns.js';
import { Events, NO_EVENTS } from './events.js';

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
  /** Seconds after the last step, or before it if negative: for rendering between fixed steps. */
  at?: number;
}

/** In the order of their replies, as in `sample.rs`. */
const OUTPUTS = ['values', 'directions', 'fractions', 'tags', 'angles', 'handles'] as const;

/** As in `steer.rs`. */
enum Action {
  Remove,
  Pause,
  Resume,
  Finish,
  Stop,
  Seek,
  SetRate,
  Count,
}

/** A pool's state at one moment, from {@link Pool.save}. */
export class Snapshot extends Resource {
  /** Keeps other resources from passing for a snapshot in TypeScript. */
  declare private readonly _snapshot: never;
  /** @internal The kind of pool that it fits. */
  readonly _kind: string;

  /** @internal */
  constructor(pool: number, kind: string) {
    super(wasm().snapshot_new(pool));
    this._kind = kind;
  }
}

/**
 * Entities that move on one clock, in seconds. Start from `Tweens` or `Followers`.
 *
 * Every output lists the entities in the same row order, which changes as they come and go: ask for
 * tags or handles to tell the rows apart. A method that takes handles skips those that are stale,
 * and returns how many were not.
 */
export abstract class Pool extends Resource {
  /** The numbers in each value. */
  readonly dimensions: 1 | 2 | 3 | 4;
  /** Such as `Tweens(2)`. A snapshot fits any pool of its kind. */
  private readonly _kind: string;
  private _buffer: Float32Array<ArrayBuffer> = new Float32Array(0);

  /** @internal */
  constructor(follows: boolean, dimensions: 1 | 2 | 3 | 4) {
    super(wasm().pool_new(Number(follows), dimensions));
    this.dimensions = dimensions;
    this._kind = `${follows ? 'Followers' : 'Tweens'}(${dimensions})`;
  }

  /** The number of entities, including those that are paused or in their delay. */
  get size(): number {
    return wasm().pool_size(this._id);
  }

  /** Seconds on the pool's clock: the sum of the steps, as scaled. */
  get time(): number {
    return wasm().pool_time(this._id);
  }

  /** What each step is multiplied by, from 0 up. */
  get timeScale(): number {
    return wasm().pool_time_scale(this._id);
  }

  set timeScale(scale: number) {
    checked(wasm().pool_set_time_scale(this._id, check.number('the time scale', scale)));
  }

  /** Advances time, removes the entities that finish, and returns what happened. */
  step(seconds: number): Events {
    const count = checked(wasm().pool_step(this._id, check.number('the step', seconds)));
    return count > 0 ? new Events(count) : NO_EVENTS;
  }

  /**
   * Every row's value, ready for `gl.bufferData`. The array is outside the wasm memory, and only
   * this pool's next call of `values` changes it.
   */
  values(): Float32Array<ArrayBuffer> {
    const length = this.size * this.dimensions;
    if (length > this._buffer.length) this._buffer = new Float32Array(Math.ceil(length * 1.25));
    this.sample({ values: this._buffer });
    return this._buffer.subarray(0, length);
  }

  /** Fills your arrays in one pass, and returns the number of rows. */
  sample(options: SampleOptions): number {
    check.options('the sample', options, [...OUTPUTS, 'at']);
    const at = check.number('at', options.at ?? 0);
    const targets = OUTPUTS.map((name) => this._checkOutput(name, options[name]));
    const wanted = targets.reduce((bits, target, index) => bits | (target ? 1 << index : 0), 0);
    const rows = checked(wasm().pool_sample(this._id, wanted, at));
    targets.forEach((target, index) => {
      if (target) copyReply(index, target);
    });
    return rows;
  }

  /** One entity's value, or undefined if it is gone. */
  value(handle: Handle): Float32Array<ArrayBuffer> | undefined {
    return this.predict(handle, 0);
  }

  /**
   * One entity's value in `seconds` on the pool's clock if it is left alone, or undefined if it is
   * gone. If it will have finished, that is its final value. A negative time looks back.
   */
  predict(handle: Handle, seconds: number): Float32Array<ArrayBuffer> | undefined {
    checked(
      wasm().pool_predict(
        this._id,
        columns.handle(handle),
        check.number('the time to look ahead', seconds),
      ),
    );
    const value = reply(0, Float32Array);
    return value.length > 0 ? value : undefined;
  }

  /** Whether the entity is still in the pool. */
  has(handle: Handle): boolean {
    return this._steer(columns.handle(handle), Action.Count) > 0;
  }

  /** Removes entities, with no events. */
  remove(handles: Handles): number {
    return this._steer(handles, Action.Remove);
  }

  /** Removes every entity, with no events, and drops any that `finish` and `stop` left waiting. */
  clear(): void {
    wasm().pool_clear(this._id);
  }

  /** Holds entities still, delay included. */
  pause(handles: Handles): number {
    return this._steer(handles, Action.Pause);
  }

  resume(handles: Handles): number {
    return this._steer(handles, Action.Resume);
  }

  /** Removes entities. The next step has a `Finished` event with the final value of each. */
  finish(handles: Handles): number {
    return this._steer(handles, Action.Finish);
  }

  /** Removes entities. The next step has a `Stopped` event with the present value of each. */
  stop(handles: Handles): number {
    return this._steer(handles, Action.Stop);
  }

  /** Jumps to `elapsed` seconds after the first lap began. A negative time is a delay. */
  seek(handles: Handles, elapsed: number): number {
    return this._steer(handles, Action.Seek, check.number('the time to seek to', elapsed));
  }

  /**
   * Plays entities this many times as fast as they were spawned, with no jump. 0 freezes them, and
   * a negative rate plays them backwards, to finish at their start.
   */
  setRate(handles: Handles, rate: number): number {
    return this._steer(handles, Action.SetRate, check.number('the rate', rate));
  }

  /** The handles of the entities in a circle or sphere, apart from those in their delay. */
  findWithin(center: Numbers, radius: number): BigUint64Array<ArrayBuffer> {
    const { _id: id } = this;
    check.number('the radius', radius);
    push(columns.point('the center', center, this.dimensions));
    checked(wasm().pool_find_within(id, radius));
    return reply(0, BigUint64Array);
  }

  /** The handles of the entities outside a box, apart from those in their delay. */
  findOutside(low: Numbers, high: Numbers): BigUint64Array<ArrayBuffer> {
    const { _id: id, dimensions } = this;
    push(
      columns.point('the low corner', low, dimensions),
      columns.point('the high corner', high, dimensions),
    );
    checked(wasm().pool_find_outside(id));
    return reply(0, BigUint64Array);
  }

  /**
   * Saves the entities, handles, clock and waiting events: into an earlier snapshot, if given. That
   * needs no new memory, so it suits a save in every frame.
   */
  save(into?: Snapshot): Snapshot {
    const snapshot = into ?? new Snapshot(this._id, this._kind);
    const id = snapshotId(snapshot, this._kind);
    try {
      checked(wasm().pool_save(this._id, id));
    } catch (error) {
      // It may have taken part of the memory that it needed.
      if (snapshot !== into) snapshot.free();
      throw error;
    }
    snapshot._weigh();
    return snapshot;
  }

  /** Goes back to a snapshot. Drop the handles from after it: new spawns give them out again. */
  restore(snapshot: Snapshot): void {
    checked(wasm().pool_restore(this._id, snapshotId(snapshot, this._kind)));
    this._weigh();
  }

  /** A hash of all that later results depend on. Within a version, every platform gives the same. */
  checksum(): bigint {
    checked(wasm().pool_checksum(this._id));
    return reply(0, DataView).getBigUint64(0, true);
  }

  private _steer(handles: Handles, action: Action, amount: number = 0): number {
    const { _id: id } = this;
    push(columns.handles(handles));
    return checked(wasm().pool_steer(id, action, amount));
  }

  private _checkOutput(
    name: (typeof OUTPUTS)[number],
    target: unknown,
  ): ArrayBufferView | undefined {
    if (target === undefined) return undefined;
    const type = name === 'handles' ? BigUint64Array : name === 'tags' ? Uint32Array : Float32Array;
    if (!(target instanceof type)) throw check.wrongType(name, target, `a ${type.name}`);
    if (name === 'angles' && this.dimensions !== 2) {
      throw TweenswarmError._create('incompatible', 'angles need a pool with 2 dimensions');
    }
    const needed = this.size * (name === 'values' || name === 'directions' ? this.dimensions : 1);
    if (target.length < needed) {
      throw check.outOfRange(`the length of ${name}`, target.length, `at least ${needed}`);
    }
    return target;
  }
}

function snapshotId(snapshot: unknown, kind: string): number {
  if (!(snapshot instanceof Snapshot))
    throw check.wrongType('the snapshot', snapshot, 'one from save');
  if (snapshot._kind === kind) return snapshot._id;
  const message = `the snapshot is of ${snapshot._kind}, but the pool is ${kind}: use one saved by a pool of the same class and dimensions`;
  throw TweenswarmError._create('incompatible', message);
}
