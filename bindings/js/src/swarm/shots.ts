import * as check from '../check.js';
import * as abi from '../engine/abi.js';
import { call } from '../engine/call.js';
import * as columns from './columns.js';
import type { Handle, Handles, Numbers } from './columns.js';
import { Definition } from './definition.js';
import { describeShots, type ShotOptions } from './shot.js';
import { type PoolOptions, SpatialPool } from './spatial.js';

/**
 * A pool of bullets, in 2D or 3D. A shot only flies forwards in time, so `seek` and a negative rate are refused.
 *
 * ```js
 * const bullets = new Shots(2);
 * bullets.emit({ ring: 4, of: { speed: 100, duration: 5 } });
 * bullets.step(0.5);
 * bullets.values(); // 50, 0, then 0, 50, and so on
 * ```
 */
export class Shots extends SpatialPool<ShotOptions> {
  declare readonly dimensions: 2 | 3;

  constructor(dimensions: 2 | 3, options?: PoolOptions) {
    super('shot', describeShots, check.dimensions(dimensions, 2, 3), options);
  }

  /**
   * Ends each shot, with a `LeftBounds` event, once it is beyond a face of a box and heading away. An
   * infinite coordinate leaves that side open. New bounds cost about as much as spawning every live shot.
   */
  setBounds(low: Numbers, high: Numbers): void {
    call((_, heap) => {
      const from = this._point(heap, 'the low corner', low);
      const to = this._point(heap, 'the high corner', high);
      this._grow((c) => c.tws_pool_set_bounds(this._pointer, from, to));
    });
  }

  /** How fast a shot is really moving, or undefined if it is gone. */
  velocity(handle: Handle): Float32Array<ArrayBuffer> | undefined {
    return this._read(handle, this.dimensions, (c, ...rest) => c.tws_entity_velocity(...rest));
  }

  /** Changes shots' velocities with no jump, to one for all or one for each. Their legs and plans go on. */
  setVelocity(handles: Handles, velocity: Numbers): number {
    const [entities, { dimensions }] = [columns.handles(handles), this];
    const given = columns.points('the velocity', velocity, dimensions);
    const length = entities.length * dimensions;
    if (given.length !== dimensions && given.length !== length) {
      throw check.outOfRange(
        'the number of velocities',
        given.length / dimensions,
        `1, or ${entities.length} to agree with the handles`,
      );
    }
    const all =
      given.length === length
        ? given
        : Float32Array.from({ length }, (_, index) => given[index % dimensions] ?? 0);
    return call((_, heap) => {
      const address = heap.floats(all);
      return this._steer(entities, (c, [pool, first, count, found]) =>
        c.tws_shot_set_velocity_batch(pool, first, count, address, found),
      );
    });
  }

  /**
   * Bounces shots off a surface that faces along `normal`, unless they are already moving away. They
   * leave with `restitution` times their speed into it.
   */
  bounce(handles: Handles, normal: Numbers, restitution: number = 1): number {
    check.number('the restitution', restitution);
    return call((_, heap) => {
      const address = this._point(heap, 'the normal', normal);
      return this._steer(handles, (c, all) => c.tws_shot_bounce_each(...all, address, restitution));
    });
  }

  /**
   * Replaces shots' whole plans. With no `from`, each carries on as a later leg would. They keep their
   * payloads, and unless they are given others, their tags and hitboxes. A tag of 0 counts as none.
   */
  setMotion(handles: Handles, options: Omit<ShotOptions, 'count' | 'payload'>): number {
    return call((_, heap) => {
      const def = Definition.of(heap, this, 'shot', abi.ShotDef);
      describeShots(def, options);
      if ((options as ShotOptions).payload !== undefined) {
        throw check.idle('payload', 'a call of spawn: to change it, call setPayload');
      }
      return this._steer(handles, (c, all) => c.tws_shot_set_motion_each(...all, def.finish()));
    });
  }
}
