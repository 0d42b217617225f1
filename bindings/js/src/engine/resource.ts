import { TweenswarmError } from '../error.js';
import { checked } from './call.js';
import { wasm } from './load.js';

const dropped = new FinalizationRegistry<number>((id) => wasm().release(id));

/** Something that lives in the wasm module's memory. */
export class Resource {
  private held: number | undefined;

  /** @internal Takes the result of the call that made it. */
  constructor(result: number) {
    this.held = checked(result);
    dropped.register(this, this.held, this);
  }

  /** @internal */
  get id(): number {
    if (this.held !== undefined) return this.held;
    throw new TweenswarmError('state', 'this pool, path, ease or snapshot has been freed');
  }

  /**
   * Frees its memory now, and not when it is garbage-collected. Any further use of it is an error,
   * apart from freeing it again. A pool keeps the paths and eases that its entities use.
   */
  free(): void {
    if (this.held === undefined) return;
    dropped.unregister(this);
    wasm().release(this.held);
    this.held = undefined;
  }
}
