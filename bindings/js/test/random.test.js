// Seeded random scenarios: beside the real tween.js, and beside the closed form where that has faults.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as theirs from '@tweenjs/tween.js';
import seedrandom from 'seedrandom';
import * as ours from 'tweenswarm/tween';
import { assertClose, closedForm, play } from './scenario.js';

const FAMILIES = Object.keys(theirs.Easing).filter((name) => name !== 'generatePow');
const EASINGS = [
  ...FAMILIES.flatMap((name) => ['In', 'Out', 'InOut'].map((mode) => `${name}.${mode}`)),
  (t) => 4 * t * (1 - t),
  (t) => t ** 1.5,
];

/** Values span up to about 400, and are doubles. */
const TOLERANCE = 1e-10;

function dice(seed) {
  const random = seedrandom(String(seed));
  const int = (least, most) => least + Math.floor(random() * (most - least + 1));
  const pick = (...choices) => choices[int(0, choices.length - 1)];
  const list = (length, make) => Array.from({ length }, (_, index) => make(index));
  return { int, pick, list };
}

/**
 * Frames fall on halves of a millisecond and everything else on whole ones, so that none is on a
 * lap's end. Yoyos and relative laps have gaps that no frame skips, and a string with no sign is
 * not repeated. That keeps clear of tween.js's faults.
 */
function faultless(seed) {
  const { int, pick, list } = dice(seed);
  const number = () => int(-1000, 1000) / 10;
  const target = () => pick(number(), number(), `+${int(1, 20)}`, `-${int(1, 20)}`);
  const count = int(1, 4);
  const tweens = list(count, (id) => {
    const spec = {
      id,
      duration: int(60, 400),
      easing: pick(...EASINGS),
      delay: pick(0, int(1, 90)),
    };
    spec.start = id === 0 ? 0 : pick(undefined, int(0, 300));
    spec.chain = id + 1 < count ? pick([], [int(id + 1, count - 1)]) : [];
    spec.interpolation = pick('Linear', 'Bezier', 'CatmullRom');
    const kind = pick('once', 'once', 'laps', 'gaps');
    if (kind === 'once') {
      const through = list(int(1, 4), () => int(-100, 100) + 0.001);
      return {
        ...spec,
        duration: pick(0, spec.duration, spec.duration),
        to: pick(
          { x: target(), absent: 1 },
          { y: through },
          { z: `${int(0, 100)}`, in: { a: target() } },
        ),
      };
    }
    spec.repeat = pick(1, 2, 3, 'forever');
    if (kind === 'laps') return { ...spec, to: { x: number(), in: { a: number() } } };
    return {
      ...spec,
      yoyo: pick(true, false),
      repeatDelay: int(50, 90),
      to: { y: number(), z: target() },
    };
  });
  let time = 0.5;
  const times = list(60, () => (time += int(0, 45)));
  const commands = list(int(0, 4), () => {
    const [frame, id] = [int(1, 50), int(0, count - 1)];
    const at = (op, before) => ({ op, id, before_frame: before, time: times[before - 1] - 0.5 });
    return pick([at('stop', frame)], [at('pause', frame), at('resume', frame + int(0, 9))]);
  }).flat();
  // tween.js carries the ends of a lap over into a restart, so each tween is chained to at most once.
  const chained = new Set();
  for (const spec of tweens) {
    spec.chain = spec.chain.filter(
      (id) => !chained.has(id) && tweens[id].start === undefined && chained.add(id),
    );
  }
  const initial = { x: number(), y: number(), z: number(), in: { a: number() } };
  return {
    initial,
    tweens,
    times,
    commands,
    channels: ['x', 'y', 'z', 'in.a'],
    alone: pick(false, false, true),
  };
}

test('random scenarios give the values and callbacks of tween.js', () => {
  const kinds = new Set();
  for (let seed = 0; seed < 1000; seed++) {
    const scenario = faultless(seed);
    const expected = play(theirs, scenario);
    play(ours, scenario).forEach(({ v, ...rest }, frame) => {
      const [{ v: values, ...others }, where] = [expected[frame], `seed ${seed}, frame ${frame}`];
      assert.deepEqual(rest, others, where);
      assertClose(v, values, TOLERANCE, where);
      for (const event of rest.e) kinds.add(event.split(':')[0]);
    });
  }
  assert.equal(kinds.size, 6, 'every callback was seen');
});

test('random laps have their closed-form values on boundaries and after long frames', () => {
  for (let seed = 0; seed < 500; seed++) {
    const { int, pick, list } = dice(seed);
    const spec = {
      id: 0,
      start: 0,
      duration: 10 * int(1, 20),
      delay: 10 * int(-5, 5),
      easing: pick(...EASINGS),
    };
    Object.assign(spec, {
      repeat: pick(0, 1, 4, 'forever'),
      repeatDelay: pick(undefined, 0, 30),
      yoyo: pick(true, false),
    });
    let time = 0;
    const times = list(30, () => (time += pick(0, 10, 10, 7, 3, 50, 900)));
    const tweens = [{ ...spec, to: { x: int(-100, 100), y: `+${int(1, 50)}` } }];
    const scenario = {
      initial: { x: 5, y: 7 },
      tweens,
      times,
      channels: ['x', 'y'],
      alone: pick(true, false),
    };
    play(ours, scenario).forEach(({ v }, frame) => {
      assertClose(v, closedForm(scenario, frame), TOLERANCE, `seed ${seed}, frame ${frame}`);
    });
  }
});

test('time that goes backwards does what it does in tween.js', () => {
  for (let seed = 0; seed < 200; seed++) {
    const { int, list } = dice(seed);
    const tweens = [
      {
        id: 0,
        start: 0,
        duration: int(100, 300),
        delay: int(0, 50),
        repeat: int(0, 3),
        to: { x: 100 },
      },
    ];
    let time = 0.5;
    const scenario = {
      initial: { x: 0 },
      tweens,
      times: list(60, () => (time += int(-40, 70))),
      channels: ['x'],
    };
    const [got, expected] = [play(ours, scenario), play(theirs, scenario)];
    assert.deepEqual(
      got.map(({ e }) => e),
      expected.map(({ e }) => e),
      `seed ${seed}`,
    );
    assertClose(
      got.flatMap(({ v }) => v),
      expected.flatMap(({ v }) => v),
      TOLERANCE,
      `seed ${seed}`,
    );
  }
});

test('the interpolation functions agree with those of tween.js, past their ends too', () => {
  const { int, list } = dice('points');
  for (let round = 0; round < 300; round++) {
    const points = list(int(2, 7), () => int(-100, 100));
    if (round % 3 === 0 && points.length > 3) points.push(points[0]);
    const ways = [-0.1, 0, int(0, 100) / 100, 1, 1.1];
    for (const name of ['Linear', 'Bezier', 'CatmullRom']) {
      const [got, expected] = [ours, theirs].map(({ Interpolation }) =>
        ways.map((way) => Interpolation[name](points, way)),
      );
      assertClose(got, expected, 1e-9, `${name} of ${points}`);
    }
  }
});
