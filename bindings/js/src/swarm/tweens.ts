import * as check from '../check.js';
import { checked, type Column, push } from '../engine/call.js';
import { wasm } from '../engine/load.js';
import { TweenswarmError } from '../error.js';
import { Batch, BATCH_KEYS, type BatchOptions, type PerEntity } from './batch.js';
import * as columns from './columns.js';
import type { Handles, Numbers } from './columns.js';
import { Pool } from './pool.js';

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
export interface TweenOptions extends BatchOptions {
  from: PerEntity;
  /** Makes them quadratic. */
  control?: PerEntity;
  /** Makes them cubic. Needs `control`. */
  secondControl?: PerEntity;
  to: PerEntity;
  /** A rest between laps. Needs `laps`. */
  gap?: PerEntity;
  /** Has the ease drive the distance along a Bézier, and not its parameter. Needs `control`. */
  constantSpeed?: boolean;
  /** For 2 or 3 dimensions. */
  wave?: Wave;
}

const POINT_KEYS = ['from', 'control', 'secondControl', 'to'] as const;
const WAVE_KEYS = ['cycles', 'amplitude', 'endAmplitude', 'phase'] as const;
const KEYS = [...POINT_KEYS, ...BATCH_KEYS, 'gap', 'constantSpeed', 'wave'];

function required(what: string, value: unknown): void {
  if (value === undefined) throw check.wrongType(what, value, 'given');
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
export class Tweens extends Pool {
  constructor(dimensions: 1 | 2 | 3 | 4) {
    super(false, check.dimensions(dimensions, 1, 4));
  }

  /** Adds all of a batch or none of it, and returns the handles. */
  spawn(options: TweenOptions): BigUint64Array<ArrayBuffer> {
    check.options('the batch', options, KEYS);
    const { wave } = options;
    required('from', options.from);
    required('to', options.to);
    if (options.control === undefined) {
      if (options.secondControl !== undefined)
        throw check.idle('secondControl', 'control: give both');
      if (options.constantSpeed === true)
        throw check.idle('constantSpeed', 'a curve: give control');
    }
    if (wave !== undefined) this._checkWave(wave);

    const batch = new Batch(options);
    for (const key of POINT_KEYS) batch.add(key, options[key], this.dimensions);
    batch.add('gap', options.gap);
    for (const key of WAVE_KEYS) batch.add(`wave.${key}`, wave?.[key]);
    const { _id: id } = this;
    return batch.spawn(this, (...shared) => wasm().spawn_tweens(id, ...shared));
  }

  /**
   * Homing: moves the end of the tweens' first lap, with no jump. They land on it when they would
   * have landed, apart from springs, which start again with the velocity that they have.
   */
  setEnd(handles: Handles, to: number | Numbers): number {
    return this._aim(handles, to, []);
  }

  /** Plays all the tweens' laps afresh from where they are, to a new end and with a new duration. */
  retarget(handles: Handles, to: number | Numbers, duration: number): number {
    return this._aim(handles, to, [check.number('the duration', duration)]);
  }

  private _aim(handles: Handles, to: unknown, duration: Column): number {
    const { _id: id } = this;
    push(columns.handles(handles), columns.point('the end', to, this.dimensions), duration);
    return checked(wasm().pool_set_end(id));
  }

  private _checkWave(wave: Wave): void {
    check.options('the wave', wave, WAVE_KEYS);
    required('wave.cycles', wave.cycles);
    required('wave.amplitude', wave.amplitude);
    if (this.dimensions !== 2 && this.dimensions !== 3) {
      throw TweenswarmError._create('incompatible', 'a wave needs a pool with 2 or 3 dimensions');
    }
  }
}
