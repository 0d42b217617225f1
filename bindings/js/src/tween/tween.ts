import * as check from '../check.js';
import { TweenswarmError } from '../error.js';
import { checkChained, checkWay, isAbsent, isOn, optional } from './arguments.js';
import {
  bind,
  type Channel,
  copyTargets,
  follow,
  type Properties,
  shareStarts,
  write,
} from './channels.js';
import { moment, now, span } from './clock.js';
import { Easing, type EasingFunction } from './easing.js';
import { Group, mainGroup } from './group.js';
import { Interpolation, type InterpolationFunction } from './interpolation.js';
import { NO_PAGE, packEnds, packKeys, writePacked } from './packed.js';
import { Sequence } from './sequence.js';
import { checkTiming, Timeline, type Timing, WAITING } from './timeline.js';

type Callback<T> = (object: T) => void;

const NONE: readonly never[] = [];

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

  // Users hang their own data on tweens, so what is ours has an underscore, as in tween.js.
  // First what every update reads, so that it shares a cache line.
  /** @internal */
  _home: Group | undefined;
  private _playing: boolean = false;
  private _pausedAt: number | undefined;
  private readonly _timeline: Timeline = new Timeline();
  private readonly _object: T;
  /** With the next two, the short form of the channels, if they have one. */
  private _keys: readonly string[] | undefined;
  private _ends: Float64Array = NO_PAGE;
  private _firstEnd: number = 0;
  /** Changes when it starts, stops or ends a lap, so that an update can tell that a callback did. */
  private _turn: number = 0;
  private _lapAnnounced: boolean = false;
  private _swings: boolean = false;
  private _returning: boolean = false;
  private _shifts: number = 0;
  private _follows: boolean = false;
  /** Undefined is linear. */
  private _easing: EasingFunction | undefined;
  private _updateCallback: ((object: T, elapsed: number) => void) | undefined;

  private readonly _id: number = Sequence.nextId();
  private _targets: Properties = {};
  private _channels: readonly Channel[] = NONE;
  private _curve: InterpolationFunction = Interpolation.Linear;
  /** Whether the channels are those of `targets`. */
  private _bound: boolean = false;
  /** Channels of earlier targets, which are kept for their starts. */
  private _retired: readonly Channel[] = NONE;
  private _announced: boolean = false;
  /** Whether it was stopped before it completed, so that `end` has something to finish. */
  private _interrupted: boolean = false;
  private _chained: readonly Tween[] = NONE;
  private _stoppingChain: boolean = false;
  private _startCallback: Callback<T> | undefined;
  private _everyStartCallback: Callback<T> | undefined;
  private _repeatCallback: Callback<T> | undefined;
  private _completeCallback: Callback<T> | undefined;
  private _stopCallback: Callback<T> | undefined;

  /**
   * @param object Leave it out for a tween that only calls its callbacks.
   * @param group A group to join, or true for that of the global `update`.
   */
  constructor(object?: T, group: Group | boolean = false) {
    if (!isAbsent(object) && Object(object) !== object)
      throw check.wrongType('the thing to tween', object, 'an object');
    this._object = object as T;
    if (group) this.group(group === true ? mainGroup : group);
  }

  getId(): number {
    return this._id;
  }

  /** True from `start` until it stops or completes, even while it is paused or in its delay. */
  isPlaying(): boolean {
    return this._playing;
  }

  isPaused(): boolean {
    return this._pausedAt !== undefined;
  }

  getDuration(): number {
    return this._timeline.timing.duration;
  }

  /**
   * Where the properties go. A target is a number, a string such as `'+10'` that is relative to the
   * start, an array of those to pass through, or an object of further targets. Anything else,
   * such as a name, leaves its property as it is.
   */
  to(targets: object, duration: number = 1000): this {
    if (this._playing)
      throw TweenswarmError._create(
        'state',
        'a tween that is playing cannot take a new target: stop it first',
      );
    if (!isAbsent(targets) && !check.isObject(targets))
      throw check.wrongType('the target', targets, 'an object');
    this.duration(duration);
    this._targets = isAbsent(targets) ? {} : targets;
    this._bound = false;
    return this;
  }

  duration(duration: number = 1000): this {
    return this._retime({ duration: Math.max(span('the duration', duration), 0) });
  }

  /** The wait before the first lap, and between laps unless there is a `repeatDelay`. */
  delay(amount: number = 0): this {
    return this._retime({ delay: span('the delay', amount) });
  }

  /** How many laps follow the first, or if it is playing, the present one. It may be `Infinity`. */
  repeat(times: number = 0): this {
    const repeats = Math.max(check.numeric('the number of repeats', times), 0);
    this._retime({ repeats })._timeline.repeatsLeft = repeats;
    return this;
  }

  repeatDelay(amount?: number): this {
    return this._retime({
      repeatDelay: isAbsent(amount) ? undefined : span('the repeat delay', amount),
    });
  }

  /** Has every other lap go from the end to the start. */
  yoyo(yoyo: boolean = false): this {
    this._swings = isOn(yoyo);
    return this;
  }

  /** One of `Easing`, or your own function. */
  easing(easing: EasingFunction = Easing.Linear.None): this {
    this._easing = easing === Easing.Linear.None ? undefined : optional('the easing', easing);
    return this;
  }

  /** How it passes through the numbers of a target that is an array. */
  interpolation(interpolation: InterpolationFunction = Interpolation.Linear): this {
    this._curve = optional('the interpolation', interpolation) ?? Interpolation.Linear;
    return this;
  }

  /**
   * Has each update read the object that was given to `to`, so that the end can move. `start` then
   * replaces each of its arrays with one that has the start at index 0.
   */
  dynamic(dynamic: boolean = false): this {
    this._follows = isOn(dynamic);
    return this;
  }

  /** The tweens that start at the moment when this one completes. */
  chain(...tweens: Tween[]): this {
    tweens.forEach(checkChained);
    this._chained = tweens;
    return this;
  }

  /** Joins a group. With none, it does nothing. */
  group(group?: Group): this {
    if (!group) return this;
    if (!(group instanceof Group)) throw check.wrongType('the group', group, 'a Group');
    group.add(this);
    return this;
  }

  /** Leaves its group. */
  remove(): this {
    this._home?.remove(this);
    return this;
  }

  /** Called when the delay is over. */
  onStart(callback?: Callback<T>): this {
    this._startCallback = optional('the callback', callback);
    return this;
  }

  /** Called as each lap starts. */
  onEveryStart(callback?: Callback<T>): this {
    this._everyStartCallback = optional('the callback', callback);
    return this;
  }

  /** Called when the properties have been set, with the fraction of the lap's time that has gone. */
  onUpdate(callback?: (object: T, elapsed: number) => void): this {
    this._updateCallback = optional('the callback', callback);
    return this;
  }

  /** Called by an update in which any lap but the last ended. */
  onRepeat(callback?: Callback<T>): this {
    this._repeatCallback = optional('the callback', callback);
    return this;
  }

  onComplete(callback?: Callback<T>): this {
    this._completeCallback = optional('the callback', callback);
    return this;
  }

  onStop(callback?: Callback<T>): this {
    this._stopCallback = optional('the callback', callback);
    return this;
  }

  /**
   * Starts it at `time`, unless it is playing. A property that it has moved before starts from
   * where it did then, unless `fromCurrentValues` is set. After a new `to`, nested properties and
   * those with an array as their target start from where they are.
   */
  start(time: number = now(), fromCurrentValues: boolean = false): this {
    if (this._playing) return this;
    const start = moment(time);
    checkTiming(this._timeline.timing);
    if (fromCurrentValues || !this._bound) this._rebind(fromCurrentValues);
    this._timeline.begin(start);
    this._playing = true;
    this._announced = this._lapAnnounced = this._returning = this._interrupted = false;
    this._shifts = 0;
    this._turn++;
    return this;
  }

  startFromCurrentValues(time?: number): this {
    return this.start(time, true);
  }

  /** Stops it where it is, and the tweens that are chained to it. */
  stop(): this {
    this.stopChainedTweens();
    if (!this._playing) return this;
    this._halt();
    this._interrupted = true;
    this._stopCallback?.(this._object);
    return this;
  }

  stopChainedTweens(): this {
    // A chain may lead back here.
    if (this._stoppingChain) return this;
    this._stoppingChain = true;
    try {
      for (const tween of this._chained) tween.stop();
    } finally {
      this._stoppingChain = false;
    }
    return this;
  }

  /**
   * Jumps to the end of the present lap, with its callbacks, even after `stop`. It does nothing to a
   * tween that is paused, has completed or was never started.
   */
  end(): this {
    if (this.isPaused() || !(this._playing || this._interrupted)) return this;
    if (!this._bound) this._rebind(false);
    if (this._announce()) this._show(0, 1);
    return this;
  }

  pause(time: number = now()): this {
    const at = moment(time);
    if (this._playing) this._pausedAt ??= at;
    return this;
  }

  resume(time: number = now()): this {
    const at = moment(time);
    if (this._pausedAt !== undefined) this._timeline.postpone(at - this._pausedAt);
    this._pausedAt = undefined;
    return this;
  }

  /** Brings it to `time`, and returns whether it is still playing. */
  update(time: number = now(), autoStart: boolean = Tween.autoStartOnUpdate): boolean {
    if (this._pausedAt !== undefined) return true;
    if (!this._playing) {
      if (!autoStart) return false;
      this.start(time, true);
    }
    const at = moment(time);
    const timeline = this._timeline;
    if (!this._lapAnnounced && timeline.lapAt(at) !== WAITING && !this._announce())
      return this._playing;
    // Only now, since a start callback may have changed the timing.
    const lap = timeline.lapAt(at);
    if (lap !== WAITING) this._show(lap, timeline.fractionAt(at, lap));
    return this._playing;
  }

  private _retime(change: Partial<Timing>): this {
    const timing = { ...this._timeline.timing, ...change };
    if (this._playing) checkTiming(timing);
    this._timeline.retime(timing);
    return this;
  }

  private _rebind(fromCurrentValues: boolean): void {
    if (isAbsent(this._object) && Object.keys(this._targets).length > 0)
      throw check.wrongType('the thing to tween', this._object, 'an object, since it has a target');
    const earlier = [...this._channels, ...this._retired];
    const channels = bind(
      this._object as Properties,
      this._targets,
      fromCurrentValues ? NONE : earlier,
    );
    const unused = earlier.filter(({ key }) => !channels.some((channel) => channel.key === key));
    if (this._follows) shareStarts(channels, this._targets);
    // The caller may use its object again, which must not move the end of a restart.
    else if (!this._bound) this._targets = copyTargets(this._targets, channels);
    this._channels = channels;
    this._keys = packKeys(channels);
    [this._ends, this._firstEnd] = packEnds(this._keys ? channels : NONE);
    this._retired = unused.length > 0 ? unused : NONE;
    this._bound = true;
  }

  /** Calls the start callbacks that are due. Returns false if one of them stopped the tween. */
  private _announce(): boolean {
    const { _turn: turn } = this;
    if (!this._announced) {
      this._announced = true;
      this._startCallback?.(this._object);
    }
    if (this._turn === turn && !this._lapAnnounced) {
      this._lapAnnounced = true;
      this._everyStartCallback?.(this._object);
    }
    return this._turn === turn;
  }

  /** Sets the properties, and then ends the laps that are over. */
  private _show(lap: number, elapsed: number): void {
    const { _turn: turn, _timeline: timeline, _easing: easing, _swings: swings } = this;
    const way = easing === undefined ? elapsed : checkWay(easing(elapsed));
    const returning = this._returning !== (swings && lap % 2 === 1);
    const shifts = swings ? this._shifts : this._shifts + lap;
    if (this._follows) {
      follow(this._channels, this._targets);
      this._keys = undefined;
    }
    const object = this._object as Properties;
    if (this._keys !== undefined)
      writePacked(this._keys, this._ends, this._firstEnd, object, way, returning);
    else write(this._channels, object, { way, returning, shifts, interpolation: this._curve });
    this._updateCallback?.(this._object, elapsed);

    const ended = elapsed === 1 ? lap + 1 : lap;
    if (ended === 0 || this._turn !== turn) return;
    const repeatsLeft = Math.ceil(timeline.repeatsLeft);
    if (repeatsLeft > 0) this._repeatAfter(Math.min(ended, repeatsLeft));
    else if (elapsed === 1) this._complete();
  }

  private _repeatAfter(laps: number): void {
    this._timeline.pass(laps);
    if (!this._swings) this._shifts += laps;
    else if (laps % 2 === 1) this._returning = !this._returning;
    this._lapAnnounced = false;
    this._turn++;
    this._repeatCallback?.(this._object);
  }

  private _complete(): void {
    const { lapEnd } = this._timeline;
    this._halt();
    this._interrupted = false;
    this._completeCallback?.(this._object);
    for (const tween of this._chained) {
      if (!tween._playing) tween._home?._revisit(tween);
      tween.start(lapEnd, false);
    }
  }

  private _halt(): void {
    this._playing = false;
    this._pausedAt = undefined;
    this._turn++;
  }
}
