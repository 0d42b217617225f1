// What tweens of vectors, rotations and transforms have in common.

import * as check from '../check.js';
import * as abi from '../engine/abi.js';
import { call } from '../engine/call.js';
import type { Heap } from '../engine/heap.js';
import { Batch, type PerEntity } from './batch.js';
import type { Handles, Numbers } from './columns.js';
import { describePlay, PLAY_KEYS, type PlayOptions } from './play.js';
import { Pool } from './pool.js';

/** With smoothing, the value that the pool shows chases the tween's own. */
export interface AnyTweenOptions extends PlayOptions {
  /** A rest between laps. Needs `laps`. */
  gap?: PerEntity;
  /** Smooths: the gap to the tween's own value halves in this many seconds, at any frame rate. */
  smoothHalfLife?: PerEntity;
  /** Or smooths as Unreal does: each step covers its seconds times this of the gap. */
  smoothInterpSpeed?: PerEntity;
  /** A smoothed tween stays until it is this near its end. By default it finishes on time, on a value that lags. */
  smoothSettle?: PerEntity;
  /** Where the smoothed value starts. The default is `from`. */
  shownFrom?: PerEntity;
}

const SMOOTH_KEYS = ['smoothHalfLife', 'smoothInterpSpeed', 'smoothSettle'] as const;
export const ANY_TWEEN_KEYS = [...PLAY_KEYS, 'gap', ...SMOOTH_KEYS, 'shownFrom'];

export function describeAnyTweens(heap: Heap, options: AnyTweenOptions, width: number): Batch {
  const layout = abi.TweenDef;
  const batch = new Batch(heap, { name: 'tween', layout }, options);
  describePlay(batch, layout, options);
  const gaps = batch.add('gap', layout.gap, options.gap);
  if (options.laps === 1 && gaps.length > 0) {
    // The library refuses any gap with one lap. With two, it says what is wrong with a bad one.
    batch.amendments.push((def) => {
      const gap = def.get(layout.gap);
      if (gap >= 0 && gap < Infinity) def.set(layout.gap, 0);
      else def.set(layout.laps, 2);
    });
  }
  for (const key of SMOOTH_KEYS) batch.add(key, layout[key], options[key]);
  batch.add('shownFrom', layout.shownFrom, options.shownFrom, width);
  return batch;
}

export function describeEnds(
  batch: Batch,
  options: { from?: PerEntity; to?: PerEntity },
  width: number,
): void {
  for (const key of ['from', 'to'] as const) {
    check.required(key, options[key]);
    batch.add(key, abi.TweenDef[key], options[key], width);
  }
}

export abstract class TweenPool<Dimensions extends number> extends Pool<Dimensions> {
  /**
   * Homing: moves the end of the tweens' first lap, with no jump. They land on it when they would
   * have landed, apart from springs, which start again with the velocity that they have.
   */
  setEnd(handles: Handles, to: number | Numbers): number {
    return call((_, heap) => {
      const end = this._point(heap, 'the end', to);
      return this._steerBatch(handles, (c, pool, entities, count, out) =>
        c.tws_tween_set_end_batch(pool, entities, count, end, out),
      );
    });
  }

  /** Plays all the tweens' laps afresh from where they are, to a new end and with a new duration. */
  retarget(handles: Handles, to: number | Numbers, duration: number): number {
    check.number('the duration', duration);
    return call((_, heap) => {
      const end = this._point(heap, 'the end', to);
      return this._steer(handles, (c, pool, entity) =>
        c.tws_tween_retarget(pool, entity, end, duration),
      );
    });
  }
}
