// The timing that tweens and followers have in common.

import * as check from '../check.js';
import * as abi from '../engine/abi.js';
import { BATCH_KEYS, type BatchOptions, describeEntities, type PerEntity } from './batch.js';
import type { Definition } from './definition.js';
import { Ease } from './ease.js';

/**
 * What the second lap does: as the first, the first played backwards, the first with its ends
 * swapped, or the first shifted by `to - from`. Later versions may add members.
 */
export type Repeat = 'restart' | 'pingPong' | 'pingPongSwapped' | 'accumulate';

/** Times are in seconds. */
export interface PlayOptions extends BatchOptions {
  /** Of one lap. The default is 1, or the time that a spring takes to come to rest. */
  duration?: PerEntity;
  /** An ease, or a name for {@link Ease.parse}. The default is linear. */
  ease?: Ease | string;
  /** How many in all, or `Infinity`. There and back again is two. The default is 1. */
  laps?: number;
  /** Needs `laps`. The default is `'restart'`. */
  repeat?: Repeat;
  /**
   * Stays in the pool at its end, with an `Arrived` event in place of `Finished`. It sets off again
   * if it is reversed, moved back or retargeted. Endless laps refuse it.
   */
  hold?: boolean;
  /** Asks for `Looped` events. Needs `laps`. */
  reportLaps?: boolean;
}

export const PLAY_KEYS = [
  ...BATCH_KEYS,
  'duration',
  'ease',
  'laps',
  'repeat',
  'hold',
  'reportLaps',
];

function lapCount(given: unknown = 1): number {
  const laps = check.number('laps', given);
  if (laps === Infinity) return abi.ENDLESS;
  // The library takes the largest count to mean endless. Two fewer end at the same end of a ping-pong.
  if (laps === abi.ENDLESS) return laps - 2;
  if (Number.isInteger(laps) && 1 <= laps && laps < abi.ENDLESS) return laps;
  throw check.outOfRange('laps', laps, `a whole number from 1 to ${abi.ENDLESS}, or Infinity`);
}

/** The library cannot tell an option that was left out from one that was given its default. */
function refuseLapOptions({ repeat, gap, reportLaps }: PlayOptions & { gap?: unknown }): void {
  const needs = 'laps: give laps, such as 2 or Infinity';
  if (repeat !== undefined) throw check.idle('repeat', needs);
  if (gap !== undefined) throw check.idle('gap', needs);
  if (reportLaps) throw check.idle('reportLaps', needs);
}

function easeOf(def: Definition, given: unknown): Ease {
  if (given instanceof Ease) return given;
  if (typeof given !== 'string') {
    throw check.wrongType('ease', given, 'a name or an Ease, such as from Ease.fromFunction');
  }
  const ease = Ease.parse(given);
  def.heap.temporaries.push(ease);
  return ease;
}

export function describePlay(
  def: Definition,
  layout: typeof abi.TweenDef | typeof abi.FollowerDef,
  options: PlayOptions,
): void {
  describeEntities(def, layout, options);
  const [laps, repeat] = [
    lapCount(options.laps),
    check.choice('repeat', options.repeat, abi.Repeat),
  ];
  def.flag('hold', layout.flags, abi.HOLD, options.hold);
  def.flag('reportLaps', layout.flags, abi.REPORT_LAPS, options.reportLaps);
  def.flag('laps', layout.flags, abi.LAPS_GIVEN, options.laps !== undefined);
  if (options.laps === undefined) refuseLapOptions(options);
  if (options.hold && laps === abi.ENDLESS)
    throw check.idle('hold', 'an end to stay at: give a finite number of laps');
  def.struct.set(layout.laps, laps).set(layout.repeat, repeat);
  def.add('duration', layout.duration, options.duration);
  if (options.ease !== undefined) def.link(layout.ease, easeOf(def, options.ease));
}
