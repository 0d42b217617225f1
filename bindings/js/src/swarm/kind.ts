// The kinds of pool, and the values that each moves.

import * as check from '../check.js';
import * as abi from '../engine/abi.js';

export interface Kind {
  /** Such as `Tweens(2)`. A snapshot or an index fits any pool of its kind. */
  readonly name: string;
  /** What it holds, as the library's functions call it. */
  readonly motion: 'tween' | 'follower' | 'shot';
  /** One of `Type`. */
  readonly type: number;
  /** The numbers in each value. */
  readonly width: number;
  /** The numbers in each payload, or 0 if it has none. */
  readonly payload: number;
}

export function vectorType(dimensions: 1 | 2 | 3 | 4): number {
  const { scalar, vec2, vec3, vec4 } = abi.Type;
  return { 1: scalar, 2: vec2, 3: vec3, 4: vec4 }[dimensions];
}

export function vectorKind(motion: Kind['motion'], width: 1 | 2 | 3 | 4, payload: number): Kind {
  const entities = { tween: 'Tweens', follower: 'Followers', shot: 'Shots' }[motion];
  const name = `${entities}(${width}${payload > 0 ? `, { payload: ${payload} }` : ''})`;
  return { name, motion, type: vectorType(width), width, payload };
}

export function poolFlags({ motion, payload }: Kind): number {
  const entities = { tween: 0, follower: abi.POOL_FOLLOWERS, shot: abi.POOL_SHOTS }[motion];
  return entities | (payload > 0 ? abi.POOL_PAYLOADS : 0);
}

/** Refuses a pool whose values are not places. */
export function needPlaces({ width }: Kind, what: string): void {
  if (width !== 2 && width !== 3) {
    throw check.incompatible(`${what} needs a pool with 2 or 3 dimensions`);
  }
}

/** The numbers in a payload, of a pool that must have them. */
export function payloadWidth({ payload }: Kind): number {
  if (payload > 0) return payload;
  throw check.incompatible('a payload needs a pool that was made with one, as by { payload: 2 }');
}

/** Refuses a snapshot or an index of another kind of pool. */
export function needSame(what: string, its: Kind, pool: Kind): void {
  if (its.name === pool.name) return;
  throw check.incompatible(
    `the ${what} is of ${its.name}, but the pool is ${pool.name}: use one from a pool of the same class and dimensions`,
  );
}
