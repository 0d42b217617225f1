import { TweenswarmError } from '../error.js';
import { checked } from './call.js';
import { wasm } from './load.js';

/**
 * An id, until it is released. A resource shares this with its finalizer, and does not unregister,
 * which would miss if `this` were a proxy. The id would then be released again under a new owner.
 */
interface Claim {
  id: number | undefined;
}

function release(claim: Claim): void {
  if (claim.id !== undefined) wasm().release(claim.id);
  claim.id = undefined;
}

const dropped = new FinalizationRegistry(release);

/**
 * Something that lives in the wasm module's memory. Members that begin with an underscore are
 * private, and a subclass may add any other name.
 */
export class Resource {
  // Not #private, which cannot be read through a proxy.
  private readonly _claim: Claim;

  /** @internal Takes the result of the call that made it. */
  constructor(result: number) {
    this._claim = { id: checked(result) };
    dropped.register(this, this._claim);
  }

  /** @internal */
  get _id(): number {
    if (this._claim.id !== undefined) return this._claim.id;
    throw TweenswarmError._create('state', 'this pool, path, ease or snapshot has been freed');
  }

  /**
   * Frees its memory now, and not when it is garbage-collected. Any further use of it is an error,
   * apart from freeing it again. A pool keeps the paths and eases that its entities use.
   */
  free(): void {
    release(this._claim);
  }
}
