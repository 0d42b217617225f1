// Tweens of rotations and of transforms.

import * as check from '../check.js';
import * as abi from '../engine/abi.js';
import {
  ANY_TWEEN_KEYS,
  type AnyTweenOptions,
  describeAnyTweens,
  describeEnds,
  retarget,
  setEnd,
} from './any-tween.js';
import type { Handles, Numbers } from './columns.js';
import { AnyPool } from './pool.js';

/** Quaternions are normalised going in, and every blend goes the short way round. */
export interface RigidOptions extends AnyTweenOptions {
  from: Numbers;
  to: Numbers;
  /**
   * The default, `'slerp'`, turns at a steady rate. `'nlerp'` is a normalised straight line. With
   * `'dualQuat'` a transform's translation swings with its rotation, as on a hinge.
   */
  blend?: 'slerp' | 'nlerp' | 'dualQuat';
}

abstract class RigidPool<Dimensions extends number> extends AnyPool<Dimensions> {
  /** Adds all of a batch or none of it, and returns the handles. */
  spawn(options: RigidOptions): BigUint64Array<ArrayBuffer> {
    check.options('the batch', options, ['from', 'to', 'blend', ...ANY_TWEEN_KEYS]);
    return this._spawn((batch) => {
      describeAnyTweens(batch, options);
      describeEnds(batch, options);
      batch.struct.set(abi.TweenDef.blend, check.choice('blend', options.blend, abi.Blend));
    });
  }

  /** Moves the end of the tweens' first lap, with no jump. */
  setEnd(handles: Handles, to: Numbers): number {
    return setEnd(this, handles, to);
  }

  /** Plays all the tweens' laps afresh from where they are, to a new end and with a new duration. */
  retarget(handles: Handles, to: Numbers, duration: number): number {
    return retarget(this, handles, to, duration);
  }
}

/** A pool of tweens whose values are quaternions: x, y, z, w. */
export class Rotations extends RigidPool<4> {
  constructor() {
    super({ name: 'Rotations', motion: 'tween', type: abi.Type.quat, width: 4, payload: 0 });
  }
}

/**
 * A pool of tweens whose values are ten numbers: a translation, a quaternion and a scale.
 *
 * ```js
 * const doors = new Transforms();
 * doors.spawn({ from: [0, 0, 0, 0, 0, 0, 1, 1, 1, 1], to: [4, 0, 0, 0, 1, 0, 1, 1, 1, 1] });
 * doors.step(0.5);
 * doors.sampleInstances(mesh);
 * ```
 */
export class Transforms extends RigidPool<10> {
  constructor() {
    super({ name: 'Transforms', motion: 'tween', type: abi.Type.transform, width: 10, payload: 0 });
  }
}
