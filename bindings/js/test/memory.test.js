// Loading the module, its memory growing, and that memory being given back.

import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { test } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { Ease, init, Path, Tweens } from 'tweenswarm';
import { wasm } from '../dist/engine/load.js';
import { observed } from './observed.js';

const bytes = () => wasm().memory.buffer.byteLength;

/** Collects garbage until the module holds at most `goal` objects, and returns how many it holds. */
async function collect(goal) {
  for (let round = 0; round < 50 && wasm().count_objects() > goal; round++) {
    globalThis.gc();
    await setTimeout(1);
  }
  return wasm().count_objects();
}

test('use before init is an error, and a failed init can be tried again', async () => {
  assert.throws(() => new Tweens(1), { code: 'state', message: /await init\(\)/ });
  await assert.rejects(init(new URL('absent.wasm', import.meta.url)), {
    code: 'load',
    message: /absent/,
  });
  await assert.rejects(init(new Response('', { status: 404 })), { code: 'load', message: /404/ });
  await init(await readFile(new URL('../dist/tweenswarm.wasm', import.meta.url)));
  new Tweens(1).free();
});

test('free gives memory back at once, and a pool outlives its ease', () => {
  const before = wasm().count_objects();
  const pool = new Tweens(1);
  pool.spawn({ from: 0, to: 1, ease: 'quadIn' });
  pool.step(0.5);
  assert.deepEqual([...pool.values()], [0.25]);
  pool.free();
  pool.free();
  assert.equal(wasm().count_objects(), before);
  assert.throws(() => pool.step(1), { code: 'state', message: /freed/ });
});

test('pools, paths and eases that are dropped while playing are freed', async () => {
  const before = wasm().count_objects();
  (() => {
    for (let round = 0; round < 20; round++) {
      new Tweens(1).spawn({ from: 0, to: 1 });
      Path.polyline([0, 0, 1, 1]);
      Ease.parse('quadIn');
    }
  })();
  assert.equal(wasm().count_objects(), before + 60);
  assert.equal(await collect(before), before);
});

test('a pool that is freed through a proxy does not free its successor when it is collected', async () => {
  (() => observed(new Tweens(1)).free())();
  const pool = new Tweens(1);
  pool.spawn({ from: 0, to: 1 });
  await collect(0);
  assert.equal(pool.size, 1);
});

test('growth of the memory leaves arrays as they were', () => {
  const grow = () => {
    const before = bytes();
    new Tweens(1).spawn({ count: before / 16, from: 0, to: 1 });
    assert.ok(bytes() > before);
  };
  const pool = new Tweens(1);
  const handles = pool.spawn({ from: 0, to: [8, 4], duration: [2, 1] });
  const [events, values] = [pool.step(1), pool.values()];
  grow();
  assert.deepEqual([...values, ...events.values, ...events.handles], [4, 4, handles[1]]);
});

test('the garbage collector is told what a pool and a snapshot weigh, so dropped ones do not pile up', async () => {
  const counted = async () => {
    // Buffers are swept in the background, which the second collection waits for.
    globalThis.gc();
    await setTimeout(1);
    globalThis.gc();
    return process.memoryUsage().arrayBuffers;
  };
  // Each tween has at least two points of two floats.
  const least = 100_000 * 16;
  const pool = new Tweens(2);
  const empty = await counted();
  pool.spawn({ count: 100_000, from: [0, 0], to: [1, 1] });
  const full = await counted();
  const snapshot = pool.save();
  const saved = await counted();
  assert.ok(full - empty > least && saved - full > least, `it counted ${[empty, full, saved]}`);
  pool.restore(snapshot);
});
