// Tweens of rotations and of transforms.

import * as check from '../check.js';
import * as abi from '../engine/abi.js';
import type { Heap } from '../engine/heap.js';
import type { Batch } from './batch.js';
import type { Numbers } from './columns.js';
import {
  ANY_TWEEN_KEYS,
  type AnyTweenOptions,
  describeAnyTweens,
  describeEnds,
  TweenPool,
} from './tween-pool.js';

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

function describeRigid(heap: Heap, options: RigidOptions, width: number): Batch {
  check.options('the batch', options, ['from', 'to', 'blend', ...ANY_TWEEN_KEYS]);
  const batch = describeAnyTweens(heap, options, width);
  describeEnds(batch, options, width);
  batch.shared.set(abi.TweenDef.blend, check.choice('blend', options.blend, abi.Blend));
  return batch;
}

/** A pool of tweens whose values are quaternions: x, y, z, w. */
export class Rotations extends TweenPool<4> {
  constructor() {
    super({ name: 'Rotations', create: 'tws_pool_create_tweens', type: abi.Type.quat, width: 4 });
  }

  /** Adds all of a batch or none of it, and returns the handles. */
  spawn(options: RigidOptions): BigUint64Array<ArrayBuffer> {
    return this._spawn((heap) => describeRigid(heap, options, this.dimensions));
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
export class Transforms extends TweenPool<10> {
  constructor() {
    super({
      name: 'Transforms',
      create: 'tws_pool_create_tweens',
      type: abi.Type.transform,
      width: 10,
    });
  }

  /** Adds all of a batch or none of it, and returns the handles. */
  spawn(options: RigidOptions): BigUint64Array<ArrayBuffer> {
    return this._spawn((heap) => describeRigid(heap, options, this.dimensions));
  }
}
