// Steps against targets, and the index.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { EventKind, Followers, init, Path, Shots, Tweens } from 'tweenswarm';
import { assertClose } from './scenario.js';

await init();

const post = (id, x, options) => ({ id, center: [x, 0], radius: 1, ...options });
const struck = (pool, targets) =>
  [...pool.stepAgainst(1, targets).hits].map(({ target }) => target);

test('a hit says what was touched, when and where, and outlasts later steps', () => {
  const pool = new Shots(2, { payload: 2, hitbox: { radius: 2 } });
  const [handle] = pool.spawn({ speed: 1000, tag: 7, payload: [3, 4] });
  const { events, hits } = pool.stepAgainst(1, [post(2 ** 32 - 1, 503, { graze: 251 })]);
  pool.stepAgainst(1, []);
  const [graze, { time, point, normal, payload, ...rest }] = hits;
  assert.deepEqual(rest, {
    handle,
    tag: 7,
    target: 2 ** 32 - 1,
    targetHandle: 0n,
    graze: false,
    last: true,
  });
  assertClose(
    [graze.time, time, ...point, ...normal, ...payload],
    [0.25, 0.5, 502, 0, -1, 0, 3, 4],
    1e-3,
  );
  assert.deepEqual(
    [graze.graze, graze.last, hits.length, hits.complete, ...events.kinds],
    [true, false, 2, true, EventKind.Hit],
  );
});

test('a hitbox pierces, only reports, or keeps to its layers', () => {
  const posts = [post(1, 10, { mask: 1 }), post(2, 20, { mask: 1 << 31 }), post(3, 30)];
  for (const [hitbox, expected, left] of [
    [{}, [1], 0],
    [{ pierce: 1 }, [1, 2], 0],
    [{ onlyReport: true }, [1, 2, 3], 1],
    [{ layers: ~1 }, [2], 0],
    [{ layers: 0 }, [], 1],
  ]) {
    const pool = new Shots(2, { hitbox: { radius: 50 } });
    pool.spawn({ speed: 100, hitbox: { radius: 0, ...hitbox } });
    assert.deepEqual([struck(pool, posts), pool.size], [expected, left]);
  }
});

test('an entity that is given a larger hitbox hits each target once, until it forgets', () => {
  const [pool, posts] = [new Tweens(2), [post(1, 10)]];
  const [handle] = pool.spawn({ from: [0, 0], to: [0, 0], hold: true });
  assert.deepEqual(
    [struck(pool, posts), pool.setHitbox(handle, { radius: 20, pierce: 9 })],
    [[], 1],
  );
  assert.deepEqual([struck(pool, posts), struck(pool, posts)], [[1], []]);
  assert.deepEqual([pool.forgetHits(handle), struck(pool, posts)], [1, [1]]);
});

test('the entities of other pools are targets, by their handles', () => {
  const [shots, near, far] = [new Shots(2), new Tweens(2), new Tweens(2, { id: 1 })];
  const enemies = [near, far].map((pool, index) => {
    const at = [10 + 10 * index, 0];
    return pool.spawn({ from: at, to: at, duration: 9, hitbox: { radius: 1 } })[0];
  });
  shots.spawn({ speed: 100, hitbox: { radius: 0, pierce: 9 } });
  for (const pool of [near, far]) pool.step(1);
  const { hits } = shots.stepAgainst(1, [near, post(5, 30), far]);
  assert.deepEqual(
    [...hits].map(({ target, targetHandle }) => [target, targetHandle]),
    [
      [-1, enemies[0]],
      [-1, enemies[1]],
      [5, 0n],
    ],
  );
});

test('an index answers for the moment at which it was written', () => {
  const pool = new Followers(2, { payload: 1 });
  const path = Path.polyline([0, 0, 100, 0]);
  const handles = pool.spawn({
    path,
    startAt: [10, 20, 30],
    tag: [0, 1, 2],
    payload: [5, 6, 7],
    hitbox: { radius: [1, 1, 4] },
  });
  pool.spawn({ path, startAt: 40, tag: 3, laps: 2, hitbox: { radius: 1, layers: 2 } });
  const index = pool.writeIndex();
  pool.clear();
  const tags = (found) => [found].flat().map(({ tag }) => tag);
  assert.deepEqual(tags(index.within([23, 0], 3.5)).sort(), [1, 2]);
  assert.deepEqual(tags(index.withinBox([0, -1], [12, 1])), [0]);
  assert.deepEqual(tags(index.along([50, 0], [0, 0], 0, { mask: 1, limit: 2 })), [2, 1]);
  assert.deepEqual(tags(index.nearest([19, 0], Infinity, { except: handles[1] })), [0]);
  assert.deepEqual(tags([index.nearestEnd([0, 0], 99), index.furthestAlong([0, 0], 99)]), [2, 3]);
  const [{ handle, value, payload, along, distance, remaining }] = index.along([0, 0], [50, 0], 0);
  assert.equal(handle, handles[0]);
  assertClose([...value, ...payload, along, distance, remaining], [10, 0, 5, 9, 10, 90], 1e-3);

  assert.equal(pool.writeIndex(index).nearest([0, 0], Infinity), undefined);
  pool.spawn({ path, count: 5000 });
  assert.equal(pool.writeIndex(index).within([0, 0], 1).length, 5000);
});

test('a bad target, hitbox or question is refused by name, and the step is not taken', () => {
  const [pool, freed] = [new Shots(2), new Tweens(2)];
  const step =
    (...targets) =>
    () =>
      pool.stepAgainst(1, targets);
  freed.free();
  const [marked, restored] = [new Tweens(2, { id: 1 }), new Tweens(2)];
  restored.restore(marked.save());
  for (const [call, code, message, index] of [
    [step(post(0, 0), post(1, 0, { radius: -1 })), 'range', /^target 1: /, 1],
    [step({ center: [0, 0], radius: 1 }), 'type', /targets\[0\]\.id is undefined/],
    [step(post(0, 0, { sides: [1, 1] })), 'type', /"sides"/],
    [step(post(0, 0, { shape: 'circle' })), 'range', /"ball"/],
    [step(pool), 'incompatible', /another/, 0],
    [step(new Tweens(3)), 'incompatible', /3 dimensions/, 0],
    [step(freed), 'state', /freed/],
    [step(new Tweens(2), new Tweens(2)), 'incompatible', /an id of its own/, 1],
    [step(marked, restored), 'incompatible', /an id of its own/, 1],
    [
      () => pool.spawn({ hitbox: { radius: 1, pierce: 1, onlyReport: true } }),
      'incompatible',
      /not both/,
    ],
    [() => new Shots(2, { hitbox: { radius: -1 } }), 'range', /radius/],
    [() => new Tweens(1).stepAgainst(1, []), 'incompatible', /2 or 3/],
    [() => pool.writeIndex(new Tweens(2).writeIndex()), 'incompatible', /index is of Tweens\(2\)/],
    [() => pool.writeIndex().nearestEnd([0, 0], 1), 'incompatible', /followers/],
  ]) {
    assert.throws(call, { name: 'TweenswarmError', code, message, index });
  }
  assert.equal(pool.time, 0);
});
