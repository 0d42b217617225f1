import * as check from '../check.js';

/** Infinite times count as these, so that no sum or product of them is NaN. */
const LATEST = 1e30;
const LONGEST = 1e15;

/** The milliseconds that a call uses if it is given no time. */
export function now(): number {
  return performance.now();
}

/** A moment on the caller's clock. */
export function moment(time: unknown): number {
  if (typeof time === 'number' && Math.abs(time) < LATEST) return time;
  return Math.min(Math.max(check.numeric('the time', time), -LATEST), LATEST);
}

/** A length of time, which may be negative. */
export function span(what: string, amount: unknown): number {
  return Math.min(Math.max(check.numeric(what, amount), -LONGEST), LONGEST);
}
