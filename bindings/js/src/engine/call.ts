// Calling the C library, and turning its statuses into errors.

import { type ErrorCode, TweenswarmError } from '../error.js';
import { Status } from './abi.js';
import type { Exports } from './exports.js';
import type { Heap } from './heap.js';
import { abandon, running } from './load.js';

/** Any other is `'range'`. */
const CODES: Partial<Record<number, ErrorCode>> = {
  [Status.incompatible]: 'incompatible',
  [Status.badText]: 'parse',
  [Status.staleHandle]: 'state',
  [Status.outOfMemory]: 'memory',
};

/**
 * Runs `body`, which may borrow memory until it ends.
 *
 * Rust aborts when it has no memory for something that it cannot refuse. That leaves the call half
 * done, so the instance is dropped, with all its memory, and the next call starts another.
 */
export function call<T>(body: (c: Exports, heap: Heap) => T): T {
  const heap = running();
  const { lent, temporaries } = heap;
  const outer = temporaries.length;
  try {
    return body(heap.exports, heap);
  } catch (cause) {
    if (!(cause instanceof WebAssembly.RuntimeError)) throw cause;
    abandon(heap);
    const message =
      'the wasm memory ran out in the middle of a call, and every pool, path, ease and other object is lost: make new ones, and free those that you are done with';
    throw TweenswarmError._create('memory', message, { cause });
  } finally {
    heap.lent = lent;
    while (temporaries.length > outer) temporaries.pop()?.free();
  }
}

/** The library names fields and flags as C does, and options are those names in camel case. */
function inOurNames(message: string): string {
  const camel = (name: string): string =>
    name.toLowerCase().replace(/_./g, (pair) => pair.charAt(1).toUpperCase());
  return message
    .replace(/`(\w+)`|TWS_(\w+)/g, (_, field?: string, flag?: string) => camel(field ?? flag ?? ''))
    .replace(/\bvec(\d) (tweens|followers|shots)/g, '$2 of vec$1')
    .replace(/\bvec(\d)/g, '$1 dimensions');
}

/** Throws unless a call went well. */
export function must(status: number): void {
  if (status === Status.ok) return;
  const heap = running();
  const text = heap.readText(heap.exports.tws_last_error() >>> 0);
  const code = CODES[status] ?? 'range';
  // It quotes the user's text.
  if (code === 'parse') throw TweenswarmError._create(code, text);
  const message = inOurNames(text);
  // A message about one of many things begins as "point 3: ".
  const [, place] = /^[a-z ]+ (\d+): /.exec(message) ?? [];
  throw TweenswarmError._create(code, message, place === undefined ? {} : { index: Number(place) });
}

/** As `must`, but a stale handle is no mistake. Returns whether the entity was there. */
export function found(status: number): boolean {
  if (status === Status.staleHandle) return false;
  must(status);
  return true;
}
