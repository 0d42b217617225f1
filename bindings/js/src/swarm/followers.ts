import * as check from '../check.js';
import * as abi from '../engine/abi.js';
import { type PerEntity, SPATIAL_KEYS, type SpatialOptions } from './batch.js';
import type { Handle, Handles } from './columns.js';
import type { Definition } from './definition.js';
import { Path } from './path.js';
import { describePlay, PLAY_KEYS, type PlayOptions } from './play.js';
import { type PoolOptions, SpatialPool } from './spatial.js';

/** Speeds, distances and offsets are in the path's own units, before any scale. */
export interface FollowerOptions extends PlayOptions, SpatialOptions {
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

const NUMBER_KEYS = ['speed', 'startAt', 'offset', 'scale'] as const;
const KEYS = [
  'path',
  ...NUMBER_KEYS,
  'translate',
  'rotate',
  ...PLAY_KEYS,
  'reportMarks',
  ...SPATIAL_KEYS,
];

function checkFollowers(options: FollowerOptions, path: unknown, dimensions: number): void {
  if (!(path instanceof Path)) throw check.wrongType('path', path, 'a Path');
  if (path.dimensions !== dimensions) {
    throw check.incompatible(
      `the path has ${path.dimensions} dimensions, but the pool has ${dimensions}: use new Followers(${path.dimensions}), or a path with dimensions: ${dimensions}`,
    );
  }
  if (options.reportMarks === true && !path._marked) {
    throw check.idle('reportMarks', 'a path with marks: give marks when you make the path');
  }
  if (options.speed !== undefined && options.duration !== undefined) {
    throw check.incompatible('a follower takes a speed or a duration, and not both');
  }
  if (options.rotate !== undefined && dimensions !== 2) {
    throw check.incompatible('rotate needs a pool with 2 dimensions');
  }
}

function describeFollowers(def: Definition, options: FollowerOptions): void {
  check.options('the batch', options, KEYS);
  const [layout, { path }] = [abi.FollowerDef, options];
  checkFollowers(options, path, def.pool._kind.width);
  describePlay(def, layout, options);
  def.link(layout.path, path);
  def.flag('reportMarks', layout.flags, abi.REPORT_MARKS, options.reportMarks);
  for (const key of NUMBER_KEYS) def.add(key, layout[key], options[key]);
  def.value('translate', layout.translation, options.translate);
  def.add('rotate', layout.angle, options.rotate);
}

function checkSlow(factor: number, duration: number): [number, number] {
  return [check.number('the factor', factor), check.number('the duration', duration)];
}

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
export class Followers extends SpatialPool<FollowerOptions> {
  declare readonly dimensions: 2 | 3;

  constructor(dimensions: 2 | 3, options?: PoolOptions) {
    super('follower', describeFollowers, check.dimensions(dimensions, 2, 3), options);
  }

  /** How far along its path a follower is, or undefined if it is gone. */
  distance(handle: Handle): number | undefined {
    return this._read(handle, 1, (c, ...rest) => c.tws_follower_distance(...rest))?.[0];
  }

  /** Sets the rate that gives each follower this distance per second. A negative one goes back. */
  setSpeed(handles: Handles, speed: number): number {
    check.number('the speed', speed);
    return this._steer(handles, (c, all) => c.tws_follower_set_speed_each(...all, speed));
  }

  /**
   * Multiplies followers' speeds by `factor` for `duration` seconds. 0 is a stun, and above 1 is a haste.
   * Slows stack by multiplying. If a follower has too many it throws, after slowing those before it.
   */
  slow(handles: Handles, factor: number, duration: number): number {
    const numbers = checkSlow(factor, duration);
    return this._steer(handles, (c, all) => c.tws_follower_slow_each(...all, ...numbers));
  }

  /**
   * As `slow`, but it replaces each follower's slow from the same `source`, which is your own whole
   * number below 2³². An aura renews its slow in every frame. A duration of 0 lifts it.
   */
  renewSlow(handles: Handles, source: number, factor: number, duration: number): number {
    check.integer('the source', source, 0, 2 ** 32 - 1);
    const numbers = checkSlow(factor, duration);
    return this._steer(handles, (c, all) =>
      c.tws_follower_renew_slow_each(...all, source, ...numbers),
    );
  }

  /** Ends all of followers' slows now. */
  clearSlows(handles: Handles): number {
    return this._steer(handles, (c, all) => c.tws_follower_clear_slows_each(...all));
  }

  /** Jumps to a distance along the path, without reporting marks or laps. */
  setDistance(handles: Handles, distance: number): number {
    check.number('the distance', distance);
    return this._steer(handles, (c, all) => c.tws_follower_set_distance_each(...all, distance));
  }
}
