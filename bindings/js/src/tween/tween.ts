import * as check from '../check.js';
import { TweenswarmError } from '../error.js';
import { bind, type Channel, copyTargets, follow, type Properties, write } from './channels.js';
import { now } from './clock.js';
import { builtIn, Easing, type EasingFunction } from './easing.js';
import { checkTween, Group, mainGroup } from './group.js';
import { Interpolation, type InterpolationFunction } from './interpolation.js';
import { packEnds, packKeys, writePacked } from './packed.js';
import { FINISHED, MAX_TICKS, type Reading, ticks, TICKS_PER_MS, WAITING } from './playheads.js';
import { Sequence } from './sequence.js';
import { checkTiming, Timeline, type Timing } from './timeline.js';

type Callback<T> = (object: T) => void;

const NONE: readonly never[] = [];

function optional<F>(callback: F | undefined): F | undefined {
  return callback ? check.callable('the callback', callback) : undefined;
}

function lapTicks(duration: number): number {
  return Math.max(ticks('the duration', duration, MAX_TICKS), 0);
}

/**
 * Moves the properties of an object, as tween.js 25 does. Times are in milliseconds.
 *
 * ```js
 * const box = { x: 0 };
 * const tween = new Tween(box).to({ x: 100 }, 400).easing(Easing.Quadratic.In).start(0);
 * tween.update(200); // box.x is 25
 * ```
 */
// eslint-disable-next-line @typescript-eslint/no-explicit-any -- a plain `Tween` must take any tween
export class Tween<T extends object = any> {
  /** Whether `tween.update` starts a tween that is not playing, unless it is told. */
  static autoStartOnUpdate: boolean = false;

  // First what every update reads, so that it shares a cache line.
  /** @internal */
  home: Group | undefined;
  private playing: boolean = false;
  /** The tick at which it was paused. */
  private pausedAt: number | undefined;
  private readonly timeline: Timeline = new Timeline();
  private readonly object: T;
  /** With `ends`, the short form of the channels, if they have one. */
  private keys: readonly string[] | undefined;
  private ends: readonly number[] = NONE;
  /** Changes when it starts, stops or ends a lap, so that an update can tell that a callback did. */
  private turn: number = 0;
  private lapAnnounced: boolean = false;
  private swings: boolean = false;
  private returning: boolean = false;
  private shifts: number = 0;
  private follows: boolean = false;
  private customEasing: EasingFunction | undefined;
  private updateCallback: ((object: T, elapsed: number) => void) | undefined;

  private readonly id: number = Sequence.nextId();
  private targets: Properties = {};
  private channels: readonly Channel[] = NONE;
  private curve: InterpolationFunction = Interpolation.Linear;
  /** Whether the channels are those of `targets`. */
  private bound: boolean = false;
  /** Channels of earlier targets, which are kept for their starts. */
  private retired: readonly Channel[] = NONE;
  private announced: boolean = false;
  private chained: readonly Tween[] = NONE;
  private stoppingChain: boolean = false;
  private startCallback: Callback<T> | undefined;
  private everyStartCallback: Callback<T> | undefined;
  private repeatCallback: Callback<T> | undefined;
  private completeCallback: Callback<T> | undefined;
  private stopCallback: Callback<T> | undefined;

  /** @param group A group to join, or true for that of the global `update`. */
  constructor(object: T, group: Group | boolean = false) {
    if (Object(object) !== object) throw check.wrongType('the thing to tween', object, 'an object');
    this.object = object;
    if (group) this.group(group === true ? mainGroup : group);
  }

  getId(): number {
    return this.id;
  }

  /** True from `start` until it stops or completes, even while it is paused or in its delay. */
  isPlaying(): boolean {
    return this.playing;
  }

  isPaused(): boolean {
    return this.pausedAt !== undefined;
  }

  getDuration(): number {
    return this.timeline.timing.duration / TICKS_PER_MS;
  }

  /**
   * Where the properties go. A target is a number, a string such as `'+10'` that is relative to the
   * start, an array of those to pass through, or an object of further targets.
   */
  to(targets: object, duration: number = 1000): this {
    if (this.playing)
      throw new TweenswarmError(
        'state',
        'a tween that is playing cannot take a new target: stop it first',
      );
    if (!check.isObject(targets)) throw check.wrongType('the target', targets, 'an object');
    this.duration(duration);
    this.targets = targets;
    this.bound = false;
    return this;
  }

  duration(duration: number = 1000): this {
    return this.retime({ duration: lapTicks(duration) });
  }

  /** The wait before the first lap, and between laps unless there is a `repeatDelay`. */
  delay(amount: number = 0): this {
    return this.retime({ delay: ticks('the delay', amount, MAX_TICKS) });
  }

  /** How many laps follow the first, or if it is playing, the present one. It may be `Infinity`. */
  repeat(times: number = 0): this {
    const repeats = Math.max(Math.ceil(check.number('the number of repeats', times)), 0);
    this.retime({ repeats }).timeline.repeatsLeft = repeats;
    return this;
  }

  repeatDelay(amount?: number): this {
    return this.retime({
      repeatDelay: amount === undefined ? amount : ticks('the repeat delay', amount, MAX_TICKS),
    });
  }

  /** Has every other lap go from the end to the start. */
  yoyo(yoyo: boolean = false): this {
    this.swings = yoyo;
    return this;
  }

  /** One of `Easing`, which runs on the pool, or your own function, which each update calls. */
  easing(easing: EasingFunction = Easing.Linear.None): this {
    const ease = builtIn(check.callable('the easing', easing));
    this.customEasing = ease ? undefined : easing;
    return this.retime({ ease });
  }

  /** How it passes through the numbers of a target that is an array. */
  interpolation(interpolation: InterpolationFunction = Interpolation.Linear): this {
    this.curve = check.callable('the interpolation', interpolation);
    return this;
  }

  /** Has each update read the object that was given to `to`, so that the end can move. */
  dynamic(dynamic: boolean = false): this {
    this.follows = dynamic;
    return this;
  }

  /** The tweens that start at the moment when this one completes. */
  chain(...tweens: Tween[]): this {
    for (const tween of tweens) checkTween('what is chained', tween);
    this.chained = tweens;
    return this;
  }

  group(group: Group): this {
    if (!(group instanceof Group)) throw check.wrongType('the group', group, 'a Group');
    group.add(this);
    return this;
  }

  /** Leaves its group. */
  remove(): this {
    this.home?.remove(this);
    return this;
  }

  /** Called when the delay is over. */
  onStart(callback?: Callback<T>): this {
    this.startCallback = optional(callback);
    return this;
  }

  /** Called as each lap starts. */
  onEveryStart(callback?: Callback<T>): this {
    this.everyStartCallback = optional(callback);
    return this;
  }

  /** Called when the properties have been set, with the fraction of the lap's time that has gone. */
  onUpdate(callback?: (object: T, elapsed: number) => void): this {
    this.updateCallback = optional(callback);
    return this;
  }

  /** Called by an update in which any lap but the last ended. */
  onRepeat(callback?: Callback<T>): this {
    this.repeatCallback = optional(callback);
    return this;
  }

  onComplete(callback?: Callback<T>): this {
    this.completeCallback = optional(callback);
    return this;
  }

  onStop(callback?: Callback<T>): this {
    this.stopCallback = optional(callback);
    return this;
  }

  /**
   * Starts it at `time`, unless it is playing. A property that it has moved before starts from
   * where it did then, unless `fromCurrentValues` is set. After a new `to`, nested properties and
   * those with an array as their target start from where they are.
   */
  start(time: number = now(), fromCurrentValues: boolean = false): this {
    if (this.playing) return this;
    const tick = ticks('the time', time);
    checkTiming(this.timeline.timing);
    if (fromCurrentValues || !this.bound) this.rebind(fromCurrentValues);
    this.timeline.begin(tick);
    this.playing = true;
    this.announced = this.lapAnnounced = this.returning = false;
    this.shifts = 0;
    this.turn++;
    return this;
  }

  startFromCurrentValues(time?: number): this {
    return this.start(time, true);
  }

  /** Stops it where it is, and the tweens that are chained to it. */
  stop(): this {
    this.stopChainedTweens();
    if (!this.playing) return this;
    this.halt();
    this.stopCallback?.(this.object);
    return this;
  }

  stopChainedTweens(): this {
    // A chain may lead back here.
    if (this.stoppingChain) return this;
    this.stoppingChain = true;
    try {
      for (const tween of this.chained) tween.stop();
    } finally {
      this.stoppingChain = false;
    }
    return this;
  }

  /** Jumps to the end of the present lap, with its callbacks, unless it is paused or not playing. */
  end(): this {
    if (this.playing && !this.isPaused() && this.announce()) this.show(this.timeline.readLapEnd());
    return this;
  }

  pause(time: number = now()): this {
    const tick = ticks('the time', time);
    if (this.playing) this.pausedAt ??= tick;
    this.timeline.dropRow();
    return this;
  }

  resume(time: number = now()): this {
    const tick = ticks('the time', time);
    if (this.pausedAt !== undefined) this.timeline.postpone(tick - this.pausedAt);
    this.pausedAt = undefined;
    return this;
  }

  /** Brings it to `time`, and returns whether it is still playing. A group does this much faster. */
  update(time: number = now(), autoStart: boolean = Tween.autoStartOnUpdate): boolean {
    if (this.pausedAt !== undefined) return true;
    if (!this.playing) {
      if (!autoStart) return false;
      this.start(time, true);
    }
    let reading = this.timeline.read(time);
    if (!this.lapAnnounced && isUnderWay(reading)) {
      if (!this.announce()) return this.playing;
      reading = this.timeline.read(time);
    }
    if (isUnderWay(reading)) this.show(reading);
    return this.playing;
  }

  /** @internal For the group that it has entered or left. */
  join(group: Group | undefined): void {
    this.home = group;
    this.timeline.attach(group?.playheads);
  }

  private retime(change: Partial<Timing>): this {
    const timing = { ...this.timeline.timing, ...change };
    if (this.playing) checkTiming(timing);
    this.timeline.retime(timing);
    return this;
  }

  private rebind(fromCurrentValues: boolean): void {
    const earlier = [...this.channels, ...this.retired];
    const channels = bind(
      this.object as Properties,
      this.targets,
      fromCurrentValues ? NONE : earlier,
    );
    const unused = earlier.filter(({ key }) => !channels.some((channel) => channel.key === key));
    // The caller may use its object again, which must not move the end of a restart.
    if (!this.bound && !this.follows) this.targets = copyTargets(this.targets, channels);
    this.channels = channels;
    this.keys = packKeys(channels);
    this.ends = this.keys ? packEnds(channels) : NONE;
    this.retired = unused.length > 0 ? unused : NONE;
    this.bound = true;
  }

  /** Calls the start callbacks that are due. Returns false if one of them stopped the tween. */
  private announce(): boolean {
    const { turn } = this;
    if (!this.announced) {
      this.announced = true;
      this.startCallback?.(this.object);
    }
    if (this.turn === turn && !this.lapAnnounced) {
      this.lapAnnounced = true;
      this.everyStartCallback?.(this.object);
    }
    return this.turn === turn;
  }

  /** Sets the properties, and then ends the laps that are over. */
  private show({ eased, fraction, lap }: Reading): void {
    const { turn, timeline, customEasing, swings } = this;
    const elapsed = Math.min(fraction, 1);
    const way = customEasing === undefined ? eased : checkWay(customEasing(elapsed));
    const returning = this.returning !== (swings && (lap & 1) === 1);
    const shifts = swings ? this.shifts : this.shifts + lap;
    if (this.follows) {
      follow(this.channels, this.targets);
      this.keys = undefined;
    }
    const object = this.object as Properties;
    if (this.keys !== undefined) writePacked(this.keys, this.ends, object, way, returning);
    else write(this.channels, object, { way, returning, shifts, interpolation: this.curve });
    this.updateCallback?.(this.object, elapsed);

    const ended = elapsed === 1 ? lap + 1 : lap;
    if (ended === 0 || this.turn !== turn) return;
    if (timeline.repeatsLeft > 0) this.repeatAfter(Math.min(ended, timeline.repeatsLeft));
    else if (fraction === FINISHED) this.complete();
  }

  private repeatAfter(laps: number): void {
    this.timeline.pass(laps);
    if (!this.swings) this.shifts += laps;
    else if (laps % 2 === 1) this.returning = !this.returning;
    this.lapAnnounced = false;
    this.turn++;
    this.repeatCallback?.(this.object);
  }

  private complete(): void {
    const { lapEnd } = this.timeline;
    this.halt();
    this.completeCallback?.(this.object);
    for (const tween of this.chained) {
      if (!tween.playing) tween.start(lapEnd).home?.revisit(tween);
    }
  }

  private halt(): void {
    this.timeline.dropRow();
    this.playing = false;
    this.pausedAt = undefined;
    this.turn++;
  }
}

/** False in the delay, in the gap after a lap that has been shown to end, and at any earlier time. */
function isUnderWay({ fraction, lap }: Reading): boolean {
  return fraction !== WAITING && lap >= 0;
}

function checkWay(way: number): number {
  if (!Number.isFinite(way)) throw check.outOfRange("the easing's output", way, 'a finite number');
  return way;
}
