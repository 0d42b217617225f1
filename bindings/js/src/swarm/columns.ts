// The caller's numbers and handles, checked and ready to be copied in.

import * as check from '../check.js';

/** A plain or typed array of numbers. Points lie one after another: x, y, x, y. */
export type Numbers =
  | readonly number[]
  | Float32Array
  | Float64Array
  | Int8Array
  | Int16Array
  | Int32Array
  | Uint8Array
  | Uint8ClampedArray
  | Uint16Array
  | Uint32Array;

/**
 * Names one entity of one pool. Once that is gone the handle is stale, and calls ignore it. It is
 * also stale in a pool of another class or other dimensions, but in another pool of the same kind it
 * may name an unrelated entity. It uses all 64 bits, so do not turn it into a `number`.
 */
export type Handle = bigint;

/** One handle or several. */
export type Handles = Handle | BigUint64Array | readonly Handle[];

/** Numbers that have been checked. */
export type Column = Exclude<Numbers, readonly number[]>;

export function numbers(what: string, given: unknown): Column {
  if (typeof given === 'number') return Float64Array.of(given);
  if (Array.isArray(given)) {
    const copy = new Float64Array(given.length);
    for (let index = 0; index < copy.length; index++) {
      const item: unknown = given[index];
      if (typeof item !== 'number') throw check.wrongType(`${what}[${index}]`, item, 'a number');
      copy[index] = item;
    }
    return copy;
  }
  if (ArrayBuffer.isView(given) && 'length' in given) {
    const array = given as Column;
    if (array.length === 0) return new Float64Array(0);
    if (typeof array[0] === 'number') return array;
  }
  throw check.wrongType(what, given, 'a number, or a flat array or typed array of numbers');
}

/** Any number of points. */
export function points(what: string, given: unknown, dimensions: number): Column {
  const column = numbers(what, given);
  if (column.length % dimensions === 0) return column;
  throw check.outOfRange(`the length of ${what}`, column.length, `a multiple of ${dimensions}`);
}

export function point(what: string, given: unknown, dimensions: number): Column {
  const column = numbers(what, given);
  if (column.length === dimensions) return column;
  throw check.outOfRange(`the length of ${what}`, column.length, String(dimensions));
}

export function handle(given: unknown): Handle {
  if (typeof given !== 'bigint') throw check.wrongType('the handle', given, 'a bigint from spawn');
  // One that does not fit is stale, as 0 always is.
  return BigInt.asUintN(64, given) === given ? given : 0n;
}

export function handles(given: unknown): BigUint64Array {
  if (given instanceof BigUint64Array && given.length > 0) return given;
  const several = Array.isArray(given) || given instanceof BigUint64Array;
  const list = several ? (given as ArrayLike<unknown>) : [given];
  return BigUint64Array.from({ length: list.length }, (_, index) => handle(list[index]));
}

/** One of the `count` equal rows of an array. */
export function row(
  array: Float32Array<ArrayBuffer>,
  index: number,
  count: number,
): Float32Array<ArrayBuffer> {
  const width = array.length / count;
  return array.subarray(index * width, (index + 1) * width);
}
