// The properties that a tween moves, and their ends.

import * as check from '../check.js';
import { type InterpolationFunction, mix } from './interpolation.js';

export type Properties = Record<string, unknown>;

/** One property. It is a number, unless it has `children`. */
export class Channel {
  readonly key: string;
  readonly from: number;
  to: number;
  /** What each lap adds to both ends, if the target is relative. */
  shift: number = 0;
  /** If the target is an array: the start, and then its numbers. */
  points: number[] | undefined;
  /** The points from last to first, once a yoyo has needed them. */
  pointsBack: number[] | undefined;
  /** Whether the target's array has the start at index 0. See `shareStarts`. */
  listsStart: boolean = false;
  children: Channel[] | undefined;

  constructor(key: string, from: number) {
    this.key = key;
    this.from = from;
    this.to = from;
  }

  /** Sets the end, and returns whether `target` is one that a number can move to. */
  aim(target: unknown): boolean {
    if (isAmount(target)) {
      this.to = this.resolve(target);
      this.shift = isRelative(target) ? parseFloat(target) : 0;
      this.points = undefined;
      return true;
    }
    // The first item nearly always settles it, and much faster than `some`.
    if (!Array.isArray(target) || !(isAmount(target[0]) || target.some(isAmount))) return false;
    this.points = this.pointsOf(target);
    this.pointsBack = undefined;
    return true;
  }

  private pointsOf(target: unknown[]): number[] {
    // A dynamic tween asks in every update, so a list that is ready for use is not copied.
    if (this.listsStart && isAllFinite(target)) return target;
    const points = Array.from(target, (point) => this.resolve(point));
    return this.listsStart ? points : [this.from, ...points];
  }

  private resolve(target: unknown): number {
    if (typeof target === 'number' && Number.isFinite(target - this.from)) return target;
    if (typeof target === 'string') {
      const end = parseFloat(target) + (isRelative(target) ? this.from : 0);
      if (Number.isFinite(end - this.from)) return end;
    }
    const what = `the target of ${this.key}, which starts at ${this.from},`;
    throw check.outOfRange(what, target, 'a finite distance from there');
  }
}

/** A number, or a string that begins with one. */
function isAmount(target: unknown): target is number | string {
  if (typeof target === 'string') return !Number.isNaN(parseFloat(target));
  return typeof target === 'number';
}

function isAllFinite(points: unknown[]): points is number[] {
  for (let index = 0; index < points.length; index++) {
    if (!Number.isFinite(points[index])) return false;
  }
  return true;
}

/** A string such as a name or an id, even one that happens to begin with a digit. */
function isText(value: unknown): boolean {
  return typeof value === 'string' && (value === '' || Number.isNaN(Number(value)));
}

/** The arrays that `shareStarts` has put in users' targets. */
const sharedLists = new WeakSet();

/** A target as its user wrote it. */
function withoutStart(target: unknown): unknown {
  return Array.isArray(target) && sharedLists.has(target) ? target.slice(1) : target;
}

function isRelative(target: unknown): target is string {
  return typeof target === 'string' && (target.startsWith('+') || target.startsWith('-'));
}

/**
 * Channels for the properties that both `object` and `targets` have. One that is among the
 * `earlier` channels keeps its start, unless it is nested or its target is an array, as in tween.js.
 * The others start from where they are.
 */
export function bind(
  object: Properties,
  targets: Properties,
  earlier: readonly Channel[],
  depth: number = 0,
): Channel[] {
  if (depth > 64)
    throw check.outOfRange(
      'the nesting of the target',
      depth,
      'at most 64: does it contain itself?',
    );
  const channels: Channel[] = [];
  for (const key in targets) {
    const current = object[key];
    const target = withoutStart(targets[key]);
    if (current === undefined || typeof current === 'function') continue;
    if (isText(current) && isText(target)) continue;
    if (!check.isObject(current)) {
      const before = Array.isArray(target)
        ? undefined
        : earlier.find((old) => old.key === key && !old.children);
      const channel = new Channel(key, before?.from ?? (Number(current) || 0));
      if (channel.aim(target)) channels.push(channel);
    } else if (check.isObject(target)) {
      const channel = new Channel(key, 0);
      channel.children = bind(current, target, [], depth + 1);
      channels.push(channel);
    }
  }
  // Without the spare room that `push` leaves, which is most of a small array.
  return channels.slice();
}

/** A copy of `targets`, as deep as its channels go. */
export function copyTargets(targets: Properties, channels: readonly Channel[]): Properties {
  const copy: Properties = {};
  for (const key in targets) copy[key] = targets[key];
  for (const { key, children, points } of channels) {
    const target = copy[key];
    if (children && check.isObject(target)) copy[key] = copyTargets(target, children);
    else if (points && Array.isArray(target))
      copy[key] = target.slice(sharedLists.has(target) ? 1 : 0);
  }
  return copy;
}

/**
 * For a dynamic tween, replaces each array to pass through with one that has the start at index 0,
 * as tween.js does. Its users count on that when they change the numbers.
 */
export function shareStarts(channels: readonly Channel[], targets: Properties): void {
  for (const channel of channels) {
    const { key, children, points } = channel;
    if (children) shareStarts(children, targets[key] as Properties);
    else if (points && Reflect.set(targets, key, points.slice())) {
      // Read back, since reactive state hands out a proxy of what it was given.
      sharedLists.add(targets[key] as object);
      channel.listsStart = true;
    }
  }
}

/** Reads the ends again, for a dynamic tween. One whose target has gone keeps its last. */
export function follow(channels: readonly Channel[], targets: Properties): void {
  for (const channel of channels) {
    const target = targets[channel.key];
    if (!channel.children) channel.aim(target);
    else if (check.isObject(target)) follow(channel.children, target);
  }
}

/** What to show. */
export interface Pose {
  /** The eased fraction of the lap. */
  way: number;
  /** Whether the lap goes from the end to the start. */
  returning: boolean;
  /** The laps by which relative targets have moved on. */
  shifts: number;
  interpolation: InterpolationFunction;
}

export function write(channels: readonly Channel[], object: Properties, pose: Pose): void {
  const { way, returning, shifts } = pose;
  for (const channel of channels) {
    if (channel.children !== undefined) {
      const inner = object[channel.key];
      if (check.isObject(inner)) write(channel.children, inner, pose);
    } else if (channel.points !== undefined) {
      const points = returning
        ? (channel.pointsBack ??= channel.points.slice().reverse())
        : channel.points;
      const value = pose.interpolation(points, way);
      object[channel.key] = check.number("the interpolation's output", value);
    } else {
      const { key, from, to } = channel;
      const value = returning ? mix(to, from, way) : mix(from, to, way);
      object[key] = shifts === 0 ? value : value + channel.shift * shifts;
    }
  }
}
