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

/** The start and the end of each channel in turn. */
export function packEnds(channels: readonly Channel[]): readonly number[] {
  const ends = new Array<number>(2 * channels.length);
  channels.forEach(({ from, to }, index) => {
    ends[2 * index] = from;
    ends[2 * index + 1] = to;
  });
  return ends;
}

export function writePacked(
  keys: readonly string[],
  ends: readonly number[],
  object: Properties,
  way: number,
  returning: boolean,
): void {
  const swap = Number(returning);
  for (let index = 0; index < keys.length; index++) {
    const key = keys[index] ?? '';
    const value = mix(ends[2 * index + swap] ?? 0, ends[2 * index + 1 - swap] ?? 0, way);
    // The branches are alike on purpose. An engine makes a store fast if it always sees one key.
    if (index === 0) object[key] = value;
    else if (index === 1) object[key] = value;
    else if (index === 2) object[key] = value;
    else object[key] = value;
  }
}
