import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Ease, EventKind, Followers, init, Path, Shots, Tweens } from 'tweenswarm';
import { observed } from './observed.js';
import { assertClose } from './scenario.js';

await init();

/** The values of one batch after some seconds. */
function after(seconds, pool, options) {
  pool.spawn(options);
  pool.step(seconds);
  return [...pool.values()];
}

const corner = Path.polyline([0, 0, 100, 0, 100, 100], { marks: [10, 30] });

test('a batch takes one item for all or one for each, in any number of dimensions', () => {
  for (const dimensions of [1, 2, 3, 4]) {
    const to = Float32Array.from({ length: 3 * dimensions }, (_, i) => 8 * i);
    const options = { from: Array(dimensions).fill(0), to, duration: new Uint8Array([2, 4, 8]) };
    const expected = Array.from(to, (end, i) => end / 2 ** (1 + Math.floor(i / dimensions)));
    assert.deepEqual(after(1, new Tweens(dimensions), options), expected);
  }
  assert.deepEqual(after(0.5, new Tweens(1), { count: 2, from: 0, to: 2 }), [1, 1]);
  assert.deepEqual(after(0.5, new Tweens(1), { from: 0, to: [] }), []);
});

test('a batch of many parts is spawned whole, or not at all', () => {
  const [pool, pieces, count] = [new Tweens(1), new Tweens(1), 20_000];
  const tag = Uint32Array.from({ length: count }, (_, index) => index);
  const to = Float32Array.from(tag);
  const handles = pool.spawn({ from: 0, to, tag });
  for (let first = 0; first < count; first += 5000) {
    const piece = (array) => array.subarray(first, first + 5000);
    assert.deepEqual(pieces.spawn({ from: 0, to: piece(to), tag: piece(tag) }), piece(handles));
  }
  const checksum = pool.checksum();
  assert.equal(pieces.checksum(), checksum);
  to[19_000] = NaN;
  assert.throws(() => pool.spawn({ from: 0, to }), { index: 19_000, message: /item 19000: / });
  assert.deepEqual([pool.checksum(), pool.size], [checksum, count]);
});

test('each option of a tween has its effect', () => {
  const laps = { ease: 'quadIn', laps: 2, delay: -1 };
  for (const [options, expected, tolerance = 1e-3] of [
    [{ control: [0, 16] }, [6.25, 6]],
    [{ control: [0, 64], secondControl: [0, -64] }, [1.5625, 18]],
    [{ control: [30, 0], constantSpeed: true }, [25, 0], 0.5],
    [{ delay: 1 }, [0, 0]],
    [laps, [6.25, 0]],
    [{ ...laps, repeat: 'pingPong' }, [56.25, 0]],
    [{ ...laps, repeat: 'pingPongSwapped' }, [93.75, 0]],
    [{ ...laps, repeat: 'accumulate' }, [106.25, 0]],
    [{ laps: Infinity, delay: -1000, gap: 1 }, [25, 0]],
    [{ laps: 2, delay: -1, gap: 1 }, [100, 0]],
    [{ wave: { cycles: 1, amplitude: 8, endAmplitude: 0, phase: Math.PI } }, [25, -6]],
    [{ ease: Ease.fromFunction((t) => 4 * t * (1 - t)) }, [75, 0]],
    // Critically damped, with an angular frequency of 2π.
    [{ ease: Ease.spring(1) }, [100 * (1 - (1 + Math.PI / 2) * Math.exp(-Math.PI / 2)), 0], 0.2],
  ]) {
    assertClose(
      after(0.25, new Tweens(2), { from: [0, 0], to: [100, 0], ...options }),
      expected,
      tolerance,
      JSON.stringify(options),
    );
  }
});

test('each option of a follower, and each kind of path, has its effect', () => {
  for (const [options, expected] of [
    [{ speed: [50, 150] }, [50, 0, 100, 50]],
    [{ duration: 2, ease: 'quadIn' }, [50, 0]],
    [{ speed: 10, startAt: 20, offset: 3, delay: 0.5 }, [25, 3]],
    [{ speed: 10, scale: 2, rotate: Math.PI / 2, translate: [1, 2] }, [1, 22]],
    [{ speed: 250 }, []],
    [{ speed: 250, hold: true }, [100, 100]],
    [{ speed: 250, laps: Infinity }, [50, 0]],
    [{ speed: 250, laps: Infinity, repeat: 'pingPong' }, [100, 50]],
    [{ speed: 250, laps: 2 }, [50, 0]],
    [{ speed: 450, laps: 2 }, []],
    [{ speed: 450, laps: 2, repeat: 'pingPong', hold: true }, [0, 0]],
    [{ speed: 15, path: Path.svg('M0 0 h10 v10') }, [10, 5]],
    [{ duration: 2, path: Path.bezier([0, 0, 10, 20, 20, 0], { tolerance: 1e-4 }) }, [10, 10]],
  ]) {
    assertClose(
      after(1, new Followers(2), { path: corner, ...options }),
      expected,
      1e-3,
      JSON.stringify(options),
    );
  }
  const arch = Path.catmullRom([0, 0, 0, 3, 0, 4, 6, 0, 0], { dimensions: 3 });
  assert.ok(arch.length > 10.01, 'it is curved');
  assertClose(after(1, new Followers(3), { path: arch, duration: 2 }), [3, 0, 4], 1e-3);
  const triangle = Path.polyline([0, 0, 3, 0, 3, 4], { closed: true });
  assertClose([triangle.length, ...triangle.positions([1, 17])], [12, 1, 0, 3, 2], 1e-5);
});

test('an option is accepted if it is off, or if what it needs is given but comes to nothing', () => {
  const line = { from: 0, to: 8, constantSpeed: false };
  assert.deepEqual(after(0.5, new Tweens(1), { ...line, reportLaps: false }), [4]);
  assert.deepEqual(
    after(0.5, new Tweens(1), { ...line, laps: 1, repeat: 'pingPong', gap: 1 }),
    [4],
  );
  const flat = { cycles: [0, 0.5], amplitude: 2, endAmplitude: 2 };
  assertClose(
    after(0.5, new Tweens(2), { from: [0, 0], to: [8, 0], wave: flat }).sort(),
    [0, 2, 4, 4],
    1e-5,
  );
  assert.deepEqual(after(0.5, new Tweens(1), { ...line, laps: 2 ** 32 - 1, hold: true }), [4]);
  const path = Path.polyline([0, 0, 8, 0], { marks: [] });
  assert.deepEqual(after(0.5, new Followers(2), { path, reportMarks: true }), [4, 0]);
});

test('a sample fills the start of each array that it is given', () => {
  const pool = new Tweens(2);
  pool.spawn({ from: [0, 0], to: [0, 8, -8, 0], delay: [0, 5], tag: [7, 2 ** 32 - 1] });
  const floats = (length) => new Float32Array(length + 1).fill(9).subarray(1);
  const arrays = {
    values: floats(5),
    directions: floats(4),
    fractions: floats(2),
    angles: floats(2),
    tags: new Uint32Array(2),
  };
  assert.equal(pool.sample({ ...arrays, at: 0.25 }), 2);
  const expected = [0, 2, 0, 0, 9, 0, 1, -1, 0, 0.25, -1, Math.PI / 2, Math.PI, 7, 2 ** 32 - 1];
  assertClose(
    Object.values(arrays).flatMap((array) => [...array]),
    expected,
    1e-5,
  );
});

test('events say what happened, and outlast later steps', () => {
  const pool = new Followers(2);
  const asked = { reportStart: true, reportMarks: true, reportLaps: true };
  const [handle] = pool.spawn({
    path: corner,
    speed: 100,
    delay: 0.5,
    tag: 4,
    laps: Infinity,
    repeat: 'pingPong',
    ...asked,
  });
  const [first, second] = [pool.step(1), pool.step(2)];
  assert.deepEqual(
    [...first.kinds, ...second.kinds],
    [EventKind.Started, EventKind.Passed, EventKind.Passed, EventKind.Looped],
  );
  const { value, leftOver, ...passed } = [...first][2];
  assert.deepEqual(passed, {
    kind: EventKind.Passed,
    handle,
    tag: 4,
    times: 1,
    mark: 1,
    headingBack: false,
  });
  assertClose([...value, leftOver], [30, 0, 0.2], 1e-4);
  assertClose(first.leftOvers, [0.5, 0.4, 0.2], 1e-4);
  assert.equal([...second][0].headingBack, true);
  assert.equal([...pool.step(6)].find(({ kind }) => kind === EventKind.Looped).times, 3);
  assert.deepEqual([...pool.step(0)], []);
});

test('handles steer their entities, and stale ones are skipped', () => {
  const pool = new Tweens(1);
  const handles = pool.spawn({ count: 9, from: 0, to: 100 });
  const [removed, finished, stopped, paused, resumed, sought, sped, homed, retargeted] = handles;
  pool.step(0.25);
  const counts = [
    pool.remove([removed, removed, 0n, -1n, paused + 2n ** 64n]),
    pool.finish(finished),
    pool.stop(stopped),
    pool.pause(handles.subarray(0, 5)) - pool.resume(resumed),
    pool.seek(sought, 0.5),
    pool.setRate(sped, 0.5),
    pool.setEnd(homed, 400),
    pool.retarget(retargeted, 5, 0.5),
  ];
  assert.deepEqual(counts, Array(8).fill(1));
  pool.timeScale = 0.5;
  const events = pool.step(0.5);
  assert.deepEqual(
    [...events.kinds, ...events.values],
    [EventKind.Finished, EventKind.Stopped, 100, 25],
  );
  assertClose(
    [...handles.subarray(3)].map((handle) => pool.value(handle)[0]),
    [25, 50, 75, 37.5, 150, 15],
    1e-3,
  );
  assert.deepEqual(
    [pool.value(removed), pool.has(removed), pool.has(homed), pool.predict(homed, 9)[0]],
    [undefined, false, true, 400],
  );
  assert.deepEqual([pool.size, pool.time, pool.timeScale], [6, 0.5, 0.5]);
  pool.clear();
  assert.equal(pool.pause(handles), 0);
});

test('a batch is the same as its entities spawned one by one, whichever options differ', () => {
  const ends = { from: [0, 1, 2, 3, 4, 5], to: [9, 8, 7, 6, 5, 4] };
  const timed = { duration: [1, 2, 3], delay: [0, 0.5, 0], tag: [0, 7, 0] };
  const walk = { speed: [1, 2, 3], startAt: [5, 0, 9], offset: [1, 0, -1], tag: [3, 0, 4] };
  for (const [Kind, each, shared] of [
    [Tweens, { ...ends, ...timed }, { ease: 'quadOut', laps: Infinity, repeat: 'pingPong' }],
    [Tweens, { ...ends, control: ends.to, secondControl: ends.from }, {}],
    [Tweens, { ...ends, ...timed }, { hold: true, wave: { cycles: 1, amplitude: 2 } }],
    [Tweens, { ...ends, gap: [0, 1, 2] }, { laps: 2 }],
    [Followers, walk, { path: corner, laps: 2, reportLaps: true }],
    [Followers, { ...timed, scale: [1, 2, 1] }, { path: corner }],
  ]) {
    const [together, apart] = [new Kind(2), new Kind(2)];
    together.spawn({ ...shared, ...each });
    for (const index of [0, 1, 2]) {
      const own = Object.entries(each).map(([key, all]) => {
        const width = all.length / 3;
        return [key, all.slice(index * width, (index + 1) * width)];
      });
      apart.spawn({ ...shared, ...Object.fromEntries(own) });
    }
    assert.equal(together.checksum(), apart.checksum());
  }
});

test('slows stack, and a renewed one replaces that of its source', () => {
  const pool = new Followers(2);
  const [creep] = pool.spawn({ path: Path.polyline([0, 0, 100, 0]), speed: 16 });
  const covers = (count) => {
    const before = pool.distance(creep);
    pool.step(1);
    return [count, Math.round(pool.distance(creep) - before)];
  };
  assert.deepEqual(covers(pool.slow([creep, 0n], 0.5, 9)), [1, 8]);
  assert.deepEqual(covers(pool.renewSlow(creep, 7, 0.25, 9)), [1, 2]);
  assert.deepEqual(covers(pool.renewSlow(creep, 7, 0.5, 9)), [1, 4]);
  assert.deepEqual(covers(pool.clearSlows(creep)), [1, 16]);
  assert.throws(() => pool.slow([], -1, 1), { code: 'range', message: /factor/ });
});

test('a tween or a follower that holds arrives, stays, and can be sent back', () => {
  for (const [pool, shape] of [
    [new Tweens(2), { from: [0, 0], to: [64, 0] }],
    [new Followers(2), { path: Path.polyline([0, 0, 64, 0]) }],
  ]) {
    const [handle] = pool.spawn({ ...shape, hold: true });
    assert.deepEqual([...pool.step(3).kinds, ...pool.values()], [EventKind.Arrived, 64, 0]);
    pool.setRate(handle, -0.5);
    assert.deepEqual([...pool.step(0.5).kinds, ...pool.values()], [48, 0]);
    const [{ kind, headingBack }] = pool.step(9);
    assert.deepEqual([kind, headingBack, ...pool.values()], [EventKind.Arrived, true, 0, 0]);
  }
});

test('a rate is a factor, and a speed is a distance per second that only followers have', () => {
  const pool = new Followers(2);
  const [rated, sped] = pool.spawn({ count: 2, path: corner, speed: 10 });
  assert.deepEqual([pool.setRate(rated, 3), pool.setSpeed([sped, 0n], 3)], [1, 1]);
  pool.step(2);
  assertClose([pool.distance(rated), pool.distance(sped)], [60, 6], 1e-3);
  assert.equal('setSpeed' in new Tweens(2), false);
});

test('handles come back whole from every call, and are stale in every other kind of pool', () => {
  const pools = [1, 2, 3, 4].map((dimensions) => new Tweens(dimensions));
  pools.push(new Followers(2), new Followers(3));
  const spawned = pools.map((pool) => {
    const { dimensions } = pool;
    const [from, to] = [0, 8].map((x) => [x, 0, 0, 0].slice(0, dimensions));
    const shape =
      pool instanceof Tweens
        ? { from, to }
        : { path: Path.polyline([...from, ...to], { dimensions }) };
    return pool.spawn({ ...shape, tag: [0, 1, 2], duration: [1, 2, 4] });
  });
  assert.ok(
    spawned.some(([handle]) => (handle >> 31n) & 1n),
    'one has the sign bit of an i32',
  );
  pools.forEach((pool, kind) => {
    const own = spawned[kind];
    assert.deepEqual(
      spawned.map((handles) => pool.resume([...handles])),
      spawned.map((handles) => (handles === own ? 3 : 0)),
    );
    assert.deepEqual([...pool.step(1).handles], [own[0]]);
    const [handles, tags] = [new BigUint64Array(3).fill(9n), new Uint32Array(2)];
    pool.sample({ handles, tags });
    assert.deepEqual([...handles], [own[tags[0]], own[tags[1]], 9n]);
    assertClose([pool.value(own[1])[0], pool.value(own[2])[0]], [4, 2], 1e-4);
    if (pool instanceof Followers) assertClose([pool.distance(own[1])], [4], 1e-4);
    if (pool.dimensions === 2 || pool.dimensions === 3)
      assert.deepEqual([...pool.findWithin(pool.value(own[2]), 1)], [own[2]]);
    assert.equal(pool.remove(handles), 2);
  });
});

test('predict looks ahead or back, and moves nothing', () => {
  const pool = new Tweens(1);
  const [handle] = pool.spawn({ from: 0, to: 8 });
  pool.step(0.5);
  const seen = [0.25, -0.25, 7].map((seconds) => pool.predict(handle, seconds)[0]);
  assert.deepEqual([...seen, ...pool.value(handle), pool.predict(0n, 1)], [6, 2, 8, 4, undefined]);
});

test('the events of a quiet step cannot be changed for other pools', () => {
  const events = new Tweens(1).step(1);
  assert.throws(() => (events.length = 1), TypeError);
  assert.throws(() => (events.tags.mine = 1), TypeError);
  assert.equal(new Followers(2).step(1).length, 0);
});

test('clear drops the events that were waiting', () => {
  const pool = new Tweens(1);
  pool.finish(pool.spawn({ from: 0, to: 1 }));
  pool.clear();
  assert.equal(pool.step(0).length, 0);
});

test('followers are moved by distance, and found by region', () => {
  const pool = new Followers(2);
  const [home, away] = pool.spawn({ count: 2, path: corner });
  pool.setDistance(away, 150);
  assertClose([pool.distance(away)], [150], 1e-3);
  assert.equal(pool.distance(0n), undefined);
  assert.deepEqual(
    [...pool.findWithin([0, 0], 5), ...pool.findOutside([-1, -1], [1, 1])],
    [home, away],
  );
});

test('a snapshot brings back the values and the checksum', () => {
  const pool = new Tweens(1);
  const snapshot = pool.save();
  pool.spawn({ from: 0, to: 8 });
  pool.step(0.25);
  const checksum = pool.checksum();
  pool.save(snapshot);
  pool.step(5);
  assert.notEqual(pool.checksum(), checksum);
  pool.restore(snapshot);
  assert.deepEqual([pool.checksum(), ...pool.values()], [checksum, 2]);
});

test('a function that is being baked may use the module, or throw', () => {
  const baked = Ease.fromFunction((t) => Ease.parse('quadIn').sample(0.5) * t);
  assertClose([baked.sample(0.5)], [0.125], 1e-5);
  assert.throws(() => Ease.fromFunction(() => assert.fail('mine')), /mine/);
});

test('a subclass may use any name that is not public and has no underscore', () => {
  class Bullets extends Tweens {
    id = 'bullets';
    claim = null;
    buffer = null;
    steer = null;
    checkOutput = null;
    aim = null;
    checkWave = null;
  }
  const other = new Tweens(2);
  for (const pool of [new Bullets(2), observed(new Bullets(2))]) {
    const [handle] = pool.spawn({ from: [0, 0], to: [8, 0], wave: { cycles: 1, amplitude: 0 } });
    pool.setEnd(handle, [16, 0]);
    pool.step(0.5);
    assert.deepEqual([pool.has(handle), ...pool.values(), other.size], [true, 8, 0, 0]);
  }
});

test('the members with no underscore are the public ones', () => {
  const names = (object) =>
    object === Object.prototype
      ? []
      : [...Object.getOwnPropertyNames(object), ...names(Object.getPrototypeOf(object))];
  const pool = `free dimensions size time timeScale step values sample value predict has remove clear pause
    resume finish stop seek setRate findWithin findOutside save restore checksum spawn
    sampleInterleaved sampleInstances emit addAnchor stepAgainst setHitbox forgetHits payload
    setPayload writeIndex`;
  for (const [object, expected] of [
    [new Tweens(1), `${pool} setEnd retarget`],
    [new Followers(2), `${pool} distance setDistance setSpeed slow renewSlow clearSlows`],
    [new Shots(2), `${pool} setBounds velocity setVelocity bounce setMotion`],
    [corner, 'free dimensions length positions'],
    [Ease.parse('linear'), 'free sample'],
    [new Tweens(1).save(), 'free'],
    [new Tweens(1).step(0), 'length kinds handles tags values leftOvers'],
  ]) {
    const found = names(object).filter((name) => !/^(_|constructor$)/.test(name));
    assert.deepEqual(found.sort(), expected.split(/\s+/).sort());
  }
});

test('bad input is refused by name, and changes nothing', () => {
  const [pool, walkers, freed] = [new Tweens(2), new Followers(3), Ease.parse('linear')];
  const [handle] = pool.spawn({ from: [0, 0], to: [1, 1] });
  const spawn = (options) => () => pool.spawn({ from: [0, 0], to: [1, 1, 2, 2], ...options });
  const follow = (options) => () => new Followers(2).spawn({ path: corner, ...options });
  const checksum = pool.checksum();
  freed.free();
  for (const [call, code, message, index] of [
    [spawn({ to: [1, 1, 2, NaN] }), 'range', /item 1: a coordinate .* NaN/, 1],
    [spawn({ duration: [1, -1] }), 'range', /duration is -1/, 1],
    [spawn({ tag: [0.5, 1] }), 'range', /tag is 0.5/, 0],
    [spawn({ to: [1, 2, 3] }), 'range', /length of to is 3/],
    [spawn({ delay: [1, 2, 3] }), 'range', /agree with delay/],
    [spawn({ to: [[1, 2]] }), 'type', /to\[0\] is of type Array/],
    [spawn({ to: undefined }), 'type', /to is undefined/],
    [spawn({ durration: 1 }), 'type', /"durration"/],
    [spawn({ ease: 'wobbly' }), 'parse', /wobbly/],
    [spawn({ ease: 'linear\0é' }), 'parse', /é/],
    [spawn({ laps: 1, gap: -1 }), 'range', /gap is -1/, 0],
    [spawn({ ease: freed }), 'state', /freed/],
    [spawn({ repeat: 'yoyo' }), 'range', /"pingPong"/],
    [spawn({ repeat: 'pingPong' }), 'incompatible', /^repeat needs laps: give laps, such as 2/],
    [spawn({ gap: 1 }), 'incompatible', /^gap needs laps/],
    [spawn({ reportLaps: true }), 'incompatible', /^reportLaps needs laps/],
    [spawn({ laps: Infinity, hold: true }), 'incompatible', /^hold needs .* finite number of laps/],
    [spawn({ secondControl: [0, 1] }), 'incompatible', /^secondControl needs control/],
    [spawn({ constantSpeed: true }), 'incompatible', /^constantSpeed needs .* control/],
    [follow({ repeat: 'pingPong' }), 'incompatible', /^repeat needs laps/],
    [follow({ path: Path.svg('M0 0 h1'), reportMarks: true }), 'incompatible', /give marks/],
    [spawn({ laps: 0 }), 'range', /laps is 0, .* or Infinity/],
    [spawn({ laps: Infinity, duration: 0 }), 'incompatible', /must take time/, 0],
    [spawn({ count: 1e12 }), 'range', /count/],
    [spawn({ to: [1, 1], count: 2 ** 28 }), 'range', /at most 268435456 entities/],
    [() => new Tweens(5), 'range', /dimensions is 5/],
    [() => pool.step(-1), 'range', /step is -1/],
    [() => pool.step(), 'type', /step is undefined/],
    [() => pool.predict(handle), 'type', /look ahead is undefined/],
    [() => pool.remove(1), 'type', /bigint/],
    [() => pool.setRate(handle, Infinity), 'range', /rate/],
    [() => pool.retarget(handle, [0, 0], -1), 'range', /duration/],
    [() => pool.sample({ values: new Float32Array(1) }), 'range', /at least 2/],
    [() => pool.sample({ tags: [] }), 'type', /Uint32Array/],
    [
      () => pool.restore(walkers.save()),
      'incompatible',
      /snapshot is of Followers\(3\), but the pool is Tweens\(2\)/,
    ],
    [() => pool.save(new Tweens(3).save()), 'incompatible', /snapshot is of Tweens\(3\)/],
    [
      () => walkers.spawn({ path: corner }),
      'incompatible',
      /path has 2 dimensions, but the pool has 3/,
    ],
    [() => new Tweens(1).findWithin([0], 1), 'incompatible', /2 or 3/],
    [() => Path.polyline([0, 0, 1, Infinity]), 'range', /point 1/, 1],
    [() => Path.polyline([0, 0, 1, 0], { marks: [0, 1, 2] }), 'range', /mark 2/, 2],
    [follow({ laps: 2, repeat: 'accumulate' }), 'incompatible', /restart or ping-pong/, 0],
    [() => walkers.setSpeed([], Infinity), 'range', /speed/],
    [() => pool.sample({ handles: new Float64Array(1) }), 'type', /BigUint64Array/],
    [() => pool.sample({ handles: new BigUint64Array(0) }), 'range', /at least 1/],
    [() => Ease.fromFunction((t) => Math.sin(1e6 * t)), 'range', /make it smoother$/],
    [() => Path.svg('M0 0 X'), 'parse', /character/],
    [() => Ease.fromFunction(() => 1e9), 'range', /output/],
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
    1e-320,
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
    new DataView(new ArrayBuffer(8)),
    Symbol(),
  ];
  const shared = [
    'count',
    'duration',
    'delay',
    'ease',
    'tag',
    'laps',
    'repeat',
    'hold',
    'reportLaps',
  ];
  const kinds = [
    [
      Tweens,
      { from: [0, 0], to: [1, 1], laps: 2 },
      ['from', 'control', 'to', 'gap', 'wave'],
      ['setEnd'],
    ],
    [
      Followers,
      { path: corner, laps: Infinity },
      ['path', 'speed', 'startAt', 'offset', 'translate', 'scale', 'rotate'],
      ['setDistance', 'setSpeed'],
    ],
  ];
  for (const [Kind, base, keys, methods] of kinds) {
    const calls = [
      ...[...keys, ...shared].map((key) => (pool, value) => pool.spawn({ ...base, [key]: value })),
      ...[...methods, 'seek', 'setRate', 'predict'].map(
        (name) => (pool, value, handle) => pool[name](handle, value),
      ),
      ...['spawn', 'step', 'sample', 'stop', 'save', 'restore'].map(
        (name) => (pool, value) => pool[name](value),
      ),
      ...['polyline', 'catmullRom', 'bezier', 'svg'].map(
        (name) => (pool, value) => Path[name](value),
      ),
      (pool, value) => pool.findOutside(value, value),
      (pool, value) => assert.ok(corner.positions(value).every(Number.isFinite)),
    ];
    for (const [call, value] of calls.flatMap((call) => odd.map((value) => [call, value]))) {
      const pool = new Kind(2);
      try {
        call(pool, value, pool.spawn(base)[0]);
      } catch (error) {
        assert.equal(error.name, 'TweenswarmError', error.stack);
      }
      assert.ok([...pool.step(0.3).values, ...pool.values()].every(Number.isFinite));
      pool.free();
    }
  }
});
