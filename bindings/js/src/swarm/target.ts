// What entities can hit.

import * as check from '../check.js';
import * as abi from '../engine/abi.js';
import type { Heap } from '../engine/heap.js';
import { Structs } from '../engine/struct.js';
import type { Numbers } from './columns.js';
import { Definition, type Owner } from './definition.js';
import { AnyPool, type Pool } from './pool.js';

interface AnyTarget {
  /**
   * Your own whole number below 2³², which comes back with each hit. Keep it the same from step to
   * step. Targets with one id are parts of one thing, which an entity hits only once.
   */
  id: number;
  /** How far it moved during the step, so that it cannot pass through a slow entity. */
  movedBy?: Numbers;
  /** Bits. Only entities in one of these layers touch it. */
  mask?: number;
  /** A second, larger radius. An entity that comes within it is reported once in its life. */
  graze?: number;
}

/** A circle or a sphere. */
interface Ball extends AnyTarget {
  shape?: 'ball';
  center: Numbers;
  radius: number;
}

/** A line with a thickness. */
interface Capsule extends AnyTarget {
  shape: 'capsule';
  from: Numbers;
  to: Numbers;
  radius: number;
}

interface Box extends AnyTarget {
  shape: 'box';
  center: Numbers;
  /** Its whole width, height and depth. */
  sides: Numbers;
  /** In 2D, radians from +X towards +Y. */
  angle?: number;
  /** In 3D, a quaternion. */
  rotation?: Numbers;
}

/** All that is outside a box. It ends any entity that is beyond a face and heading away. */
interface Outside extends AnyTarget {
  shape: 'outside';
  from: Numbers;
  to: Numbers;
}

/**
 * Something to hit, where it is as the step ends. A pool stands for each of its entities, with its
 * hitbox: step it just before, and by the same time. Two pools of one class need different ids.
 */
export type Target = Ball | Capsule | Box | Outside | Pool;

const SHAPES = {
  ball: { needs: ['center', 'radius'], takes: [] },
  capsule: { needs: ['from', 'to', 'radius'], takes: [] },
  box: { needs: ['center', 'sides'], takes: ['angle', 'rotation'] },
  outside: { needs: ['from', 'to'], takes: [] },
};
const { ball, capsule, box, outside } = abi.TargetShape;

function describeShape(def: Definition, target: unknown, name: string): void {
  if (!check.isObject(target)) throw check.wrongType(name, target, 'a shape or a pool');
  const [layout, { shape = 'ball' }] = [abi.TargetDef, target];
  def.struct.set(
    layout.shape,
    check.choice(`${name}.shape`, shape, { ball, capsule, box, outside }),
  );
  const { needs, takes } = SHAPES[shape as keyof typeof SHAPES];
  check.options(name, target, ['shape', 'id', ...needs, ...takes, 'movedBy', 'mask', 'graze']);
  for (const key of ['id', ...needs]) check.required(`${name}.${key}`, target[key]);

  def.whole(`${name}.id`, layout.id, target.id);
  def.bits(`${name}.mask`, layout.mask, target.mask);
  def.add(`${name}.rotation`, layout.rotation, target.rotation, 4);
  for (const key of ['center', 'from', 'to', 'sides', 'movedBy'] as const) {
    if (target[key] !== undefined) def.value(`${name}.${key}`, layout[key], target[key]);
  }
  for (const key of ['radius', 'angle', 'graze'] as const) {
    if (target[key] !== undefined) def.add(`${name}.${key}`, layout[key], target[key]);
  }
}

/** Lends an array of `TwsTargetDef`. */
export function lendTargets(heap: Heap, pool: Owner, targets: readonly Target[]): Structs {
  const [layout, given] = [abi.TargetDef, check.list('the list of targets', targets)];
  const structs = Structs.take(heap, layout, given.length);
  structs.fill(Structs.defaults(heap, layout, heap.exports.tws_target_def_init));
  const defs = given.map((target, index) => {
    const def = new Definition(heap, pool, structs.slice(index));
    if (target instanceof AnyPool) {
      def.struct.set(layout.shape, abi.TargetShape.pool);
      def.link(layout.pool, target);
    } else {
      describeShape(def, target, `targets[${index}]`);
    }
    return def;
  });
  for (const def of defs) def.finish();
  return structs;
}
