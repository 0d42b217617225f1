import * as abi from '../engine/abi.js';
import type { Structs } from '../engine/struct.js';
import { type Handle, row } from './columns.js';
import type { Kind } from './kind.js';

/** An entity's touch of a target during a step. */
export interface Hit {
  /** Stale if the entity has left the pool. */
  readonly handle: Handle;
  readonly tag: number;
  /** In a pool with payloads. */
  readonly payload?: Float32Array<ArrayBuffer>;
  /** The target's id, or -1 if the target is an entity of a pool. */
  readonly target: number;
  /** The handle of that entity, or else 0n, which is always stale. */
  readonly targetHandle: Handle;
  /** Seconds from the start of the step to the touch. */
  readonly time: number;
  /** Where they touched, on the target's surface. */
  readonly point: Float32Array<ArrayBuffer>;
  /** The unit vector out of the target there. */
  readonly normal: Float32Array<ArrayBuffer>;
  /** It only came within the target's `graze`. If it goes on to touch the target, that is another hit. */
  readonly graze: boolean;
  /** The hit ended the entity. The step has a `Hit` event for each such hit, in the same order. */
  readonly last: boolean;
}

/** The hits of one step, in row order, which are yours to keep. Loop over them for an object each. */
export class Hits implements Iterable<Hit> {
  readonly length: number;
  /** False if the step ran out of room for hits, and so was finished as if the targets had gone. */
  readonly complete: boolean;
  private readonly _handles: BigUint64Array<ArrayBuffer>;
  private readonly _tags: Uint32Array<ArrayBuffer>;
  private readonly _payloads: Float32Array<ArrayBuffer>;
  private readonly _targets: BigUint64Array<ArrayBuffer>;
  private readonly _times: Float64Array<ArrayBuffer>;
  private readonly _points: Float32Array<ArrayBuffer>;
  private readonly _normals: Float32Array<ArrayBuffer>;
  private readonly _flags: Uint32Array<ArrayBuffer>;

  /** @internal */
  constructor(hits: Structs, { width, payload }: Kind, complete: boolean) {
    const layout = abi.Hit;
    this.length = hits.count;
    this.complete = complete;
    this._handles = new BigUint64Array(hits.gather(layout.handle, 2));
    this._tags = new Uint32Array(hits.gather(layout.tag, 1));
    this._payloads = new Float32Array(hits.gather(layout.payload, payload));
    this._targets = new BigUint64Array(hits.gather(layout.target, 2));
    this._times = new Float64Array(hits.gather(layout.time, 2));
    this._points = new Float32Array(hits.gather(layout.point, width));
    this._normals = new Float32Array(hits.gather(layout.normal, width));
    this._flags = new Uint32Array(hits.gather(layout.flags, 1));
  }

  *[Symbol.iterator](): Iterator<Hit> {
    const { length } = this;
    for (const [index, handle] of this._handles.entries()) {
      const [target = 0n, flags = 0] = [this._targets[index], this._flags[index]];
      // No id is so large, and no handle is smaller.
      const isEntity = target >= 2n ** 32n;
      yield {
        handle,
        tag: this._tags[index] ?? 0,
        target: isEntity ? -1 : Number(target),
        targetHandle: isEntity ? target : 0n,
        time: this._times[index] ?? 0,
        point: row(this._points, index, length),
        normal: row(this._normals, index, length),
        graze: (flags & abi.HIT_GRAZE) !== 0,
        last: (flags & abi.HIT_LAST) !== 0,
        ...(this._payloads.length > 0 && { payload: row(this._payloads, index, length) }),
      };
    }
  }
}
