// Passing arrays to the wasm module and back. Both ways they are copied, since a view of its
// memory goes empty when that grows.

import { type ErrorCode, TweenswarmError } from '../error.js';
import { wasm } from './load.js';

export type Column = ArrayLike<number> | BigUint64Array;

/** The column of an option that was not given. */
export const ABSENT: readonly number[] = [];

function replyBytes(index: number): Uint8Array {
  const module = wasm();
  return new Uint8Array(
    module.memory.buffer,
    module.reply_address(index),
    module.reply_length(index),
  );
}

/** Passes on the result of a call, or throws its failure. */
export function checked(result: number): number {
  if (!Number.isNaN(result)) return result;
  // Not by TextDecoder, which jsdom lacks.
  const text = (index: number): string => String.fromCharCode(...reply(index, Uint16Array));
  const index = text(2);
  throw TweenswarmError._create(
    text(0) as ErrorCode,
    text(1),
    index ? { index: Number(index) } : {},
  );
}

/** Gives the next call its columns. Nothing that can throw may come between this and that call. */
export function push(...columns: Column[]): void {
  const module = wasm();
  for (const column of columns) {
    const { length } = column;
    const address = checked(module.push_column(length));
    if (column instanceof BigUint64Array) {
      new BigUint64Array(module.memory.buffer, address, length).set(column);
    } else if (length > 0) {
      new Float64Array(module.memory.buffer, address, length).set(column);
    }
  }
}

export function textColumn(text: string): Column {
  return Uint16Array.from({ length: text.length }, (_, index) => text.charCodeAt(index));
}

/** A reply of the last call, as a new array. */
export function reply<A>(index: number, type: new (buffer: ArrayBuffer) => A): A {
  return new type(replyBytes(index).slice().buffer);
}

/** Copies a reply of the last call to the start of `target`, which has room for it. */
export function copyReply(index: number, target: ArrayBufferView): void {
  new Uint8Array(target.buffer, target.byteOffset, target.byteLength).set(replyBytes(index));
}
