// The kinds of pool, and the values that each moves.

import * as check from '../check.js';
import { Type } from '../engine/abi.js';

export interface Kind {
  /** Such as `Tweens(2)`. A snapshot fits any pool of its kind. */
  readonly name: string;
  readonly create: 'tws_pool_create_tweens' | 'tws_pool_create_followers';
  /** One of `Type`. */
  readonly type: number;
  /** The numbers in each value. */
  readonly width: number;
}

export function vectorType(dimensions: 1 | 2 | 3 | 4): number {
  return { 1: Type.scalar, 2: Type.vec2, 3: Type.vec3, 4: Type.vec4 }[dimensions];
}

export function vectorKind(name: string, create: Kind['create'], width: 1 | 2 | 3 | 4): Kind {
  return { name: `${name}(${width})`, create, type: vectorType(width), width };
}

/** Refuses a pool whose values are not places. */
export function needPlaces({ width }: Kind, what: string): void {
  if (width !== 2 && width !== 3) {
    throw check.incompatible(`${what} needs a pool with 2 or 3 dimensions`);
  }
}
