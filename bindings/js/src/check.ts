// The checks that the core cannot make, because in Rust they are made by types.

import { TweenswarmError } from './error.js';

function describe(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(value.slice(0, 64));
  if (typeof value === 'function') return 'a function';
  if (typeof value === 'bigint') return `${value}n`;
  if (typeof value !== 'object' || value === null) return String(value);
  return `of type ${Object.prototype.toString.call(value).slice(8, -1)}`;
}

export function wrongType(what: string, value: unknown, expected: string): TweenswarmError {
  return TweenswarmError._create('type', `${what} is ${describe(value)}, but must be ${expected}`);
}

export function outOfRange(what: string, value: unknown, expected: string): TweenswarmError {
  return TweenswarmError._create('range', `${what} is ${describe(value)}, but must be ${expected}`);
}

/** Any number but NaN. */
export function number(what: string, value: unknown): number {
  if (typeof value !== 'number') throw wrongType(what, value, 'a number');
  if (Number.isNaN(value)) throw outOfRange(what, value, 'a number');
  return value;
}

/** A number, or what arithmetic would take as one, such as `'1000'` or null. */
export function numeric(what: string, value: unknown): number {
  if (typeof value === 'number') return number(what, value);
  const converted = typeof value === 'symbol' ? NaN : Number(value);
  if (Number.isNaN(converted)) throw wrongType(what, value, 'a number');
  return converted;
}

export function integer(what: string, value: unknown, least: number, most: number): number {
  const given = number(what, value);
  if (Number.isInteger(given) && least <= given && given <= most) return given;
  throw outOfRange(what, given, `a whole number from ${least} to ${most}`);
}

export function dimensions<D extends number>(value: D, least: D, most: D): D {
  return integer('the number of dimensions', value, least, most) as D;
}

export function flag(what: string, value: unknown): boolean {
  if (value === undefined || typeof value === 'boolean') return value ?? false;
  throw wrongType(what, value, 'true or false');
}

/** The number that `choices` has for a name. The first is the default. */
export function choice(what: string, value: unknown, choices: Record<string, number>): number {
  const entries = Object.entries(choices);
  const chosen = entries.find(([name]) => value === undefined || name === value);
  if (chosen) return chosen[1];
  throw outOfRange(what, value, `one of ${Object.keys(choices).map(describe).join(', ')}`);
}

export function required(what: string, value: unknown): void {
  if (value === undefined) throw wrongType(what, value, 'given');
}

/** A copy, whose length no getter of an item can change. */
export function list<T>(what: string, value: readonly T[]): T[] {
  if (!Array.isArray(value)) throw wrongType(what, value, 'an array');
  return Array.from<T>(value);
}

export function callable<F>(what: string, value: F): F {
  if (typeof value !== 'function') throw wrongType(what, value, 'a function');
  return value;
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null;
}

/** Refuses a misspelt option, which would otherwise do nothing and say nothing. */
export function options(what: string, value: unknown, known: readonly string[]): void {
  if (!isObject(value)) throw wrongType(what, value, 'an object');
  for (const key of Object.keys(value)) {
    if (!known.includes(key))
      throw wrongType(`a key of ${what}`, key, `one of ${known.join(', ')}`);
  }
}

export function incompatible(message: string): TweenswarmError {
  return TweenswarmError._create('incompatible', message);
}

/** Refuses an option that would do nothing, because what it `needs` is missing. */
export function idle(what: string, needs: string): TweenswarmError {
  return incompatible(`${what} needs ${needs}, or leave out ${what}`);
}
