import * as check from '../check.js';
import * as abi from '../engine/abi.js';
import type { Heap } from '../engine/heap.js';
import type { Place } from './anchor.js';
import { LAYOUTS, MAX_ENTITIES } from './batch.js';
import type { Numbers } from './columns.js';
import { Definition, type Owner } from './definition.js';

/**
 * Many entities that are fired from one muzzle. With only `of` it is one burst of one, at once, from
 * the origin along +X. Give at most one of `ring`, `fan`, `cone` and `sphere`. Angles are in radians.
 */
export interface Pattern<Options> {
  /**
   * What it fires: the options of one entity of the pool. Describe a tween or a follower as if it were
   * fired from the origin along +X.
   */
  of: Options;
  /** This many, evenly round a circle. The first is straight ahead. */
  ring?: number;
  /** This many, evenly over an arc of `spread`, whose middle is straight ahead. */
  fan?: number;
  /** In 3D, this many, evenly round the rim of a cone that is `spread` from side to side. */
  cone?: number;
  /** In 3D, this many, evenly over a sphere. */
  sphere?: number;
  /** The whole angle of a fan or a cone, which must have one. */
  spread?: number;
  /** The muzzle. */
  from?: Place;
  /** How far out from the muzzle each starts. */
  radius?: number;
  /** It faces this afresh for each burst. Give at most one of `aimedAt`, `heading` and `angle`. */
  aimedAt?: Place;
  heading?: Numbers;
  /** In 2D. */
  angle?: number;
  /** In 3D, its up, which a ring or a fan lies across. The default is +Z. */
  axis?: Numbers;
  /** Seconds before the first burst. */
  delay?: number;
  /** Seconds from one burst to the next. Without it, it fires once. */
  every?: number;
  /** It ends after this many. The default is `Infinity`. */
  bursts?: number;
  /** Turns each burst from the one before. Needs `every`. */
  spin?: number;
  /** This many in each direction, at speeds that go evenly from their own to `stackSpeed` times that. */
  stack?: number;
  stackSpeed?: number;
  /** Turns each at random, within an arc or a cone of this whole angle. */
  scatter?: number;
  /** Makes each faster or slower at random, by up to this share of its speed. */
  scatterSpeed?: number;
  /** A whole number below 2³². Without one, each emitter scatters in its own way, the same in every replay. */
  seed?: number;
}

const FIGURES = ['ring', 'fan', 'cone', 'sphere'] as const;
const NUMBERS = [
  'spread',
  'radius',
  'angle',
  'delay',
  'every',
  'spin',
  'stackSpeed',
  'scatter',
  'scatterSpeed',
] as const;
const KEYS = [
  'of',
  ...FIGURES,
  ...NUMBERS,
  'from',
  'aimedAt',
  'heading',
  'axis',
  'bursts',
  'stack',
  'seed',
];

/** Takes the options that turn a shot or a pattern. */
export function describeFacing(
  def: Definition,
  layout: typeof abi.ShotDef | typeof abi.PatternDef,
  { aimedAt, heading, axis }: { aimedAt?: unknown; heading?: unknown; axis?: unknown },
): void {
  def.place('aimedAt', layout.aimedAt, aimedAt);
  def.add('axis', layout.axis, axis, 3);
  def.value('heading', layout.heading, heading);
}

export function describePattern<Options>(
  heap: Heap,
  pool: Owner,
  pattern: Pattern<Options>,
  describe: (def: Definition, options: Options) => void,
): Definition {
  check.options('the pattern', pattern, KEYS);
  const [layout, { motion }] = [abi.PatternDef, pool._kind];
  const def = Definition.of(heap, pool, 'pattern', layout);
  const [figure = 'ring', other] = FIGURES.filter((name) => pattern[name] !== undefined);
  if (other) throw check.incompatible(`a pattern is a ${figure} or a ${other}, and not both`);
  // The library cannot tell an option that was left out from one that was given its default.
  if (pattern.stackSpeed !== undefined && pattern.stack === undefined)
    throw check.idle('stackSpeed', 'stack');
  if (pattern.bursts === Infinity && pattern.every === undefined)
    throw check.idle('bursts', 'a time between bursts: set every');

  def.struct.set(layout.figure, abi.Figure[figure]);
  def.whole(figure, layout.count, pattern[figure]);
  for (const key of NUMBERS) def.add(key, layout[key], pattern[key]);
  def.place('from', layout.from, pattern.from);
  describeFacing(def, layout, pattern);
  def.limit('bursts', layout.bursts, pattern.bursts);
  def.whole('stack', layout.stack, pattern.stack, MAX_ENTITIES);
  def.whole('seed', layout.seed, pattern.seed);

  check.required('of', pattern.of);
  const fired = Definition.of(heap, pool, motion, LAYOUTS[motion]);
  describe(fired, pattern.of);
  def.include(layout[motion], fired);
  return def;
}
