// Loading the module, its memory growing, and that memory being given back.

import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { test } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { init, Path, Tweens } from 'tweenswarm';
import { Easing, Group, Tween } from 'tweenswarm/tween';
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
  const tween = new Tween({ x: 0 }).to({ x: 1 }).easing(Easing.Back.In).start(0);
  await assert.rejects(init(new URL('absent.wasm', import.meta.url)), {
    code: 'load',
    message: /absent/,
  });
  await assert.rejects(init(new Response('', { status: 404 })), { code: 'load', message: /404/ });
  await init(await readFile(new URL('../dist/tweenswarm.wasm', import.meta.url)));
  assert.equal(tween.update(1000), false);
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

test('pools, paths and groups that are dropped while playing are freed', async () => {
  const before = wasm().count_objects();
  (() => {
    for (let round = 0; round < 20; round++) {
      new Tweens(1).spawn({ from: 0, to: 1 });
      Path.polyline([0, 0, 1, 1]);
      new Group(new Tween({}).easing(Easing.generatePow(3).In).repeat(Infinity).start(0)).update(1);
    }
  })();
  assert.equal(wasm().count_objects(), before + 80);
  assert.equal(await collect(before), before);
});

test('a pool that is freed through a proxy does not free its successor when it is collected', async () => {
  (() => observed(new Tweens(1)).free())();
  const pool = new Tweens(1);
  pool.spawn({ from: 0, to: 1 });
  await collect(0);
  assert.equal(pool.size, 1);
});

test('tweens that are dropped or removed without being stopped hold no wasm memory', () => {
  const group = new Group(new Tween({}).repeat(Infinity).start(0));
  const churn = (count) => {
    for (let index = 0; index < count; index++) {
      const tween = new Tween({}, group).repeat(Infinity).start(0);
      group.update(1);
      tween.remove().update(2);
    }
  };
  churn(10);
  const before = bytes();
  churn(20_000);
  assert.equal(bytes(), before);
});

test('growth of the memory leaves arrays, and an update that is under way, as they were', () => {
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

  const box = { x: 0 };
  const group = new Group(new Tween({}).start(0), new Tween(box).to({ x: 100 }).start(0));
  group.update(0);
  group.getAll()[0].onUpdate(grow);
  group.update(500);
  assert.equal(box.x, 50);
});
