// Running out of wasm memory, of which this process has only 64 MiB.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { Ease, initSync, Path, Tweens } from 'tweenswarm';

setFlagsFromString('--wasm-max-mem-pages=1024');
initSync();

function filled(count) {
  const pool = new Tweens(1);
  pool.spawn({ count, from: 0, to: 8 });
  return pool;
}

test('what there is no memory for is refused, and the pools that exist go on', () => {
  const model = filled(5000);
  for (const make of [
    () => model.save(),
    () => filled(300),
    () => Path.polyline([0, 0, 1, 1, 5, 0]),
    () => new Tweens(2),
  ]) {
    const [pool, kept] = [filled(5000), []];
    assert.throws(
      () => {
        for (;;) kept.push(make());
      },
      { name: 'TweenswarmError', code: 'memory' },
    );
    pool.step(0.5);
    assert.equal(pool.values()[0], 4);
    assert.equal(pool.step(1).length, 5000);
    for (const resource of [pool, ...kept]) resource.free();
  }
});

test('an abort loses what existed, and leaves the module and its finalizers working', async () => {
  const ease = Ease.parse('quadIn');
  // The pool fits, but the events of all its tweens finishing at once do not.
  const pool = filled(0);
  assert.throws(
    () => {
      for (;;) pool.spawn({ count: 20_000, from: 0, to: 1 });
    },
    { code: 'memory' },
  );
  assert.throws(() => pool.step(1), { code: 'memory', message: /is lost/ });
  assert.throws(() => ease.sample(0.5), { code: 'state', message: /was lost/ });

  // These have the ids of lost objects, whose release must not reach them.
  const fresh = Array.from({ length: 100 }, () => filled(3));
  pool.free();
  globalThis.gc();
  await setTimeout(10);
  for (const each of fresh) assert.equal(each.step(1).length, 3);
});
