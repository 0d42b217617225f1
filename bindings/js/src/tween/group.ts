import * as check from '../check.js';
import { TweenswarmError } from '../error.js';
import { moment, now } from './clock.js';
import type { Tween } from './tween.js';

/**
 * How often one update goes round again for tweens that were added or chained during it. Without a
 * bound, instant tweens that start each other would never let it return.
 */
const MAX_ROUNDS = 100;

/** By id, since a tween that is kept in reactive state comes back as a proxy of itself. */
type Roster = Map<number, Tween>;

function inOrder(tweens: Roster): Tween[] {
  return [...tweens.values()].sort((a, b) => a.getId() - b.getId());
}

/** By their shape, since `Tween` itself needs this file. */
function checkTweens(tweens: readonly unknown[]): void {
  for (const tween of tweens) {
    if (!check.isObject(tween) || !('_home' in tween && '_timeline' in tween))
      throw check.wrongType('a member of a group', tween, 'a Tween from this package');
  }
}

/** One call of a group's `update`. */
interface Update {
  readonly time: number;
  readonly preserve: boolean;
  /** The tweens that need a turn which they would otherwise miss. */
  readonly arrivals: Roster;
  /** The first error of a tween that could not be updated. */
  refusal?: TweenswarmError;
}

/** Tweens that are updated together, in the order in which they were made. */
export class Group {
  private readonly _members: Roster = new Map();
  /** The members in order. It is replaced and never changed, so an update can loop over it. */
  private _order: Tween[] | undefined;
  private _underWay: Update | undefined;

  constructor(...tweens: Tween[]) {
    this.add(...tweens);
  }

  getAll(): Tween[] {
    return this._ordered().slice();
  }

  /** Adds tweens, and takes them out of any other group. */
  add(...tweens: Tween[]): void {
    checkTweens(tweens);
    for (const tween of tweens) {
      if (this._members.has(tween.getId())) continue;
      tween._home?.remove(tween);
      tween._home = this;
      this._members.set(tween.getId(), tween);
      this._order = undefined;
      this._revisit(tween);
    }
  }

  /** Takes tweens out, without stopping them. */
  remove(...tweens: Tween[]): void {
    checkTweens(tweens);
    for (const tween of tweens) {
      if (!this._members.delete(tween.getId())) continue;
      tween._home = undefined;
      this._order = undefined;
    }
  }

  removeAll(): void {
    for (const tween of this._members.values()) this.remove(tween);
  }

  allStopped(): boolean {
    return this._ordered().every((tween) => !tween.isPlaying());
  }

  /**
   * Brings every tween to `time`, in milliseconds. If one is refused, as when its easing gives NaN,
   * the rest are still updated, and its error is thrown afterwards.
   *
   * @param preserve If false, tweens that are not playing are started, and those that finish are removed.
   */
  update(time: number = now(), preserve: boolean = true): void {
    const update: Update = { time: moment(time), preserve, arrivals: new Map() };
    const outer = this._underWay;
    this._underWay = update;
    try {
      this._visit(this._ordered(), update);
      for (let round = 0; round < MAX_ROUNDS && update.arrivals.size > 0; round++) {
        this._visit(inOrder(update.arrivals), update);
      }
    } finally {
      this._underWay = outer;
    }
    if (update.refusal) throw update.refusal;
  }

  /** @internal Sees that a tween has a turn in the update that is under way, if there is one. */
  _revisit(tween: Tween): void {
    this._underWay?.arrivals.set(tween.getId(), tween);
  }

  private _visit(tweens: readonly Tween[], update: Update): void {
    const { time, preserve, arrivals } = update;
    for (const tween of tweens) {
      if (arrivals.size > 0) arrivals.delete(tween.getId());
      // The first test is the fast one, but fails if only one side is a proxy.
      const isMember = tween._home === this || this._members.has(tween.getId());
      try {
        if (isMember && !tween.update(time, !preserve) && !preserve) this.remove(tween);
      } catch (error) {
        if (!(error instanceof TweenswarmError)) throw error;
        update.refusal ??= error;
      }
    }
  }

  private _ordered(): Tween[] {
    return (this._order ??= inOrder(this._members));
  }
}

/** @internal The group of the global functions, and of `new Tween(object, true)`. */
export const mainGroup: Group = new Group();
