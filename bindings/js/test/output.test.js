// Output into an interleaved buffer, and into the meshes of three.js itself.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as THREE from 'three';
import { Followers, init, Path, Rotations, Transforms, Tweens } from 'tweenswarm';
import { assertClose } from './scenario.js';

await init();

const meshOf = (count) => new THREE.InstancedMesh(new THREE.BoxGeometry(), undefined, count);
const matrixOf = (mesh, row) => new THREE.Matrix4().fromArray(mesh.instanceMatrix.array, 16 * row);

test('an interleaved sample fills its fields, and leaves the rest of the array', () => {
  const pool = new Tweens(2);
  pool.spawn({ from: [0, 0], to: [8, 0, 0, 4], tag: [5, 6] });
  const array = new Float32Array(12).fill(9).subarray(1);
  assert.equal(
    pool.sampleInterleaved(array, { stride: 5, tags: 0, values: 1, angles: 4, at: 0.5 }),
    2,
  );
  assertClose(array, [5, 4, 0, 9, 0, 6, 0, 2, 9, Math.PI / 2, 9], 1e-5);
  pool.sampleInterleaved(array, { stride: 3, directions: 0, fractions: 2, at: 0.25 });
  assertClose(array.subarray(0, 7), [1, 0, 0.25, 0, 1, 0.25, 0], 1e-5);
  assert.equal(new Tweens(2).sampleInterleaved(new Float32Array(0), { stride: 3, values: 1 }), 0);
});

test('a mesh gets the matrices that three.js would compose, and is picked where they now are', () => {
  const [pool, mesh] = [new Transforms(), meshOf(3)];
  const turn = new THREE.Quaternion().setFromEuler(new THREE.Euler(0.3, 0.5, 0.7));
  const [position, scale] = [new THREE.Vector3(40, 0, 0), new THREE.Vector3(1, 2, 3)];
  pool.spawn({
    from: [0, 0, 0, 0, 0, 0, 1, 1, 1, 1],
    to: [...position, ...turn, ...scale],
    hold: true,
  });
  const ray = new THREE.Raycaster(new THREE.Vector3(40, 0, 9), new THREE.Vector3(0, 0, -1));
  pool.sampleInstances(mesh);
  assert.equal(ray.intersectObject(mesh).length, 0);

  pool.step(1);
  assert.deepEqual(
    [pool.sampleInstances(mesh), mesh.count, mesh.instanceMatrix.version],
    [1, 1, 2],
  );
  const composed = new THREE.Matrix4().compose(position, turn, scale);
  assertClose(matrixOf(mesh, 0).elements, composed.elements, 1e-5);
  assert.equal(ray.intersectObject(mesh).length, 1);
});

test('instances of 2D and 3D pools are placed, and on request face where they go', () => {
  const ends = [
    [3, 4],
    [-5, 0],
    [-5, 1e-3],
    [0, 3, 4],
    [-5, 0, 0],
    [-2, -3, 6],
  ];
  for (const to of ends) {
    const [from, dimensions] = [to.map(() => 0), to.length];
    const [tweens, followers] = [new Tweens(dimensions), new Followers(dimensions)];
    tweens.spawn({ count: 2, from, to });
    followers.spawn({ count: 2, path: Path.polyline([...from, ...to], { dimensions }) });
    const [mesh, end] = [meshOf(2), new THREE.Vector3(...to)];
    for (const pool of [tweens, followers]) {
      pool.sampleInstances(mesh, { face: true, at: 0.5 });
      const nose = new THREE.Vector3(end.length() / 2, 0, 0).applyMatrix4(matrixOf(mesh, 1));
      assertClose([...nose, matrixOf(mesh, 1).determinant()], [...end, 1], 1e-3, String(to));
      pool.sampleInstances(mesh, { at: 0.5 });
      const moved = new THREE.Matrix4().makeTranslation(end.clone().multiplyScalar(0.5));
      assertClose(matrixOf(mesh, 1).elements, moved.elements, 1e-4);
    }
  }
});

test('a bad layout or mesh is refused, and nothing is written', () => {
  const [pool, array, mesh] = [new Tweens(2), new Float32Array(8), meshOf(1)];
  pool.spawn({ count: 2, from: [1, 1], to: [2, 2] });
  const rows = (layout) => () => pool.sampleInterleaved(array, { stride: 4, values: 0, ...layout });
  for (const [call, code, message] of [
    [rows({ stride: 5 }), 'range', /array is 8, but must be at least 10/],
    [rows({ stride: 1 }), 'range', /at least 2, for values/],
    [rows({ values: 3 }), 'range', /offset of values is 3/],
    [rows({ tags: 1 }), 'incompatible', /values and tags overlap/],
    [rows({ handles: 2 }), 'type', /"handles"/],
    [() => pool.sampleInterleaved([], { stride: 2 }), 'type', /Float32Array/],
    [
      () => pool.sample({ matrices: new Float32Array(32) }),
      'incompatible',
      /^matrices needs transforms/,
    ],
    [() => pool.sampleInstances(mesh), 'range', /made with is 1, but must be at least 2/],
    [() => pool.sampleInstances(new THREE.Mesh()), 'type', /InstancedMesh/],
    [() => new Rotations().sampleInstances(mesh), 'incompatible', /Transforms/],
    [() => new Transforms().sampleInstances(mesh, { face: true }), 'incompatible', /^face needs/],
  ]) {
    assert.throws(call, { name: 'TweenswarmError', code, message });
  }
  assert.deepEqual(
    [...array, mesh.count, mesh.instanceMatrix.version],
    [...Array(8).fill(0), 1, 0],
  );
});
