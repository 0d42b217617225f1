// The API of tween.js keeps time and eases in doubles.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as theirs from '@tweenjs/tween.js';
import { Easing } from 'tweenswarm/tween';
import { moving } from './beside.js';
import { assertClose } from './scenario.js';

test('a linear tween gives exactly what doubles give', () => {
  for (const to of [100, 1e9, -0.3]) {
    const { tween, at } = moving(0, to, 1000);
    tween.start(0);
    for (let time = 0; time < 1000; time += 10) assert.equal(at(time), 0 + to * (time / 1000));
  }
});

test('an easing that rounds down to tenths steps on each tenth', () => {
  const { tween, at } = moving(0, 100, 1000);
  tween.easing((t) => Math.floor(t * 10) / 10).start(0);
  assert.deepEqual([699, 700, 899, 900].map(at), [60, 70, 80, 90]);
});

test('a clock of any scale is smooth', () => {
  for (const duration of [1e-9, 1, 3e13]) {
    const { tween, at } = moving(0, 1, duration);
    const fractions = Array.from({ length: 10_001 }, (_, step) => step / 10_000);
    tween.start(0);
    assertClose(
      fractions.map((fraction) => at(fraction * duration)),
      fractions,
      1e-15,
    );
    assert.equal(tween.getDuration(), duration);
  }
});

test('a lap ends on its time, not a nanosecond before, and does not drift', () => {
  const { tween, at } = moving(0, 1, 0.1);
  let laps = 0;
  tween
    .repeat(Infinity)
    .onRepeat(() => laps++)
    .start(0);
  for (let lap = 1; lap <= 20_000; lap++) {
    at(lap / 10 - 1e-9);
    assert.equal(laps, lap - 1);
    at(lap / 10);
    assert.equal(laps, lap);
  }
});

test('every easing is within 1e-14 of that of tween.js, and exact at its ends and middle', () => {
  const fractions = Array.from({ length: 998 }, (_, step) => step / 997);
  const families = ({ generatePow, ...named }) => ({
    ...named,
    ...Object.fromEntries([-1, 0.005, 2.5, 30].map((power) => [power, generatePow(power)])),
  });
  const expected = families(theirs.Easing);
  for (const [name, family] of Object.entries(families(Easing))) {
    for (const [mode, easing] of Object.entries(family)) {
      const where = `${name}.${mode}`;
      assertClose(fractions.map(easing), fractions.map(expected[name][mode]), 1e-14, where);
      assert.deepEqual([-1, 0, 1, 2].map(easing), [0, 0, 1, 1], where);
    }
    assert.equal(family.InOut(0.5), 0.5, name);
  }
});
