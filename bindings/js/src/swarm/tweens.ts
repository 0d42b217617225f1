import * as check from '../check.js';
import * as abi from '../engine/abi.js';
import type { Heap } from '../engine/heap.js';
import type { Batch, PerEntity } from './batch.js';
import { Curve } from './curve.js';
import { type Kind, needPlaces, vectorKind } from './kind.js';
import {
  ANY_TWEEN_KEYS,
  type AnyTweenOptions,
  describeAnyTweens,
  describeEnds,
  TweenPool,
} from './tween-pool.js';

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
export interface TweenOptions extends AnyTweenOptions {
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
];
const WAVE_FIELDS = {
  cycles: abi.TweenDef.waveCycles,
  amplitude: abi.TweenDef.waveAmplitude,
  endAmplitude: abi.TweenDef.waveEndAmplitude,
  phase: abi.TweenDef.wavePhase,
};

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

function describeWave(batch: Batch, wave: Wave, kind: Kind): void {
  check.options('the wave', wave, Object.keys(WAVE_FIELDS));
  check.required('wave.cycles', wave.cycles);
  check.required('wave.amplitude', wave.amplitude);
  needPlaces(kind, 'a wave');
  const { cycles, amplitude, endAmplitude, phase } = WAVE_FIELDS;
  const counts = batch.add('wave.cycles', cycles, wave.cycles);
  for (const key of ['amplitude', 'endAmplitude', 'phase'] as const) {
    batch.add(`wave.${key}`, WAVE_FIELDS[key], wave[key]);
  }
  if (!Float32Array.from(counts).includes(0)) return;
  // To the library, no cycles and no phase is no wave, and it would refuse the amplitudes as idle.
  batch.amendments.push((def) => {
    if (def.get(cycles) === 0 && def.get(phase) === 0)
      def.set(amplitude, 0).set(endAmplitude, abi.UNSET);
  });
}

function describeTweens(heap: Heap, options: Given, kind: Kind): Batch {
  check.options('the batch', options, KEYS);
  const [layout, { width }, { curve, wave }] = [abi.TweenDef, kind, options];
  const shape = shapeOf(options);
  const batch = describeAnyTweens(heap, options, width);
  batch.shared.set(layout.shape, shape);
  if (curve === undefined) {
    describeEnds(batch, options, width);
  } else {
    if (!(curve instanceof Curve)) throw check.wrongType('curve', curve, 'a Curve');
    if (options.from !== undefined || options.to !== undefined) {
      throw check.incompatible(
        'curve takes the place of from and to: to move between them by it, use Ease.fromCurve',
      );
    }
    batch.link(layout.curve, curve);
  }
  batch.add('control', layout.control, options.control, width);
  batch.add('secondControl', layout.secondControl, options.secondControl, width);
  batch.flag('constantSpeed', abi.CONSTANT_SPEED, options.constantSpeed);
  if (wave !== undefined) describeWave(batch, wave, kind);
  return batch;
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
export class Tweens extends TweenPool<1 | 2 | 3 | 4> {
  constructor(dimensions: 1 | 2 | 3 | 4) {
    super(vectorKind('Tweens', 'tws_pool_create_tweens', check.dimensions(dimensions, 1, 4)));
  }

  /** Adds all of a batch or none of it, and returns the handles. */
  spawn(options: TweenOptions | TrackOptions): BigUint64Array<ArrayBuffer> {
    return this._spawn((heap) => describeTweens(heap, options, this._kind));
  }
}
