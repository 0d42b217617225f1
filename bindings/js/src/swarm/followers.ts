import * as check from '../check.js';
import { checked, push, reply } from '../engine/call.js';
import { wasm } from '../engine/load.js';
import { TweenswarmError } from '../error.js';
import { Batch, BATCH_KEYS, type BatchOptions, type PerEntity } from './batch.js';
import * as columns from './columns.js';
import type { Handle, Handles } from './columns.js';
import { Path } from './path.js';
import { Pool } from './pool.js';

const ENDINGS = ['finish', 'hold', 'loop', 'turnBack'] as const;

/** At the end of its path a follower leaves, stays, starts again, or goes back and forth. */
export type AtEnd = (typeof ENDINGS)[number];

/** Speeds, distances and offsets are in the path's own units, before any scale. */
export interface FollowerOptions extends BatchOptions {
  path: Path;
  /** Distance per second, in place of a duration. */
  speed?: PerEntity;
  /** The distance to start at. */
  startAt?: PerEntity;
  /** How far to keep to the left of the path. */
  offset?: PerEntity;
  /** Moves the path, after scaling it and turning it about the origin. */
  translation?: PerEntity;
  scale?: PerEntity;
  /** In 2D, turns the path by radians from +X towards +Y. */
  angle?: PerEntity;
  atEnd?: AtEnd;
  /** Asks for a `Passed` event at each of the path's marks. */
  reportMarks?: boolean;
}

const COLUMN_KEYS = ['speed', 'startAt', 'offset', 'translation', 'scale', 'angle'] as const;
const KEYS = ['path', ...COLUMN_KEYS, ...BATCH_KEYS, 'atEnd', 'reportMarks'];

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
  constructor(dimensions: 2 | 3) {
    super(true, check.integer('the number of dimensions', dimensions, 2, 3));
  }

  /** Adds all of a batch or none of it, and returns the handles. */
  spawn(options: FollowerOptions): BigUint64Array {
    check.options('the batch', options, KEYS);
    const { path } = options;
    if (!(path instanceof Path)) throw check.wrongType('path', path, 'a Path');
    if (options.speed !== undefined && options.duration !== undefined) {
      throw new TweenswarmError(
        'incompatible',
        'a follower takes a speed or a duration, and not both',
      );
    }
    if (options.angle !== undefined && this.dimensions !== 2) {
      throw new TweenswarmError('incompatible', 'an angle needs a pool with 2 dimensions');
    }
    const atEnd = check.choice('atEnd', options.atEnd, ENDINGS);

    const batch = new Batch(options);
    for (const key of COLUMN_KEYS)
      batch.add(key, options[key], key === 'translation' ? this.dimensions : 1);
    const [id, route] = [this.id, path.id];
    return batch.spawn((count, flags, ease) =>
      wasm().spawn_followers(id, count, flags, ease, route, atEnd),
    );
  }

  /** How far along its path a follower is, or undefined if it is gone. */
  distance(handle: Handle): number | undefined {
    checked(wasm().pool_distance(this.id, columns.handle(handle)));
    return reply(0, Float32Array)[0];
  }

  /** Jumps to a distance along the path, without reporting marks or laps. */
  setDistance(handles: Handles, distance: number): number {
    const { id } = this;
    check.number('the distance', distance);
    push(columns.handles(handles));
    return checked(wasm().pool_set_distance(id, distance));
  }
}
