// The API of tween.js 25.

import { init } from '../engine/handover.js';
import { now } from './clock.js';
import { Easing } from './easing.js';
import { Group, mainGroup } from './group.js';
import { Interpolation } from './interpolation.js';
import { Sequence } from './sequence.js';
import { Tween } from './tween.js';

export type { WasmSource } from '../engine/source.js';
export { type ErrorCode, TweenswarmError } from '../error.js';
export type { EasingFunction, EasingFunctionGroup } from './easing.js';
export type { InterpolationFunction } from './interpolation.js';
export { Easing, Group, init, Interpolation, now, Sequence, Tween };

/** The version of tween.js whose API this is. */
export const VERSION: string = '25.0.0';

export const nextId: () => number = Sequence.nextId;

// The methods of the global group, which `new Tween(object, true)` joins.
export const add: Group['add'] = mainGroup.add.bind(mainGroup);
export const getAll: Group['getAll'] = mainGroup.getAll.bind(mainGroup);
export const remove: Group['remove'] = mainGroup.remove.bind(mainGroup);
export const removeAll: Group['removeAll'] = mainGroup.removeAll.bind(mainGroup);
export const update: Group['update'] = mainGroup.update.bind(mainGroup);

export default {
  init,
  Tween,
  Group,
  Easing,
  Interpolation,
  Sequence,
  VERSION,
  now,
  nextId,
  add,
  getAll,
  remove,
  removeAll,
  update,
};
