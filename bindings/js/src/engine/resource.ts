import { TweenswarmError } from '../error.js';
import { call, must } from './call.js';
import type { Exports } from './exports.js';
import type { Heap } from './heap.js';
import { generation, running } from './load.js';

type Destructor = Extract<keyof Exports, `tws_${string}_destroy`>;

/** Calls a `tws_…_create`, which writes its object's pointer to `out`, and returns its status. */
export type Create = (c: Exports, out: number, heap: Heap) => number;

/**
 * A pointer, until it is released. A resource shares this with its finalizer, and does not unregister,
 * which would miss if `this` were a proxy. The pointer would then be released again under a new owner.
 */
interface Claim {
  pointer: number | undefined;
  readonly destroy: Destructor;
  readonly generation: number;
}

let claims = 0;

/** How many resources have not been released. */
export function countClaims(): number {
  return claims;
}

/** The size of the module's heap when it was last looked at. */
let heapBytes = 0;

/** The bytes by which the module's heap has grown since the last call. */
function heapGrowth(): number {
  const before = heapBytes;
  heapBytes = running().used;
  return heapBytes - before;
}

function release(claim: Claim): void {
  const { pointer } = claim;
  if (pointer === undefined) return;
  claim.pointer = undefined;
  claims--;
  if (claim.generation !== generation()) return;
  must(call((c) => c[claim.destroy](pointer)));
  heapGrowth();
}

const dropped = new FinalizationRegistry(release);

/** Below this, the resource's own objects weigh about as much as its memory in the module. */
const LEAST_BALLAST = 1024;

/**
 * Something that lives in the wasm module's memory. Members that begin with an underscore are
 * private, and a subclass may add any other name.
 */
export class Resource {
  // Not #private, which cannot be read through a proxy.
  private readonly _claim: Claim;
  /** About how many bytes it has in the module. */
  private _bytes: number = 0;
  /**
   * The garbage collector cannot see the module's memory, and would let thousands of dropped
   * snapshots pile up. It does count this buffer, which is never written, and so takes up no pages.
   */
  private _ballast: ArrayBuffer | undefined;

  /** @internal */
  constructor(destroy: Destructor, create: Create) {
    const born = generation();
    const pointer = call((c, heap) => {
      const out = heap.take(4);
      must(heap.sparing(() => create(c, out, heap)));
      return heap.readWord(out);
    });
    this._claim = { pointer, destroy, generation: born };
    claims++;
    dropped.register(this, this._claim);
    this._weigh();
  }

  /** @internal Read it after the last of the user's getters has run, since one could free this. */
  get _pointer(): number {
    const { pointer, generation: born } = this._claim;
    if (pointer !== undefined && born === generation()) return pointer;
    const fate = pointer === undefined ? 'has been freed' : 'was lost when the wasm memory ran out';
    throw TweenswarmError._create('state', `this pool, path, ease or other object ${fate}`);
  }

  /** @internal Makes a call that may make it larger. */
  _grow(grow: (c: Exports) => number): void {
    must(call((c, heap) => heap.sparing(() => grow(c))));
    this._weigh();
  }

  /** @internal Follows a call that may have made it larger. */
  _weigh(): void {
    this._bytes = Math.max(this._bytes + heapGrowth(), 0);
    if (this._bytes < Math.max(2 * (this._ballast?.byteLength ?? 0), LEAST_BALLAST)) return;
    try {
      this._ballast = new ArrayBuffer(this._bytes);
    } catch {
      // The engine collects garbage before it refuses a buffer, which is all that this one was for.
    }
  }

  /**
   * Frees its memory now, and not when it is garbage-collected. Any further use of it is an error,
   * apart from freeing it again. A pool keeps the paths and eases that its entities use.
   */
  free(): void {
    release(this._claim);
    this._ballast = undefined;
  }
}
