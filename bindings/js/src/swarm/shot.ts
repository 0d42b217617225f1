// Describing a shot, with its later legs and what it splits into.

import * as check from '../check.js';
import * as abi from '../engine/abi.js';
import { must } from '../engine/call.js';
import { Resource } from '../engine/resource.js';
import type { Anchor, Place } from './anchor.js';
import {
  type BatchOptions,
  describeEntities,
  type PerEntity,
  SPATIAL_KEYS,
  type SpatialOptions,
  BATCH_KEYS,
} from './batch.js';
import type { Numbers } from './columns.js';
import { Definition } from './definition.js';
import { describeFacing, describePattern, type Pattern } from './pattern.js';

/** With no options, a shot rests at the origin for ever, and faces +X. Angles are in radians, from +X towards +Y. */
export interface ShotOptions extends BatchOptions, SpatialOptions {
  from?: Place;
  /** Seconds until it ends, or until its next leg. The default is `Infinity`. */
  duration?: PerEntity;
  /** Distance per second as it sets off. */
  speed?: PerEntity;
  /** Give at most one of `aimedAt`, `heading`, `angle` and `velocity`. */
  aimedAt?: Place;
  /** Of any length. Zeros are as no heading. */
  heading?: Numbers;
  /** In 2D. */
  angle?: PerEntity;
  /** Both a heading and a speed. */
  velocity?: Numbers;
  /** Turns it once, as it sets off. */
  veer?: PerEntity;
  /** The speed that it gains each second. With no `minSpeed`, one that slows then flies backwards. */
  acceleration?: PerEntity;
  minSpeed?: PerEntity;
  maxSpeed?: PerEntity;
  /** The angle that its heading turns by each second. */
  turn?: PerEntity;
  /** In 3D, what it turns and veers about, and what its wave swings across. The default is +Z. */
  axis?: Numbers;
  /** After `t` seconds, `exp(-drag * t)` of its velocity is left. */
  drag?: PerEntity;
  /** An acceleration that is added, whatever its heading. */
  gravity?: Numbers;
  /** A velocity that is added, whatever its heading. */
  drift?: Numbers;
  /** It swings across its heading, to the left first, so many times a second. */
  wave?: { frequency: PerEntity; amplitude: PerEntity; phase?: PerEntity };
  /** It steers towards this. Needs `turnLimit`, and no turn, gravity, drift or wave. */
  homing?: Anchor;
  /** The greatest angle that it steers by each second. */
  turnLimit?: PerEntity;
  /** It follows a Bézier curve that gets here after `duration`. */
  flyTo?: Place;
  /** The velocity with which it gets to `flyTo`. */
  arriving?: Numbers;
  /**
   * A pattern that it fires as this leg ends, which needs `duration`. The new shots have its payload,
   * and unless they are given others, its tag, hitbox, speed and facing.
   */
  split?: Pattern<ShotOptions>;
  /**
   * The next leg, which needs `duration`. It keeps this one's position and payload, and unless it is given
   * others, its velocity, tag and hitbox. A tag of 0 counts as none. It keeps no other option.
   */
  then?: Omit<ShotOptions, 'count' | 'from' | 'delay' | 'payload'>;
}

const NUMBERS = [
  'duration',
  'speed',
  'angle',
  'veer',
  'acceleration',
  'minSpeed',
  'maxSpeed',
  'turn',
  'drag',
  'turnLimit',
] as const;
/** The library refuses these for a shot with later legs, so they are left out. */
const NO_LIMIT: Partial<Record<string, number>> = { minSpeed: -Infinity, maxSpeed: Infinity };
const VALUES = ['velocity', 'gravity', 'drift', 'arriving'] as const;
const KEYS = [
  ...BATCH_KEYS,
  ...SPATIAL_KEYS,
  ...NUMBERS,
  ...VALUES,
  'from',
  'aimedAt',
  'heading',
  'axis',
  'wave',
  'homing',
  'flyTo',
  'split',
  'then',
];

/** The library allows a plan no more, so only options that contain themselves get this far. */
const MAX_DEPTH = 1024;

function describeWave(def: Definition, wave: NonNullable<ShotOptions['wave']>): void {
  check.options('the wave', wave, ['frequency', 'amplitude', 'phase']);
  check.required('wave.frequency', wave.frequency);
  check.required('wave.amplitude', wave.amplitude);
  def.add('wave.frequency', abi.ShotDef.waveFrequency, wave.frequency);
  def.add('wave.amplitude', abi.ShotDef.waveAmplitude, wave.amplitude);
  def.add('wave.phase', abi.ShotDef.wavePhase, wave.phase);
}

/** Gives a shot what follows its first leg. The plan's own first leg only holds a place for that of `def`. */
function describePlan(def: Definition, { split, then }: ShotOptions, depth: number): void {
  if (depth > MAX_DEPTH)
    throw check.outOfRange('the number of legs and splits', depth, `at most ${MAX_DEPTH}`);
  const { heap, pool } = def;
  const leg = (): Definition => Definition.of(heap, pool, 'shot', abi.ShotDef);
  const first = leg().struct.set(abi.ShotDef.duration, 1);
  const plan = new Resource('tws_plan_destroy', (c, out) =>
    c.tws_plan_create(pool._kind.type, first.address, out),
  );
  heap.temporaries.push(plan);
  if (split !== undefined) {
    const pattern = describePattern(heap, pool, split, (fired, options) => {
      describeShots(fired, options, depth);
    });
    must(heap.exports.tws_plan_split(plan._pointer, pattern.finish()));
  }
  if (then !== undefined) {
    const next = leg();
    describeShots(next, then, depth);
    must(heap.exports.tws_plan_then(plan._pointer, next.finish()));
  }
  def.link(abi.ShotDef.plan, plan);
}

/** `depth` is the number of legs and splits that lead to it. */
export function describeShots(def: Definition, options: ShotOptions, depth: number = 0): void {
  check.options('the shot', options, KEYS);
  const [layout, { duration, wave, split, then }] = [abi.ShotDef, options];
  describeEntities(def, layout, options);
  def.place('from', layout.from, options.from);
  describeFacing(def, layout, options);
  for (const key of NUMBERS) {
    if (options[key] !== NO_LIMIT[key]) def.add(key, layout[key], options[key]);
  }
  for (const key of VALUES) def.value(key, layout[key], options[key]);
  if (wave !== undefined) describeWave(def, wave);
  def.anchor('homing', layout.homing, options.homing);
  def.place('flyTo', layout.flyTo, options.flyTo);

  if (split === undefined && then === undefined) return;
  if (duration === undefined || duration === Infinity)
    throw check.idle(split === undefined ? 'then' : 'split', 'a leg that ends: give duration');
  describePlan(def, options, depth + 1);
}
