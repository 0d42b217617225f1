import { TweenswarmError } from '../error.js';
import { checked } from './call.js';
import { generation, wasm } from './load.js';

/**
 * An id, until it is released. A resource shares this with its finalizer, and does not unregister,
 * which would miss if `this` were a proxy. The id would then be released again under a new owner.
 */
interface Claim {
  id: number | undefined;
  readonly generation: number;
}

/** The size of the module's heap when it was last looked at. */
let heapBytes = 0;

/** The bytes by which the module's heap has grown since the last call. */
function heapGrowth(): number {
  const before = heapBytes;
  heapBytes = wasm().heap_bytes();
  return heapBytes - before;
}

function release(claim: Claim): void {
  if (claim.id !== undefined && claim.generation === generation()) {
    wasm().release(claim.id);
    heapGrowth();
  }
  claim.id = undefined;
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

  /** @internal Takes the result of the call that made it. */
  constructor(result: number) {
    this._claim = { id: checked(result), generation: generation() };
    dropped.register(this, this._claim);
    this._weigh();
  }

  /** @internal */
  get _id(): number {
    const { id, generation: born } = this._claim;
    if (id !== undefined && born === generation()) return id;
    const fate = id === undefined ? 'has been freed' : 'was lost when the wasm memory ran out';
    throw TweenswarmError._create('state', `this pool, path, ease or snapshot ${fate}`);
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
