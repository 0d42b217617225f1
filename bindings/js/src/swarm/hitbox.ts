import * as check from '../check.js';
import * as abi from '../engine/abi.js';
import type { Heap } from '../engine/heap.js';
import { type Part, Structs, WHOLE, within } from '../engine/struct.js';
import type { PerEntity } from './batch.js';
import { Definition, type Owner } from './definition.js';
import { needPlaces } from './kind.js';

/** How an entity hits things. With only a radius it is in every layer, and ends at its first hit. */
export interface Hitbox {
  /** Of a circle or a sphere. Only a batch may have one for each entity. */
  radius: PerEntity;
  /** Bits. It touches only targets whose `mask` has one of them. */
  layers?: number;
  /** It passes through this many targets, hitting each once, and ends on the next. It may be `Infinity`. */
  pierce?: number;
  /** It flies on, and reports a target in every step in which they touch. */
  onlyReport?: boolean;
}

export function describeHitbox(def: Definition, part: Part, hitbox: Hitbox): void {
  needPlaces(def.pool._kind, 'a hitbox');
  check.options('the hitbox', hitbox, ['radius', 'layers', 'pierce', 'onlyReport']);
  const { radius, layers = abi.ALL_LAYERS, pierce, onlyReport } = hitbox;
  const flags = within(part, abi.Hitbox.flags);
  check.required('hitbox.radius', radius);
  def.add('hitbox.radius', within(part, abi.Hitbox.radius), radius);
  def.bits('hitbox.layers', within(part, abi.Hitbox.layers), layers);
  def.limit('hitbox.pierce', within(part, abi.Hitbox.pierce), pierce);
  def.flag('hitbox.onlyReport', flags, abi.HITBOX_ONLY_REPORT, onlyReport);
  def.flag('hitbox.layers', flags, abi.HITBOX_NO_LAYERS, layers === 0);
  if (onlyReport && pierce)
    throw check.incompatible('a hitbox takes pierce or onlyReport, and not both');
}

/** Lends a `TwsHitbox`. */
export function lendHitbox(heap: Heap, pool: Owner, hitbox: Hitbox): number {
  const def = new Definition(heap, pool, Structs.zeroed(heap, abi.Hitbox));
  describeHitbox(def, WHOLE, hitbox);
  return def.finish();
}
