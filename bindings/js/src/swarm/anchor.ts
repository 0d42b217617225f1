import { call, found } from '../engine/call.js';
import { Value } from '../engine/abi.js';
import { type Numbers, point } from './columns.js';
import type { Owner } from './definition.js';

/** Somewhere to fire from or to aim at. */
export type Place = Numbers | Anchor;

/**
 * A movable point of one pool, from its `addAnchor`. Moving it costs the same however many entities
 * refer to it. Each method returns whether it was still there.
 */
export class Anchor {
  /** Keeps other objects from passing for an anchor in TypeScript. */
  declare private readonly _anchor: never;
  /** @internal */
  readonly _pool: Owner;
  /** @internal */
  readonly _id: bigint;

  /** @internal */
  constructor(pool: Owner, id: bigint) {
    this._pool = pool;
    this._id = id;
  }

  /** Where it was last put or sent, or undefined if it has been removed. */
  get position(): Float32Array<ArrayBuffer> | undefined {
    return call((c, heap) => {
      const out = heap.take(Value.BYTES);
      const isThere = found(c.tws_anchor_position(this._pool._pointer, this._id, out));
      return isThere ? heap.readFloats(out, this._pool._kind.width) : undefined;
    });
  }

  /** Has it travel there during the next step, so call this before the step. */
  move(to: Numbers): boolean {
    return this._send('tws_anchor_move', to);
  }

  /** Puts it there at once: nothing is fired from along the way. */
  teleport(to: Numbers): boolean {
    return this._send('tws_anchor_teleport', to);
  }

  /** Emitters that fire from it stop, shots that would aim or home keep their heading, and tweens end where it was. */
  remove(): boolean {
    return found(call((c) => c.tws_anchor_remove(this._pool._pointer, this._id)));
  }

  private _send(send: 'tws_anchor_move' | 'tws_anchor_teleport', to: Numbers): boolean {
    return call((c, heap) => {
      const place = heap.floats(point('the place', to, this._pool._kind.width));
      return found(c[send](this._pool._pointer, this._id, place));
    });
  }
}
