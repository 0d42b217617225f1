// One tween's timing: which of its laps is next to end, and its row in a pool.

import { TweenswarmError } from '../error.js';
import { type Ease, LINEAR } from '../swarm/ease.js';
import {
  FINISHED,
  type Laps,
  type Playheads,
  type Reading,
  readOnce,
  TICKS_PER_MS,
} from './playheads.js';

/** What the setters of a tween choose. Times are in ticks. */
export interface Timing {
  duration: number;
  delay: number;
  repeatDelay: number | undefined;
  /** Laps after the first. */
  repeats: number;
  /** Undefined is linear. */
  ease: (() => Ease) | undefined;
}

function gapOf({ delay, repeatDelay }: Timing): number {
  return Math.max(repeatDelay ?? delay, 0);
}

/** @throws If it cannot be played. */
export function checkTiming(timing: Timing): void {
  if (timing.repeats >= 2 ** 32 - 1 && timing.duration + gapOf(timing) === 0) {
    throw TweenswarmError._create(
      'incompatible',
      'an endless tween must take time: give it a duration or a delay',
    );
  }
}

/**
 * The row is only a cache of the fields here. Any change to them drops it, and the next read in a
 * group adds another. A tween that is in no group has none, so there is nothing for it to leak.
 */
export class Timeline {
  timing: Timing = {
    duration: 1000 * TICKS_PER_MS,
    delay: 0,
    repeatDelay: undefined,
    repeats: 0,
    ease: undefined,
  };
  /** Laps after the present one. */
  repeatsLeft: number = 0;
  private playheads: Playheads | undefined;
  private place: number = 0;
  /** The era of the row, or -1 if there is none. */
  private era: number = -1;
  /** The row's number for the present lap. */
  private rowLap: number = 0;
  private lapStart: number = 0;

  /** The milliseconds at which the present lap ends. */
  get lapEnd(): number {
    return (this.lapStart + this.timing.duration) / TICKS_PER_MS;
  }

  /** Moves to a group's pool, or to none. */
  attach(playheads: Playheads | undefined): void {
    this.dropRow();
    this.playheads = playheads;
  }

  /** The present lap keeps its start. */
  retime(timing: Timing): void {
    this.dropRow();
    this.timing = timing;
  }

  begin(now: number): void {
    this.dropRow();
    this.lapStart = now + this.timing.delay;
    this.repeatsLeft = this.timing.repeats;
  }

  postpone(ticks: number): void {
    this.dropRow();
    this.lapStart += ticks;
  }

  /** Puts laps behind it. */
  pass(laps: number): void {
    this.lapStart += laps * (this.timing.duration + gapOf(this.timing));
    this.repeatsLeft -= laps;
    this.rowLap += laps;
  }

  dropRow(): void {
    if (this.era === this.playheads?.era) this.playheads.remove(this.place);
    this.era = -1;
  }

  /** Where it is at `time`. Laps count from the present one, and are negative before it. */
  read(time: number): Reading {
    const { playheads } = this;
    let reading: Reading;
    if (playheads !== undefined && playheads.time === time) {
      if (this.era !== playheads.era) {
        this.place = playheads.add(this.laps(this.repeatsLeft + 1));
        this.era = playheads.era;
        this.rowLap = 0;
      }
      reading = playheads.read(this.place);
      reading.lap -= this.rowLap;
    } else {
      reading = readOnce(this.laps(this.repeatsLeft + 1), time);
    }
    if (reading.fraction === FINISHED) reading.lap = this.repeatsLeft;
    return reading;
  }

  /** Where it is as the present lap ends. */
  readLapEnd(): Reading {
    return readOnce({ ...this.laps(1), start: 0 }, Infinity);
  }

  private laps(count: number): Laps {
    const { duration, ease } = this.timing;
    return {
      start: this.lapStart,
      duration,
      gap: gapOf(this.timing),
      count,
      ease: ease?.()._id ?? LINEAR,
    };
  }
}
