import * as check from '../check.js';
import * as abi from '../engine/abi.js';
import type { Anchor } from './anchor.js';
import {
  ANY_TWEEN_KEYS,
  type AnyTweenOptions,
  describeAnyTweens,
  describeEnds,
  retarget,
  setEnd,
} from './any-tween.js';
import { type PerEntity, SPATIAL_KEYS, type SpatialOptions } from './batch.js';
import type { Handles, Numbers } from './columns.js';
import { Curve } from './curve.js';
import type { Definition } from './definition.js';
import { needPlaces } from './kind.js';
import { type PoolOptions, SpatialPool } from './spatial.js';

/** A sine wave across the direction of travel, to the left first. In 3D it lies across +Z too. */
export interface Wave {
  cycles: PerEntity;
  amplitude: PerEntity;
  /** The amplitude changes linearly to this. */
  endAmplitude?: PerEntity;
  /** Radians into the cycle. */
  phase?: PerEntity;
}

/** Lines, or with control points, Bézier curves. */
export interface TweenOptions extends AnyTweenOptions, SpatialOptions {
  from: PerEntity;
  /** Makes them quadratic. */
  control?: PerEntity;
  /** Makes them cubic. Needs `control`. */
  secondControl?: PerEntity;
  to: PerEntity;
  /** Has the ease drive the distance along a Bézier, and not its parameter. Needs `control`. */
  constantSpeed?: boolean;
  /** For 2 or 3 dimensions. */
  wave?: Wave;
  /** They end on this, wherever it goes: each curve is stretched from `to` to there. */
  endOn?: Anchor;
  /** For 1 dimension: the values are angles, and go the short way round. From 350° to 10° ends on 370°. */
  angular?: 'radians' | 'degrees';
}

/** Tweens of 1 dimension that play the values of a curve. Unless they are given a duration, a lap lasts for its span. */
export interface TrackOptions extends Omit<AnyTweenOptions, 'ease'> {
  curve: Curve;
}

const KEYS = [
  'from',
  'control',
  'secondControl',
  'to',
  ...ANY_TWEEN_KEYS,
  'constantSpeed',
  'wave',
  'angular',
  'curve',
  'endOn',
  ...SPATIAL_KEYS,
];
/** All the options of a line, a Bézier and a track. */
type Given = Partial<TweenOptions & TrackOptions>;

function shapeOf({ control, secondControl, constantSpeed, angular, curve }: Given): number {
  const { line, quadratic, cubic, radians, degrees, track } = abi.Shape;
  if ([control, angular, curve].filter((option) => option !== undefined).length > 1) {
    throw check.incompatible('a tween takes only one of control, angular and curve');
  }
  if (control !== undefined) return secondControl === undefined ? quadratic : cubic;
  if (secondControl !== undefined) throw check.idle('secondControl', 'control: give both');
  if (constantSpeed === true) throw check.idle('constantSpeed', 'a Bézier: give control');
  if (angular !== undefined) return check.choice('angular', angular, { radians, degrees });
  return curve === undefined ? line : track;
}

function describeWave(def: Definition, wave: Wave): void {
  check.options('the wave', wave, ['cycles', 'amplitude', 'endAmplitude', 'phase']);
  check.required('wave.cycles', wave.cycles);
  check.required('wave.amplitude', wave.amplitude);
  needPlaces(def.pool._kind, 'a wave');
  def.flag('wave', abi.TweenDef.flags, abi.CYCLES_GIVEN, true);
  def.add('wave.cycles', abi.TweenDef.waveCycles, wave.cycles);
  def.add('wave.amplitude', abi.TweenDef.waveAmplitude, wave.amplitude);
  def.add('wave.endAmplitude', abi.TweenDef.waveEndAmplitude, wave.endAmplitude);
  def.add('wave.phase', abi.TweenDef.wavePhase, wave.phase);
}

function describeTweens(def: Definition, options: Given): void {
  check.options('the batch', options, KEYS);
  const [layout, { curve, wave }] = [abi.TweenDef, options];
  def.struct.set(layout.shape, shapeOf(options));
  describeAnyTweens(def, options);
  if (curve === undefined) {
    describeEnds(def, options);
  } else {
    if (!(curve instanceof Curve)) throw check.wrongType('curve', curve, 'a Curve');
    if (options.from !== undefined || options.to !== undefined) {
      throw check.incompatible(
        'curve takes the place of from and to: to move between them by it, use Ease.fromCurve',
      );
    }
    def.link(layout.curve, curve);
  }
  def.value('control', layout.control, options.control);
  def.value('secondControl', layout.secondControl, options.secondControl);
  def.flag('constantSpeed', layout.flags, abi.CONSTANT_SPEED, options.constantSpeed);
  def.anchor('endOn', layout.endOn, options.endOn);
  if (wave !== undefined) describeWave(def, wave);
}

/**
 * A pool of tweens whose values have 1 to 4 numbers.
 *
 * ```js
 * const sparks = new Tweens(2);
 * sparks.spawn({ from: [0, 0], to: [0, 40, 40, 0], duration: 0.5, ease: 'quadOut' });
 * sparks.step(0.25);
 * sparks.values(); // Float32Array [0, 30, 30, 0]
 * ```
 */
export class Tweens extends SpatialPool<TweenOptions | TrackOptions> {
  constructor(dimensions: 1 | 2 | 3 | 4, options?: PoolOptions) {
    super('tween', describeTweens, check.dimensions(dimensions, 1, 4), options);
  }

  /**
   * Homing: moves the end of the tweens' first lap, with no jump. They land on it when they would
   * have landed, apart from springs, which start again with the velocity that they have.
   */
  setEnd(handles: Handles, to: number | Numbers): number {
    return setEnd(this, handles, to);
  }

  /** Plays all the tweens' laps afresh from where they are, to a new end and with a new duration. */
  retarget(handles: Handles, to: number | Numbers, duration: number): number {
    return retarget(this, handles, to, duration);
  }
}
