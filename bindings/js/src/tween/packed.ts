// A short form of the commonest channels: numbers of the object itself, with fixed ends. A large
// group is bound by memory, and this touches much less of it than the channels do.

import type { Channel, Properties } from './channels.js';
import { mix } from './interpolation.js';

/** Tweens that are made one after another mostly have the same keys, and then share them. */
let lastKeys: readonly string[] = [];

/** Undefined if the channels have no short form. */
export function packKeys(channels: readonly Channel[]): readonly string[] | undefined {
  if (channels.some(({ children, points, shift }) => children ?? points ?? shift !== 0))
    return undefined;
  const same =
    channels.length === lastKeys.length &&
    channels.every(({ key }, index) => key === lastKeys[index]);
  if (!same) lastKeys = channels.map(({ key }) => key);
  return lastKeys;
}

/**
 * Tweens that start one after another keep their ends side by side on a page, which an update then
 * reads in order. A page lives as long as any of its tweens, so it is small.
 */
const PAGE_LENGTH = 240;
export const NO_PAGE: Float64Array = new Float64Array(0);
let page = NO_PAGE;
let used = 0;

/** Stores the start and the end of each channel in turn, and returns where they begin. */
export function packEnds(channels: readonly Channel[]): [page: Float64Array, first: number] {
  if (used + 2 * channels.length > page.length) {
    page = new Float64Array(Math.max(PAGE_LENGTH, 2 * channels.length));
    used = 0;
  }
  const first = used;
  for (const { from, to } of channels) {
    page[used++] = from;
    page[used++] = to;
  }
  return [page, first];
}

export function writePacked(
  keys: readonly string[],
  ends: Float64Array,
  first: number,
  object: Properties,
  way: number,
  returning: boolean,
): void {
  const swap = Number(returning);
  for (let index = 0; index < keys.length; index++) {
    const key = keys[index] ?? '';
    const at = first + 2 * index;
    const value = mix(ends[at + swap] ?? 0, ends[at + 1 - swap] ?? 0, way);
    // The branches are alike on purpose. An engine makes a store fast if it always sees one key.
    if (index === 0) object[key] = value;
    else if (index === 1) object[key] = value;
    else if (index === 2) object[key] = value;
    else object[key] = value;
  }
}
