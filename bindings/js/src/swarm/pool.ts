import * as check from '../check.js';
import * as abi from '../engine/abi.js';
import { call, found, must } from '../engine/call.js';
import type { Exports, Selection } from '../engine/exports.js';
import type { Heap } from '../engine/heap.js';
import { Resource } from '../engine/resource.js';
import { type Field, Structs } from '../engine/struct.js';
import { Batch } from './batch.js';
import * as columns from './columns.js';
import type { Handle, Handles, Numbers } from './columns.js';
import { eventBytes, type Events, eventsAt } from './events.js';
import { instance, type InstanceOptions, type Instances } from './instances.js';
import { type Kind, needPlaces, poolFlags } from './kind.js';
import { interleave, Request, type RowLayout, sample, type SampleOptions } from './output.js';
import { Snapshot, snapshotPointer } from './snapshot.js';

/**
 * Entities that move on one clock, in seconds. Start from `Tweens`, `Followers`, `Shots`, `Rotations`
 * or `Transforms`.
 *
 * Every output lists the entities in the same row order, which changes as they come and go: ask for
 * tags or handles to tell the rows apart. A method that takes handles skips those that are stale,
 * and returns how many were not.
 */
export abstract class AnyPool<Dimensions extends number = number> extends Resource {
  /** The numbers in each value. */
  readonly dimensions: Dimensions;
  /** @internal */
  readonly _kind: Kind;
  private _buffer: Float32Array<ArrayBuffer> = new Float32Array(0);

  /** @internal */
  constructor(kind: Kind) {
    super('tws_pool_destroy', (c, out) => c.tws_pool_create(kind.type, poolFlags(kind), out));
    this.dimensions = kind.width as Dimensions;
    this._kind = kind;
  }

  /** The number of entities, including those that are paused or in their delay. */
  get size(): number {
    return call((c, heap) => {
      const count = heap.take(4);
      must(c.tws_pool_count(this._pointer, count));
      return heap.readWord(count);
    });
  }

  /** Seconds on the pool's clock: the sum of the steps, as scaled. */
  get time(): number {
    return this._info(abi.PoolInfo.time);
  }

  /** What each step is multiplied by, from 0 up. */
  get timeScale(): number {
    return this._info(abi.PoolInfo.timeScale);
  }

  set timeScale(scale: number) {
    must(
      call((c) => c.tws_pool_set_time_scale(this._pointer, check.number('the time scale', scale))),
    );
  }

  /** Advances time, removes the entities that finish, and returns what happened. */
  step(seconds: number): Events {
    check.number('the step', seconds);
    return call((c, heap) => {
      const out = heap.take(8);
      must(c.tws_pool_step(this._pointer, seconds, out, out + 4, eventBytes(this._kind)));
      // Emitters make a pool grow in its steps.
      this._weigh();
      return eventsAt(heap, out, this._kind);
    });
  }

  /**
   * Every row's value, ready for `gl.bufferData`. The array is outside the wasm memory, and only
   * this pool's next call of `values` changes it.
   */
  values(): Float32Array<ArrayBuffer> {
    return call((_, heap) => {
      const request = new Request(heap, this, 0);
      const address = request.packed('values');
      request.write();
      const length = request.rows * this.dimensions;
      if (length > this._buffer.length) this._buffer = new Float32Array(Math.ceil(length * 1.25));
      heap.copyOut(address, this._buffer, length);
      return this._buffer.subarray(0, length);
    });
  }

  /** Fills your arrays in one pass, and returns the number of rows. */
  sample(options: SampleOptions): number {
    return call((_, heap) => sample(heap, this, options));
  }

  /**
   * Fills fields of the rows of one array, such as a vertex buffer, and leaves their other floats as
   * they are. Returns the number of rows.
   *
   * ```js
   * pool.sampleInterleaved(vertices, { stride: 4, values: 0, angles: 2 });
   * ```
   */
  sampleInterleaved(array: Float32Array, layout: RowLayout): number {
    return call((_, heap) => interleave(heap, this, array, layout));
  }

  /**
   * Sets the matrices and the count of a three.js `InstancedMesh` to the rows, and returns their
   * number. For transforms, and for pools with 2 or 3 dimensions.
   */
  sampleInstances(mesh: Instances, options: InstanceOptions = {}): number {
    return call((_, heap) => instance(heap, this, mesh, options));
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
    check.number('the time to look ahead', seconds);
    return this._read(handle, this.dimensions, (c, pool, entity, out) =>
      c.tws_entity_predict(pool, entity, seconds, out),
    );
  }

  /** Whether the entity is still in the pool. */
  has(handle: Handle): boolean {
    return call((c, heap) => {
      const contains = heap.take(4);
      must(c.tws_pool_contains(this._pointer, columns.handle(handle), contains));
      return heap.readWord(contains) === 1;
    });
  }

  /** Removes entities, with no events. */
  remove(handles: Handles): number {
    return this._steer(handles, (c, all) => c.tws_entity_remove_batch(...all));
  }

  /** Removes every entity, with no events, and drops any that `finish` and `stop` left waiting. */
  clear(): void {
    must(call((c) => c.tws_pool_clear(this._pointer)));
  }

  /** Holds entities still, delay included. */
  pause(handles: Handles): number {
    return this._steer(handles, (c, all) => c.tws_entity_pause_each(...all));
  }

  resume(handles: Handles): number {
    return this._steer(handles, (c, all) => c.tws_entity_resume_each(...all));
  }

  /** Removes entities. The next step has a `Finished` event with the final value of each. */
  finish(handles: Handles): number {
    return this._steer(handles, (c, all) => c.tws_entity_finish_each(...all, 0));
  }

  /** Removes entities. The next step has a `Stopped` event with the present value of each. */
  stop(handles: Handles): number {
    return this._steer(handles, (c, all) => c.tws_entity_stop_each(...all, 0));
  }

  /** Jumps to `elapsed` seconds after the first lap began. A negative time is a delay. */
  seek(handles: Handles, elapsed: number): number {
    check.number('the time to seek to', elapsed);
    return this._steer(handles, (c, all) => c.tws_entity_seek_each(...all, elapsed));
  }

  /**
   * Plays entities this many times as fast as they were spawned, with no jump. 0 freezes them, and
   * a negative rate plays them backwards, to finish at their start.
   */
  setRate(handles: Handles, rate: number): number {
    check.number('the rate', rate);
    return this._steer(handles, (c, all) => c.tws_entity_set_rate_each(...all, rate));
  }

  /** The handles of the entities in a circle or sphere, apart from those in their delay. */
  findWithin(center: Numbers, radius: number): BigUint64Array<ArrayBuffer> {
    check.number('the radius', radius);
    return this._find((c, heap, ...results) => {
      const middle = this._point(heap, 'the center', center);
      return c.tws_pool_find_within(this._pointer, middle, radius, ...results);
    });
  }

  /** The handles of the entities outside a box, apart from those in their delay. */
  findOutside(low: Numbers, high: Numbers): BigUint64Array<ArrayBuffer> {
    return this._find((c, heap, ...results) => {
      const from = this._point(heap, 'the low corner', low);
      const to = this._point(heap, 'the high corner', high);
      return c.tws_pool_find_outside(this._pointer, from, to, ...results);
    });
  }

  /**
   * Saves the entities, handles, clock and waiting events: into an earlier snapshot, if given. That
   * needs no new memory, so it suits a save in every frame.
   */
  save(into?: Snapshot): Snapshot {
    const snapshot = into ?? new Snapshot(this, this._kind);
    if (snapshot !== into) return snapshot;
    const pointer = snapshotPointer(snapshot, this._kind);
    snapshot._grow((c) => c.tws_pool_save(this._pointer, pointer));
    return snapshot;
  }

  /** Goes back to a snapshot. Drop the handles from after it: new spawns give them out again. */
  restore(snapshot: Snapshot): void {
    const pointer = snapshotPointer(snapshot, this._kind);
    this._grow((c) => c.tws_pool_restore(this._pointer, pointer));
  }

  /** A hash of all that later results depend on. Within a version, every platform gives the same. */
  checksum(): bigint {
    return call((c, heap) => {
      const checksum = heap.take(8);
      must(c.tws_pool_checksum(this._pointer, checksum));
      return heap.readId(checksum);
    });
  }

  /** @internal */
  _spawn(describe: (batch: Batch) => void): BigUint64Array<ArrayBuffer> {
    const handles = call((_, heap) => {
      const batch = new Batch(heap, this);
      describe(batch);
      return batch.spawn(this.size);
    });
    this._weigh();
    return handles;
  }

  /** @internal Lends a copy of one value. */
  _point(heap: Heap, what: string, given: unknown): number {
    return heap.floats(columns.point(what, given, this.dimensions));
  }

  /** @internal Some floats about one entity, or undefined if it is gone. */
  _read(
    handle: Handle,
    count: number,
    read: (c: Exports, pool: number, entity: Handle, out: number) => number,
  ): Float32Array<ArrayBuffer> | undefined {
    return call((c, heap) => {
      const out = heap.take(abi.Value.BYTES);
      return found(read(c, this._pointer, columns.handle(handle), out))
        ? heap.readFloats(out, count)
        : undefined;
    });
  }

  /** @internal Makes a call on entities, and returns how many were there. */
  _steer(handles: Handles, steer: (c: Exports, selection: Selection) => number): number {
    const entities = columns.handles(handles);
    return call((c, heap) => {
      const [address, count] = [heap.handles(entities), heap.take(4)];
      return found(steer(c, [this._pointer, address, entities.length, count]))
        ? heap.readWord(count)
        : 0;
    });
  }

  private _info(field: Field): number {
    return call((c, heap) => {
      const info = Structs.take(heap, abi.PoolInfo);
      must(c.tws_pool_info(this._pointer, info.address, abi.PoolInfo.BYTES));
      return info.get(field);
    });
  }

  private _find(
    find: (c: Exports, heap: Heap, handles: number, room: number, count: number) => number,
  ): BigUint64Array<ArrayBuffer> {
    needPlaces(this._kind, 'a region');
    return call((c, heap) => {
      const { size } = this;
      const [handles, count] = [heap.take(8 * size), heap.take(4)];
      must(find(c, heap, handles, size, count));
      return heap.readHandles(handles, heap.readWord(count));
    });
  }
}

/** A pool whose values have 1 to 4 numbers: any but `Transforms`. */
export type Pool = AnyPool<1 | 2 | 3 | 4>;
