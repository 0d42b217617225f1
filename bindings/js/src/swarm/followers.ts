import * as check from '../check.js';
import { checked, push, reply } from '../engine/call.js';
import { wasm } from '../engine/load.js';
import { TweenswarmError } from '../error.js';
import { Batch, BATCH_KEYS, type BatchOptions, type PerEntity } from './batch.js';
import * as columns from './columns.js';
import type { Handle, Handles } from './columns.js';
import { Path } from './path.js';
import { Pool } from './pool.js';

/** Speeds, distances and offsets are in the path's own units, before any scale. */
export interface FollowerOptions extends BatchOptions {
  path: Path;
  /**
   * Distance per second, from 0 up, in place of a duration. One that is spawned at 0 cannot have a
   * delay, and its rate is its speed.
   */
  speed?: PerEntity;
  /** The distance to start at. The first lap is that much shorter. */
  startAt?: PerEntity;
  /** How far to keep to the left of the path, or to the right if negative. */
  offset?: PerEntity;
  /** Moves the path, after scaling it and turning it about the origin. */
  translate?: PerEntity;
  /** Scales the path. A lap takes as long as on the path itself. */
  scale?: PerEntity;
  /** In 2D, turns the path by radians from +X towards +Y. */
  rotate?: PerEntity;
  /** Needs `laps`. The default is `'restart'`, which on a closed path is seamless. */
  repeat?: 'restart' | 'pingPong';
  /** Asks for a `Passed` event at each of the path's marks. The path needs `marks`. */
  reportMarks?: boolean;
}

const COLUMN_KEYS = ['speed', 'startAt', 'offset', 'translate', 'scale', 'rotate'] as const;
const KEYS = ['path', ...COLUMN_KEYS, ...BATCH_KEYS, 'reportMarks'];

/**
 * A pool of entities that move along paths, in 2D or 3D.
 *
 * ```js
 * const creeps = new Followers(2);
 * creeps.spawn({ path: Path.polyline([0, 0, 100, 0, 100, 100]), speed: [50, 150] });
 * creeps.step(1);
 * creeps.values(); // Float32Array [50, 0, 100, 50]
 * ```
 */
export class Followers extends Pool {
  declare readonly dimensions: 2 | 3;

  constructor(dimensions: 2 | 3) {
    super(true, check.dimensions(dimensions, 2, 3));
  }

  /** Adds all of a batch or none of it, and returns the handles. */
  spawn(options: FollowerOptions): BigUint64Array<ArrayBuffer> {
    check.options('the batch', options, KEYS);
    const { path } = options;
    if (!(path instanceof Path)) throw check.wrongType('path', path, 'a Path');
    if (path.dimensions !== this.dimensions) {
      const message = `the path has ${path.dimensions} dimensions, but the pool has ${this.dimensions}: use new Followers(${path.dimensions}), or a path with dimensions: ${this.dimensions}`;
      throw TweenswarmError._create('incompatible', message);
    }
    if (options.reportMarks === true && !path._marked) {
      throw check.idle('reportMarks', 'a path with marks: give marks when you make the path');
    }
    if (options.speed !== undefined && options.duration !== undefined) {
      throw TweenswarmError._create(
        'incompatible',
        'a follower takes a speed or a duration, and not both',
      );
    }
    if (options.rotate !== undefined && this.dimensions !== 2) {
      throw TweenswarmError._create('incompatible', 'rotate needs a pool with 2 dimensions');
    }

    const batch = new Batch(options);
    for (const key of COLUMN_KEYS)
      batch.add(key, options[key], key === 'translate' ? this.dimensions : 1);
    const [id, route] = [this._id, path._id];
    return batch.spawn(this, (...shared) => wasm().spawn_followers(id, ...shared, route));
  }

  /** How far along its path a follower is, or undefined if it is gone. */
  distance(handle: Handle): number | undefined {
    checked(wasm().pool_distance(this._id, columns.handle(handle)));
    return reply(0, Float32Array)[0];
  }

  /** Sets the rate that gives each follower this distance per second. A negative one goes back. */
  setSpeed(handles: Handles, speed: number): number {
    const { _id: id } = this;
    check.number('the speed', speed);
    push(columns.handles(handles));
    return checked(wasm().pool_set_speed(id, speed));
  }

  /** Jumps to a distance along the path, without reporting marks or laps. */
  setDistance(handles: Handles, distance: number): number {
    const { _id: id } = this;
    check.number('the distance', distance);
    push(columns.handles(handles));
    return checked(wasm().pool_set_distance(id, distance));
  }
}
