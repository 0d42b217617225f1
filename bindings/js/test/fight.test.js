// The rules of the demo's bullet hell, with no browser.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { init } from 'tweenswarm';
import { Fight, HEALTH } from '../demo/site/fight.js';

await init();

const FRAME = 1 / 30;

/** Plays for up to two minutes, with a pilot that gives the ship's velocity in each frame. */
function play(pilot) {
  const fight = new Fight();
  while (!fight.outcome && fight.bullets.time < 120) {
    fight.step(
      FRAME,
      pilot(fight).map((speed) => speed * FRAME),
    );
  }
  return fight;
}

/** At the speed of the keys with Shift, it stays level with the boss when no bullet is in the way. */
function careful({ bullets, ship, boss }) {
  const rows = new Float32Array(4 * bullets.size);
  bullets.sampleInterleaved(rows, { stride: 4, values: 0, velocities: 2 });
  const cost = ([vx, vy]) => {
    let sum = Math.hypot(ship[0] + 0.2 * vx + 250, ship[1] + 0.2 * vy - boss[1]) / 100;
    for (let at = 0; at < rows.length; at += 4) {
      const [x, y] = [rows[at] - ship[0], rows[at + 1] - ship[1]];
      const [dx, dy] = [rows[at + 2] - vx, rows[at + 3] - vy];
      const soonest = Math.min(Math.max(-(x * dx + y * dy) / (dx * dx + dy * dy || 1), 0), 0.3);
      sum += Math.max(14 - Math.hypot(x + soonest * dx, y + soonest * dy), 0) ** 2;
    }
    return sum;
  };
  const ways = [-1, 0, 1].flatMap((x) => [-1, 0, 1].map((y) => [x, y]));
  const moves = ways.map((way) => way.map((part) => (100 * part) / (Math.hypot(...way) || 1)));
  return moves.reduce((best, move) => (cost(move) < cost(best) ? move : best));
}

test('a ship that sits still hurts the boss, and loses', () => {
  const { outcome, lives, health } = play(() => [0, 0]);
  assert.deepEqual([outcome, lives, health < HEALTH], ['lost', 0, true]);
});

test('a ship that dodges can win', () => {
  const { outcome, grazes } = play(careful);
  assert.deepEqual([outcome, grazes > 0], ['won', true]);
});
