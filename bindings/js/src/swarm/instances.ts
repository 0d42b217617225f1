// Sampling a pool's rows into the matrices of a three.js `InstancedMesh`.

import * as check from '../check.js';
import { Type } from '../engine/abi.js';
import type { Heap } from '../engine/heap.js';
import { Request, sample, type Source } from './output.js';

/** What is used of a three.js `InstancedMesh`. */
export interface Instances {
  count: number;
  readonly instanceMatrix: { readonly array: ArrayLike<number>; needsUpdate: boolean };
  boundingBox?: unknown;
  boundingSphere?: unknown;
}

export interface InstanceOptions {
  /** In 2D and 3D, turns each instance's +X to its direction of travel. */
  face?: boolean;
  /** Seconds after the last step, or before it if negative. */
  at?: number;
}

/** Writes the matrix of a rotation with no translation. The quaternion may have any length but 0. */
function turn(
  matrices: Float32Array,
  at: number,
  x: number,
  y: number,
  z: number,
  w: number,
): void {
  const twice = 2 / (x * x + y * y + z * z + w * w);
  matrices[at] = 1 - twice * (y * y + z * z);
  matrices[at + 1] = twice * (x * y + z * w);
  matrices[at + 2] = twice * (x * z - y * w);
  matrices[at + 4] = twice * (x * y - z * w);
  matrices[at + 5] = 1 - twice * (x * x + z * z);
  matrices[at + 6] = twice * (y * z + x * w);
  matrices[at + 8] = twice * (x * z + y * w);
  matrices[at + 9] = twice * (y * z - x * w);
  matrices[at + 10] = 1 - twice * (x * x + y * y);
  matrices[at + 3] = matrices[at + 7] = matrices[at + 11] = matrices[at + 14] = 0;
  matrices[at + 15] = 1;
}

/** Makes the matrices of a 2D or 3D pool from its positions, and perhaps from where its entities face. */
function place(heap: Heap, pool: Source, matrices: Float32Array, options: InstanceOptions): number {
  const { width, motion } = pool._kind;
  const request = new Request(heap, pool, options.at);
  // A 3D path also knows which way is up.
  const banks = width === 3 && motion === 'follower';
  const values = request.packed('values') >>> 2;
  const facings = options.face ? request.packed(banks ? 'rotations' : 'directions') >>> 2 : 0;
  request.write();

  const { f32 } = heap.views;
  const read = (index: number): number => f32[index] ?? 0;
  for (let row = 0; row < request.rows; row++) {
    const at = 16 * row;
    const from = facings + row * (banks ? 4 : width);
    if (facings === 0) {
      turn(matrices, at, 0, 0, 0, 1);
    } else if (banks) {
      turn(matrices, at, read(from), read(from + 1), read(from + 2), read(from + 3));
    } else {
      // The shortest turn from +X. To face straight back, that is about +Z, as in 2D.
      const [x, y, z] = [read(from), read(from + 1), width === 3 ? read(from + 2) : 0];
      if (y === 0 && z === 0 && x < 0) turn(matrices, at, 0, 0, 1, 0);
      else turn(matrices, at, 0, -z, y, 1 + x);
    }
    for (let axis = 0; axis < width; axis++) {
      matrices[at + 12 + axis] = read(values + row * width + axis);
    }
  }
  return request.rows;
}

export function instance(
  heap: Heap,
  pool: Source,
  mesh: Instances,
  options: InstanceOptions,
): number {
  const attribute: unknown = check.isObject(mesh) ? mesh.instanceMatrix : undefined;
  const matrices = check.isObject(attribute) ? attribute.array : undefined;
  if (!(matrices instanceof Float32Array))
    throw check.wrongType('the mesh', mesh, 'an InstancedMesh');
  check.options("the instances' options", options, ['face', 'at']);
  const [{ type, width }, { size }] = [pool._kind, pool];
  const isPlace = width === 2 || width === 3;
  if (!isPlace && type !== Type.transform) {
    throw check.incompatible('instances need Transforms, or a pool with 2 or 3 dimensions');
  }
  if (check.flag('face', options.face) && !isPlace) {
    throw check.idle('face', 'a pool with 2 or 3 dimensions');
  }
  if (matrices.length < 16 * size) {
    const what = 'the count that the mesh was made with';
    throw check.outOfRange(what, matrices.length / 16, `at least ${size}`);
  }

  mesh.count = isPlace
    ? place(heap, pool, matrices, options)
    : sample(heap, pool, { matrices, at: options.at });
  mesh.instanceMatrix.needsUpdate = true;
  // three.js works these out only while they are null, and would cull and pick by where the instances were.
  mesh.boundingBox = mesh.boundingSphere = null;
  return mesh.count;
}
