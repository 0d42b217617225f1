import * as check from '../check.js';
import * as abi from '../engine/abi.js';
import { call, found, must } from '../engine/call.js';
import { Structs, WHOLE } from '../engine/struct.js';
import type { Place } from './anchor.js';
import { Definition, type Owner } from './definition.js';

/** A pattern that a pool is firing, from its `emit`. Each method returns whether it still was. */
export class Emitter {
  /** @internal */
  private readonly _pool: Owner;
  private readonly _id: bigint;

  /** @internal */
  constructor(pool: Owner, id: bigint) {
    this._pool = pool;
    this._id = id;
  }

  /** Whether it has bursts left to fire, paused or not. */
  get active(): boolean {
    return call((c, heap) => {
      const has = heap.take(4);
      must(c.tws_pool_has_emitter(this._pool._pointer, this._id, has));
      return heap.readWord(has) === 1;
    });
  }

  /** Has its muzzle travel to a point during the next step, or fire from an anchor from now on. */
  move(to: Place): boolean {
    check.required('the place', to);
    return call((c, heap) => {
      const place = new Definition(heap, this._pool, Structs.zeroed(heap, abi.Place));
      place.place('the place', WHOLE, to);
      return found(c.tws_emitter_move(this._pool._pointer, this._id, place.finish()));
    });
  }

  /** Holds its fire, and the time to its next burst. */
  pause(): boolean {
    return found(call((c) => c.tws_emitter_pause(this._pool._pointer, this._id)));
  }

  resume(): boolean {
    return found(call((c) => c.tws_emitter_resume(this._pool._pointer, this._id)));
  }

  /** Ends it. What it has fired flies on. */
  stop(): boolean {
    return found(call((c) => c.tws_emitter_stop(this._pool._pointer, this._id)));
  }
}
