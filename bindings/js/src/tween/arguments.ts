// What a tween accepts from its caller, which is as loose as what tween.js accepts.

import * as check from '../check.js';

export function optional<F>(what: string, callback: F | undefined): F | undefined {
  return callback ? check.callable(what, callback) : undefined;
}

/** tween.js takes any value as a flag. */
export const isOn: (flag: unknown) => boolean = Boolean;

export function isAbsent(value: unknown): value is null | undefined {
  return value === undefined || value === null;
}

/** Anything that starts and stops will do, such as a tween of tween.js itself. */
export function checkChained(tween: unknown): void {
  if (
    !check.isObject(tween) ||
    typeof tween.start !== 'function' ||
    typeof tween.stop !== 'function'
  )
    throw check.wrongType('what is chained', tween, 'a Tween');
}

/** An easing may give a string, as `toFixed` does. */
export function checkWay(output: number): number {
  if (Number.isFinite(output)) return output;
  const way = check.numeric("the easing's output", output);
  if (!Number.isFinite(way)) throw check.outOfRange("the easing's output", way, 'a finite number');
  return way;
}
