// Curves, angles, rotations, transforms and smoothing.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Curve, Ease, init, Rotations, Transforms, Tweens } from 'tweenswarm';
import { assertClose } from './scenario.js';

await init();

function after(seconds, pool, options) {
  pool.spawn(options);
  pool.step(seconds);
  return [...pool.values()];
}

const aboutZ = (angle) => [0, 0, Math.sin(angle / 2), Math.cos(angle / 2)];
const ramp = (first, options) =>
  new Curve(
    [
      { time: 1, value: 0, ...first },
      { time: 3, value: 8 },
    ],
    options,
  );

test('each kind of segment and each extrapolation of a curve has its effect', () => {
  const linear = { segment: 'linear' };
  for (const [curve, time, expected] of [
    // Hermite with flat ends is a smoothstep, and a leaving slope adds t(1 - t)² of itself.
    [ramp({}), 1.5, 8 * (3 / 16 - 2 / 64)],
    [ramp({ tangents: [9, 4] }), 2, 4 + (2 * 4) / 8],
    [ramp({ tangents: [9, 4] }, { before: 'linear' }), 0, -9],
    [ramp({ segment: 'constant' }), 2.9, 0],
    [ramp(linear), 9, 8],
    [ramp(linear, { after: 'linear' }), 4, 12],
    [ramp(linear, { after: 'cycle' }), 3.5, 2],
    [ramp(linear, { after: 'cycleWithOffset' }), 3.5, 10],
    [ramp(linear, { after: 'oscillate' }), 3.5, 6],
  ]) {
    assertClose([curve.sample(time)], [expected], 1e-5);
  }
  assert.equal(ramp(linear).slope(2), 4);
});

test('a curve plays as a track or as an ease, over its span', () => {
  const curve = ramp({ segment: 'linear' }, { span: [2, 3] });
  assertClose(after(0.5, new Tweens(1), { curve, duration: [1, 2] }), [6, 5], 1e-5);
  const ease = Ease.fromCurve(curve);
  curve.free();
  assertClose(after(0.25, new Tweens(2), { from: [0, 1], to: [1, 3], ease }), [5, 11], 1e-5);
});

test('angles and rotations go the short way round', () => {
  assertClose(after(0.75, new Tweens(1), { from: 350, to: 10, angular: 'degrees' }), [365], 1e-3);
  assertClose(after(0.5, new Tweens(1), { from: 3, to: -3, angular: 'radians' }), [Math.PI], 1e-5);
  const turn = { from: [0, 0, 0, 5], to: aboutZ(2).map((part) => -part) };
  assertClose(after(0.25, new Rotations(), turn), aboutZ(0.5), 1e-5);
  const chord = Math.atan2(0.25 * Math.sin(1), 0.75 + 0.25 * Math.cos(1));
  assertClose(after(0.25, new Rotations(), { ...turn, blend: 'nlerp' }), aboutZ(2 * chord), 1e-5);
});

test('a transform moves straight or swings, can be sent elsewhere, and ends in its event', () => {
  const door = {
    from: [1, 0, 0, ...aboutZ(0), 1, 1, 1],
    to: [0, 1, 0, ...aboutZ(Math.PI / 2), 3, 1, 1],
  };
  const rest = [0, ...aboutZ(Math.PI / 4), 2, 1, 1];
  assertClose(after(0.5, new Transforms(), door), [0.5, 0.5, ...rest], 1e-5);
  const pool = new Transforms();
  const [handle] = pool.spawn({ ...door, blend: 'dualQuat' });
  assertClose(pool.predict(handle, 0.5), [Math.SQRT1_2, Math.SQRT1_2, ...rest], 1e-5);
  pool.step(0.5);
  assert.equal(pool.retarget(handle, door.from, 1), 1);
  assertClose(pool.step(1).values, door.from, 1e-5);
});

test('a smoothed value chases its tween', () => {
  const still = { from: 8, to: 8, shownFrom: 0 };
  assertClose(after(0.5, new Tweens(1), { ...still, smoothHalfLife: [0.5, 0.25] }), [4, 6], 1e-4);
  assertClose(after(0.5, new Tweens(1), { ...still, smoothInterpSpeed: 0.5 }), [2], 1e-5);
  const [from, shownFrom] = [aboutZ(1), aboutZ(0)];
  const turning = { from, to: from, shownFrom, smoothHalfLife: 0.5 };
  assertClose(after(0.5, new Rotations(), turning), aboutZ(0.5), 1e-4);

  const pool = new Tweens(1);
  pool.spawn({ ...still, smoothHalfLife: 1, smoothSettle: 1.5 });
  assert.deepEqual(
    [1, 1, 1].map((seconds) => [...pool.step(seconds).values]),
    [[], [], [8]],
  );
});

test('a bad curve, rotation or smoothing is refused in the names of the options', () => {
  const [curve, key] = [ramp({}), { time: 0, value: 0 }];
  const spawn = (options) => () => new Tweens(1).spawn({ from: 0, to: 1, ...options });
  const turn = (options) => () =>
    new Rotations().spawn({ from: aboutZ(0), to: aboutZ(1), ...options });
  for (const [call, code, message, index] of [
    [() => new Curve([]), 'range', /keys/],
    [() => new Curve(key), 'type', /must be an array/],
    [() => new Curve([key, { time: -1, value: 0 }]), 'range', /^key 1: .* sort the keys/, 1],
    [() => new Curve([{ time: 0 }]), 'type', /keys\[0\]\.value is undefined/],
    [() => ramp({}, { after: 'loop' }), 'range', /"cycle"/],
    [() => Ease.fromCurve({}), 'type', /a Curve/],
    [spawn({ curve }), 'incompatible', /Ease.fromCurve/],
    [() => new Tweens(1).spawn({ curve, ease: 'linear' }), 'incompatible', /no ease/],
    [() => new Tweens(2).spawn({ curve }), 'incompatible', /scalars/],
    [spawn({ angular: 'degrees', control: 1 }), 'incompatible', /only one of/],
    [spawn({ shownFrom: 1 }), 'incompatible', /shown from needs smoothing/],
    [spawn({ smoothSettle: 1 }), 'incompatible', /smoothSettle needs .* smoothHalfLife/],
    [spawn({ smoothHalfLife: 1, smoothInterpSpeed: 1 }), 'incompatible', /not both/],
    [turn({ to: [0, 0, 0, 0] }), 'range', /length/, 0],
    [turn({ control: aboutZ(0) }), 'type', /"control"/],
    [() => new Rotations().restore(new Tweens(4).save()), 'incompatible', /pool is Rotations/],
  ]) {
    assert.throws(call, { name: 'TweenswarmError', code, message, index });
  }
});
