// Shots, plans, anchors and emitters.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { EventKind, init, Shots, Tweens } from 'tweenswarm';
import { observed } from './observed.js';
import { assertClose } from './scenario.js';

await init();

test('a batch of shots has one item for all or one for each, and they share their later legs', () => {
  const pool = new Shots(2);
  const then = { heading: [0, 1], duration: 1, then: { speed: 0, duration: Infinity } };
  const handles = pool.spawn({ from: [0, 0, 5, 5], speed: [10, 20], duration: [2, 0.5], then });
  pool.step(9);
  assertClose(
    [...handles].flatMap((handle) => [...pool.value(handle)]),
    [20, 10, 15, 25],
    1e-4,
  );
});

test('a shot that leaves the bounds says where, when and which way, with its payload', () => {
  const pool = new Shots(2, { payload: 3 });
  pool.setBounds([-Infinity, -8], [Infinity, 8]);
  pool.spawn({ velocity: [3, 4, 100, 0], payload: [1, 2, 3, 4, 5, 6] });
  const [{ kind, value, direction, leftOver, payload }, ...others] = pool.step(3);
  assert.deepEqual([kind, [...payload], others], [EventKind.LeftBounds, [1, 2, 3], []]);
  assertClose([...value, ...direction, leftOver], [6, 8, 0.6, 0.8, 1], 1e-3);
});

test('payloads are read, changed and sampled at their own width', () => {
  const pool = new Shots(2, { payload: 1 });
  const [first, second] = pool.spawn({ speed: 2, payload: [5, 6] });
  assert.deepEqual(
    [pool.setPayload([second, 0n], 7), ...pool.payload(first), pool.payload(0n)],
    [1, 5, undefined],
  );
  pool.step(3);
  const [payloads, rows] = [new Float32Array(2), new Float32Array(10).fill(9)];
  pool.sample({ payloads });
  pool.sampleInterleaved(rows, { stride: 5, payloads: 0, velocities: 2, ages: 4 });
  assert.deepEqual([...payloads, ...rows], [5, 7, 5, 9, 2, 0, 3, 7, 9, 2, 0, 3]);
});

test('shots are steered with no jump', () => {
  const pool = new Shots(2);
  const handles = pool.spawn({ count: 6, velocity: [4, 0] });
  pool.step(1);
  const counts = [
    pool.setVelocity(handles.subarray(0, 2), [0, 1]),
    pool.setVelocity([handles[2], 0n, handles[3]], [0, 2, 9, 9, 0, 3]),
    pool.bounce(handles[4], [-1, 0], 0.5),
    pool.setMotion(handles[5], { duration: 0.5, then: { angle: Math.PI / 2 } }),
  ];
  assert.deepEqual(
    [...counts, ...pool.velocity(handles[4]), pool.velocity(0n)].map((x) => x && x + 0),
    [2, 2, 1, 1, -2, 0, undefined],
  );
  pool.step(1);
  const expected = [4, 1, 4, 1, 4, 2, 4, 3, 2, 0, 6, 2];
  assertClose(
    [...handles].flatMap((handle) => [...pool.value(handle)]),
    expected,
    1e-4,
  );
});

test('an anchor travels during the step, or is put there at once, and its emitters go with it', () => {
  for (const [send, expected] of [
    ['move', [2, 6]],
    ['teleport', [8, 8]],
  ]) {
    const pool = observed(new Shots(2));
    const anchor = pool.addAnchor([0, 0]);
    const emitter = pool.emit({ of: {}, from: anchor, delay: 0.25, every: 0.5 });
    assert.equal(anchor[send]([8, 0]), true);
    pool.step(1);
    assert.deepEqual(
      [...pool.values(), ...anchor.position],
      [expected[0], 0, expected[1], 0, 8, 0],
    );
    assert.deepEqual(
      [anchor.remove(), anchor.move([0, 0]), anchor.position],
      [true, false, undefined],
    );
    pool.step(1);
    assert.deepEqual([pool.size, emitter.active], [2, false]);
  }
});

test('an emitter is paused, moved and stopped, and comes back with a snapshot', () => {
  const pool = new Shots(2);
  const emitter = pool.emit({ of: {}, delay: 0.5, every: 1, bursts: Infinity });
  const fired = (change) => {
    pool.clear();
    assert.equal(change(), true);
    pool.step(1);
    return [...pool.values()];
  };
  assert.deepEqual(
    fired(() => emitter.pause()),
    [],
  );
  assert.deepEqual(
    fired(() => emitter.resume() && emitter.move([4, 0])),
    [2, 0],
  );
  assert.deepEqual(
    fired(() => emitter.move(pool.addAnchor([0, 7]))),
    [0, 7],
  );
  const snapshot = pool.save();
  assert.deepEqual([...fired(() => emitter.stop()), emitter.stop()], [false]);
  pool.restore(snapshot);
  assert.deepEqual(
    fired(() => emitter.active),
    [0, 7],
  );
});

test('setMotion and a later leg keep a tag that is left out or is 0', () => {
  const pool = new Shots(2, { payload: 1 });
  const carried = () => {
    const [tags, payloads] = [new Uint32Array(1), new Float32Array(1)];
    pool.sample({ tags, payloads });
    return [...tags, ...payloads];
  };
  const handles = pool.spawn({ tag: 5, payload: 7 });
  pool.setMotion(handles, { speed: 1 });
  assert.deepEqual(carried(), [5, 7]);
  pool.setMotion(handles, { tag: 3, duration: 1, then: { tag: 2, duration: 1, then: { tag: 0 } } });
  for (const tag of [3, 2, 2]) {
    assert.deepEqual(carried(), [tag, 7]);
    pool.step(1.25);
  }
  assert.throws(() => pool.setMotion(handles, { payload: 0 }), { message: /call setPayload/ });
});

test('Infinity is no limit, for a whole batch or for one shot of it', () => {
  const pool = new Shots(2, { hitbox: { radius: 1, pierce: Infinity } });
  const limits = { duration: [1, Infinity], minSpeed: -Infinity, maxSpeed: [1, Infinity] };
  const [brief, endless] = pool.spawn({ acceleration: 2, ...limits });
  pool.step(3);
  assert.deepEqual([pool.has(brief), ...pool.value(endless)], [false, 9, 0]);
});

test('a bad shot or pattern is refused in the names of the options, and changes nothing', () => {
  const [pool, foreign, loop] = [new Shots(2), new Shots(2).addAnchor([0, 0]), { duration: 1 }];
  const [handle] = pool.spawn({ speed: 1 });
  const anchor = pool.addAnchor([0, 0]);
  const spawn = (options) => () => pool.spawn(options);
  const emit = (options) => () => pool.emit({ of: {}, ...options });
  const checksum = pool.checksum();
  loop.then = loop;
  for (const [call, code, message, index] of [
    [spawn({ speed: [1, NaN] }), 'range', /item 1: .*speed/, 1],
    [spawn({ sped: 1 }), 'type', /"sped"/],
    [spawn({ angle: 1, aimedAt: anchor }), 'incompatible', /one at most of aimedAt, heading/],
    [spawn({ heading: [1, 0, NaN, 0] }), 'range', /item 1: .*heading/, 1],
    [spawn({ homing: anchor }), 'incompatible', /turnLimit/],
    [spawn({ homing: [0, 0], turnLimit: 1 }), 'type', /addAnchor/],
    [spawn({ from: foreign }), 'incompatible', /^from is an anchor of another pool/],
    [spawn({ then: {} }), 'incompatible', /^then needs .* duration/],
    [spawn({ duration: 1, then: { speed: [1, 2] } }), 'range', /length of speed is 2/],
    [spawn({ duration: 1, split: { of: {}, every: 1 } }), 'incompatible', /burst/, 1],
    [spawn({ duration: [1, Infinity], then: {} }), 'range', /^batch item 1: /, 1],
    [() => pool.setMotion(handle, { speed: 2, payload: 0 }), 'incompatible', /payload/],
    [spawn(loop), 'range', /legs and splits/],
    [spawn({ payload: 1 }), 'incompatible', /\{ payload: 2 \}/],
    [emit({ of: undefined }), 'type', /^of is undefined/],
    [emit({ of: { count: 3 } }), 'incompatible', /^count needs a call of spawn/],
    [emit({ ring: 3, fan: 3 }), 'incompatible', /a ring or a fan/],
    [emit({ ring: 1.5 }), 'range', /ring is 1.5/],
    [emit({ fan: 3 }), 'incompatible', /needs spread/],
    [emit({ bursts: 2 }), 'incompatible', /: set every/],
    [emit({ bursts: Infinity }), 'incompatible', /: set every/],
    [emit({ ring: 3, spread: 1 }), 'incompatible', /^spread needs a fan or a cone/],
    [emit({ stackSpeed: 2 }), 'incompatible', /^stackSpeed needs stack/],
    [emit({ spin: 1 }), 'incompatible', /spin needs a time between bursts/],
    [emit({ sphere: 9 }), 'incompatible', /needs a pool of 3 dimensions/],
    [() => pool.setRate(handle, -1), 'range', /rate/],
    [() => pool.setVelocity(handle, [1, 0, 1, 0]), 'range', /number of velocities is 2/],
    [() => pool.bounce([], [0, 0]), 'range', /normal/],
    [() => anchor.move([NaN, 0]), 'range', /NaN/],
    [() => new Tweens(1).addAnchor([0]), 'incompatible', /2 or 3/],
    [() => new Tweens(4, { payload: 1 }), 'incompatible', /2 or 3/],
    [() => new Shots(2, { payload: 5 }), 'range', /payload is 5/],
    [() => pool.restore(new Shots(2, { payload: 1 }).save()), 'incompatible', /\{ payload: 1 \}/],
  ]) {
    assert.throws(call, { name: 'TweenswarmError', code, message, index });
  }
  assert.equal(pool.checksum(), checksum);
});

test('no odd value in any place traps the module or makes a NaN', () => {
  const odd = [
    NaN,
    Infinity,
    -1,
    0,
    1e18,
    1e300,
    '1',
    null,
    true,
    1n,
    {},
    [],
    [NaN, 1],
    [1e18, -1e18],
  ];
  const shot = `from duration speed aimedAt heading angle velocity veer acceleration minSpeed maxSpeed turn axis
    drag gravity drift wave homing flyTo arriving split then hitbox payload`;
  const pattern = `of ring spread from radius aimedAt heading angle delay every bursts spin stack scatter
    scatterSpeed seed`;
  const ball = { id: 0, center: [1, 0], radius: 1 };
  const each = (keys, call) =>
    keys.split(/\s+/).map((key) => (pool, value) => call(pool, { [key]: value }));
  const calls = [
    ...each(shot, (pool, given) => pool.spawn({ speed: 9, duration: 0.2, ...given })),
    ...each(pattern, (pool, given) =>
      pool.emit({ of: { speed: 9 }, every: 0.1, bursts: 3, ...given }),
    ),
    ...each('shape id center radius movedBy mask graze', (pool, given) =>
      pool.stepAgainst(0.1, [{ ...ball, ...given }]),
    ),
    ...each('payload hitbox hitTolerance id', (_, given) => new Shots(2, given).free()),
    ...['setVelocity', 'bounce', 'setMotion', 'setHitbox', 'setPayload'].map(
      (name) => (pool, value, handle) => pool[name](handle, value),
    ),
    ...['emit', 'addAnchor', 'writeIndex', 'setBounds'].map(
      (name) => (pool, value) => pool[name](value, value),
    ),
    (pool, value) => pool.stepAgainst(0.1, value),
    (pool, value) => pool.writeIndex().along(value, [1, 1], 1),
    (pool, value) => pool.writeIndex().nearest([0, 0], value),
    (pool, value) => pool.writeIndex().within([0, 0], 1, value),
  ];
  for (const [call, value] of calls.flatMap((call) => odd.map((value) => [call, value]))) {
    const pool = new Shots(2, { payload: 2 });
    try {
      call(pool, value, pool.spawn({ speed: 9 })[0]);
    } catch (error) {
      assert.equal(error.name, 'TweenswarmError', error.stack);
    }
    assert.ok([...pool.step(0.3).values, ...pool.values()].every(Number.isFinite));
    pool.free();
  }
});

test('an infinite speed limit is none, in a leg that another follows too', () => {
  const pool = new Shots(2);
  const limits = { minSpeed: -Infinity, maxSpeed: Infinity };
  pool.spawn({ acceleration: 8, ...limits, duration: 1, then: {} });
  pool.step(2);
  assert.deepEqual([...pool.values()], [12, 0]);
});
