// What tweens of vectors, rotations and transforms have in common.

import * as check from '../check.js';
import * as abi from '../engine/abi.js';
import { call } from '../engine/call.js';
import type { PerEntity } from './batch.js';
import type { Handles, Numbers } from './columns.js';
import type { Definition } from './definition.js';
import { describePlay, PLAY_KEYS, type PlayOptions } from './play.js';
import type { AnyPool } from './pool.js';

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

const NUMBERS = ['gap', 'smoothHalfLife', 'smoothInterpSpeed', 'smoothSettle'] as const;
export const ANY_TWEEN_KEYS = [...PLAY_KEYS, ...NUMBERS, 'shownFrom'];

export function describeAnyTweens(def: Definition, options: AnyTweenOptions): void {
  const layout = abi.TweenDef;
  describePlay(def, layout, options);
  for (const key of NUMBERS) def.add(key, layout[key], options[key]);
  def.value('shownFrom', layout.shownFrom, options.shownFrom);
}

export function describeEnds(def: Definition, options: { from?: PerEntity; to?: PerEntity }): void {
  for (const key of ['from', 'to'] as const) {
    check.required(key, options[key]);
    def.value(key, abi.TweenDef[key], options[key]);
  }
}

export function setEnd(pool: AnyPool, handles: Handles, to: number | Numbers): number {
  return call((_, heap) => {
    const end = pool._point(heap, 'the end', to);
    return pool._steer(handles, (c, [tweens, first, count, found]) =>
      c.tws_tween_set_end_batch(tweens, first, count, end, found),
    );
  });
}

export function retarget(
  pool: AnyPool,
  handles: Handles,
  to: number | Numbers,
  duration: number,
): number {
  check.number('the duration', duration);
  return call((_, heap) => {
    const end = pool._point(heap, 'the end', to);
    return pool._steer(handles, (c, all) => c.tws_tween_retarget_each(...all, end, duration));
  });
}
