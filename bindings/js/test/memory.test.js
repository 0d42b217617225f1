// Loading the module, its memory growing, and that memory being given back.

import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { test } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { Curve, Ease, init, Path, Tweens } from 'tweenswarm';
import { running } from '../dist/engine/load.js';
import { countClaims } from '../dist/engine/resource.js';
import { observed } from './observed.js';

const bytes = () => running().exports.memory.buffer.byteLength;

/** Collects garbage until the module holds at most `goal` objects, and returns how many it holds. */
async function collect(goal) {
  for (let round = 0; round < 50 && countClaims() > goal; round++) {
    globalThis.gc();
    await setTimeout(1);
  }
  return countClaims();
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
  const before = countClaims();
  const pool = new Tweens(1);
  pool.spawn({ from: 0, to: 1, ease: 'quadIn' });
  pool.step(0.5);
  assert.deepEqual([...pool.values()], [0.25]);
  pool.free();
  pool.free();
  assert.equal(countClaims(), before);
  assert.throws(() => pool.step(1), { code: 'state', message: /freed/ });
});

test('pools, paths and eases that are dropped while playing are freed', async () => {
  const before = countClaims();
  (() => {
    for (let round = 0; round < 20; round++) {
      new Tweens(1).spawn({ from: 0, to: 1 });
      Path.polyline([0, 0, 1, 1]);
      Ease.parse('quadIn');
    }
  })();
  assert.equal(countClaims(), before + 60);
  assert.equal(await collect(before), before);
});

test('every kind of object gives all its bytes back to the module', () => {
  const cycle = () => {
    const [pool, curve] = [
      new Tweens(1),
      new Curve([
        { time: 0, value: 0 },
        { time: 1, value: 1 },
      ]),
    ];
    pool.spawn({ count: 20_000, from: 0, to: 1, ease: 'cubic-bezier(.4, 0, .2, 1)' });
    assert.throws(() => pool.spawn({ from: 0, to: NaN, ease: 'quadIn' }), { code: 'range' });
    const others = [pool.save(), Ease.fromCurve(curve), Path.svg('M0 0 h1')];
    for (const each of [pool, curve, ...others]) each.free();
    return running().used;
  };
  assert.equal(cycle(), cycle());
});

test('a large batch needs less working memory than its entities take', () => {
  const [pool, before] = [new Tweens(2), bytes()];
  pool.spawn({ count: 500_000, from: [0, 0], to: [1, 1] });
  const grown = bytes() - before;
  assert.ok(grown < 2 * running().used, `it grew by ${grown} bytes`);
  pool.free();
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
