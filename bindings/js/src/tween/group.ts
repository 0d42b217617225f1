import * as check from '../check.js';
import { now } from './clock.js';
import { Playheads } from './playheads.js';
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

function checkTweens(tweens: readonly unknown[]): void {
  for (const tween of tweens) checkTween('a member of a group', tween);
}

/** @internal By its shape, since `Tween` itself needs this file. */
export function checkTween(what: string, tween: unknown): void {
  if (!check.isObject(tween) || typeof tween._join !== 'function' || !('_timeline' in tween)) {
    throw check.wrongType(what, tween, 'a Tween from this package');
  }
}

/** Tweens that are updated together, in the order in which they were made, from one pool. */
export class Group {
  /** @internal */
  readonly _playheads: Playheads = new Playheads();
  private readonly _members: Roster = new Map();
  /** The members in order. It is replaced and never changed, so an update can loop over it. */
  private _order: Tween[] | undefined;
  /** During an update, the tweens that need a turn which they would otherwise miss. */
  private _arrivals: Roster | undefined;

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
      tween.remove()._join(this);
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
      tween._join(undefined);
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
   * Brings every tween to `time`, in milliseconds.
   *
   * @param preserve If false, tweens that are not playing are started, and those that finish are removed.
   */
  update(time: number = now(), preserve: boolean = true): void {
    this._playheads.moveTo(time);
    const [outer, arrivals] = [this._arrivals, new Map<number, Tween>()];
    this._arrivals = arrivals;
    try {
      this._visit(this._ordered(), arrivals, time, preserve);
      for (let round = 0; round < MAX_ROUNDS && arrivals.size > 0; round++) {
        this._visit(inOrder(arrivals), arrivals, time, preserve);
      }
    } finally {
      this._arrivals = outer;
    }
  }

  /** @internal Sees that a tween has a turn in the update that is under way, if there is one. */
  _revisit(tween: Tween): void {
    this._arrivals?.set(tween.getId(), tween);
  }

  private _visit(
    tweens: readonly Tween[],
    arrivals: Roster,
    time: number,
    preserve: boolean,
  ): void {
    for (const tween of tweens) {
      if (arrivals.size > 0) arrivals.delete(tween.getId());
      // The first test is the fast one, but fails if only one side is a proxy.
      const isMember = tween._home === this || this._members.has(tween.getId());
      if (isMember && !tween.update(time, !preserve) && !preserve) this.remove(tween);
    }
  }

  private _ordered(): Tween[] {
    return (this._order ??= inOrder(this._members));
  }
}

/** @internal The group of the global functions, and of `new Tween(object, true)`. */
export const mainGroup: Group = new Group();
