// Both APIs beside tween.js, in one run. docs/javascript.md has the method.

import assert from 'node:assert/strict';
import { cpus } from 'node:os';
import { parseArgs } from 'node:util';
import * as theirs from '@tweenjs/tween.js';
import { init, Tweens } from 'tweenswarm';
import * as ours from 'tweenswarm/tween';

const COUNT = 100_000;
const FRAME_MS = 1000 / 60;
const FRAMES_PER_TURN = 10;
const WARM_TURNS = 3;
const TURNS = 15;

// With --alone, the object APIs update each tween by itself, in no group.
const { alone } = parseArgs({ options: { alone: { type: 'boolean' } } }).values;

await init();

// Evenly spread, and the same on every run. No tween ends within the 3 s that are played.
const spread = (index) => (index * 0.6180339887498949) % 1;
const from = Float32Array.from({ length: 3 * COUNT }, (_, i) => 1000 * spread(i));
const to = Float32Array.from({ length: 3 * COUNT }, (_, i) => 1000 * spread(7 * i + 1));
const durations = Float64Array.from(
  { length: COUNT },
  (_, i) => 4000 + Math.floor(4000 * spread(i)),
);

function objectSide({ Easing, Group, Tween }) {
  const point = (numbers, i) => ({
    x: numbers[3 * i],
    y: numbers[3 * i + 1],
    z: numbers[3 * i + 2],
  });
  const objects = Array.from({ length: COUNT }, (_, i) => point(from, i));
  const group = alone ? undefined : new Group();
  const tweens = objects.map((object, i) =>
    new Tween(object, group).to(point(to, i), durations[i]).easing(Easing.Quadratic.InOut).start(0),
  );
  let frames = 0;
  return {
    frame() {
      const time = ++frames * FRAME_MS;
      if (group) group.update(time);
      else for (const tween of tweens) tween.update(time);
    },
    values: () => objects.flatMap(({ x, y, z }) => [x, y, z]),
  };
}

function swarmSide() {
  const pool = new Tweens(3);
  const [duration, tag] = [durations.map((ms) => ms / 1000), Uint32Array.from(durations.keys())];
  pool.spawn({ from, to, duration, tag, ease: 'Quadratic.InOut' });
  let values;
  return {
    frame() {
      pool.step(FRAME_MS / 1000);
      values = pool.values();
    },
    values() {
      const [tags, ordered] = [new Uint32Array(COUNT), new Float32Array(3 * COUNT)];
      pool.sample({ tags });
      tags.forEach((tag, row) => ordered.set(values.subarray(3 * row, 3 * row + 3), 3 * tag));
      return ordered;
    },
  };
}

/** In CPU time, which other programs on the machine disturb less. */
function timed(work) {
  const before = process.cpuUsage();
  const result = work();
  const { user, system } = process.cpuUsage(before);
  return [(user + system) / 1000, result];
}

function median(numbers) {
  return numbers.toSorted((a, b) => a - b)[numbers.length >> 1];
}

const sides = Object.entries({
  'tween.js 25': () => objectSide(theirs),
  'tweenswarm/tween': () => objectSide(ours),
  'swarm API': swarmSide,
}).map(([name, make]) => {
  const [setup, side] = timed(() => {
    const side = make();
    side.frame();
    return side;
  });
  return { name, setup, times: [], ...side };
});
const [peer] = sides;

function checkAgreement() {
  const expected = peer.values();
  for (const { name, values } of sides.slice(1)) {
    const got = values();
    const wrong = expected.findIndex((value, i) => !(Math.abs(got[i] - value) < 1e-3));
    assert.equal(wrong, -1, `${name} has ${got[wrong]} where tween.js has ${expected[wrong]}`);
  }
}

for (let turn = -WARM_TURNS; turn < TURNS; turn++) {
  if (turn === 0) checkAgreement();
  for (const side of sides) {
    const [ms] = timed(() => {
      for (let frame = 0; frame < FRAMES_PER_TURN; frame++) side.frame();
    });
    if (turn >= 0) side.times.push(ms / FRAMES_PER_TURN);
  }
}
checkAgreement();

const rounded = (number) => Number(number.toPrecision(3));
console.log(`${COUNT} tweens of x, y and z. Node ${process.version}, ${cpus()[0]?.model}`);
console.table(
  Object.fromEntries(
    sides.map(({ name, setup, times }) => [
      name,
      {
        'ms a frame': rounded(median(times)),
        'ns a tween': rounded((median(times) * 1e6) / COUNT),
        'times faster': rounded(median(times.map((ms, turn) => peer.times[turn] / ms))),
        'ms to set up': rounded(setup),
      },
    ]),
  ),
);
