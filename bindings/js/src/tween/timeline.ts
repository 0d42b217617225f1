// One tween's timing: which lap a moment falls in, and how far through it.

import { TweenswarmError } from '../error.js';

/** What the setters of a tween choose. */
export interface Timing {
  readonly duration: number;
  readonly delay: number;
  readonly repeatDelay: number | undefined;
  /** Laps after the first. With a fraction, the last lap skips the part that is missing. */
  readonly repeats: number;
}

/** The lap of a moment that is before the present lap starts. */
export const WAITING = -1;

const DEFAULT_TIMING: Timing = { duration: 1000, delay: 0, repeatDelay: undefined, repeats: 0 };

/** From the start of one lap to the start of the next. */
function periodOf({ duration, delay, repeatDelay }: Timing): number {
  return duration + Math.max(repeatDelay ?? delay, 0);
}

/** @throws If it cannot be played. */
export function checkTiming(timing: Timing): void {
  if (timing.repeats === Infinity && periodOf(timing) === 0) {
    throw TweenswarmError._create(
      'incompatible',
      'an endless tween must take time: give it a duration or a delay',
    );
  }
}

/** Laps are counted from the present one, which is the first that has not been seen to end. */
export class Timeline {
  private lapStart: number = 0;
  /** A copy of the timing's, which saves an update from reading another object. */
  private duration: number = DEFAULT_TIMING.duration;
  timing: Timing = DEFAULT_TIMING;
  /** Laps after the present one. */
  repeatsLeft: number = 0;
  /** `lapStart` is `periods` after `origin`. Adding one period at a time would let rounding build up. */
  private origin: number = 0;
  private periods: number = 0;

  /** When the present lap ends. */
  get lapEnd(): number {
    return this.lapStart + this.duration;
  }

  /** The present lap keeps its start. */
  retime(timing: Timing): void {
    this.timing = timing;
    this.duration = timing.duration;
    this.startLapAt(this.lapStart);
  }

  begin(time: number): void {
    this.startLapAt(time + this.timing.delay);
    this.repeatsLeft = this.timing.repeats;
  }

  postpone(amount: number): void {
    this.startLapAt(this.lapStart + amount);
  }

  /** Puts laps behind it. */
  pass(laps: number): void {
    const periods = Math.min(laps, this.repeatsLeft);
    this.repeatsLeft -= periods;
    this.periods += periods;
    this.lapStart = this.origin + this.periods * periodOf(this.timing);
  }

  /** The lap that is showing at `time`, or `WAITING`. A gap belongs to the lap before it. */
  lapAt(time: number): number {
    const reached = time - this.lapStart + this.rounding(time);
    if (reached < this.duration) return reached < 0 ? WAITING : 0;
    const last = Math.ceil(this.repeatsLeft);
    if (reached >= this.remaining) return last;
    return Math.min(Math.floor(reached / periodOf(this.timing)), last, Number.MAX_SAFE_INTEGER);
  }

  /** How much of the time of `lap` has gone at `time`, from 0 to 1. */
  fractionAt(time: number, lap: number): number {
    const rounding = this.rounding(time);
    let elapsed = time - this.lapStart;
    if (lap > 0) {
      if (elapsed + rounding >= this.remaining) return 1;
      elapsed -= lap * periodOf(this.timing);
    }
    if (elapsed + rounding >= this.duration || this.duration === 0) return 1;
    return Math.max(elapsed / this.duration, 0);
  }

  /** From the start of the present lap to the end of the last. */
  private get remaining(): number {
    return this.repeatsLeft * periodOf(this.timing) + this.duration;
  }

  /**
   * How far rounding may have moved `time` from the lap's start. A boundary that is this near counts
   * as reached: `start + 100 - start` can be just under 100, yet a 100 ms tween must end there.
   */
  private rounding(time: number): number {
    return (Math.abs(time) + Math.abs(this.lapStart)) * Number.EPSILON;
  }

  private startLapAt(time: number): void {
    this.lapStart = this.origin = time;
    this.periods = 0;
  }
}
