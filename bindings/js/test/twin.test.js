// The scenes of `wasm/twin`, which plays them in Rust on this machine's own processor.

import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { test } from 'node:test';
import { promisify } from 'node:util';
import { Curve, Ease, Followers, init, Path, Shots, Transforms, Tweens } from 'tweenswarm';

await init();

const [FRAMES, FRAME] = [90, 1 / 60];

function play(name, pool, prepare) {
  let [events, hits] = [0, 0];
  for (let frame = 0; frame < FRAMES; frame++) {
    const step = pool.stepAgainst(FRAME, prepare(frame));
    [events, hits] = [events + step.events.length, hits + step.hits.length];
  }
  assert.ok(events > 0 && hits > 0, `${name} has ${events} events and ${hits} hits`);
  return `${name}: ${events} events, ${hits} hits, checksum ${pool.checksum()}`;
}

function* boss() {
  const pool = new Shots(2, { payload: 2, hitbox: { radius: 2 } });
  pool.setBounds([-300, -200], [300, 200]);
  const [boss, player] = [pool.addAnchor([0, -100]), pool.addAnchor([0, 100])];
  const payload = [1.5, 7];

  const dart = { aimedAt: player, speed: 80, acceleration: 400, maxSpeed: 300, turn: 0.25 };
  const petal = { speed: 260, acceleration: -600, minSpeed: 0, duration: 0.5, tag: 3, then: dart };
  pool.emit({
    ring: 16,
    of: { ...petal, payload },
    every: 0.125,
    spin: 0.25,
    from: boss,
    radius: 8,
  });

  const shard = {
    wave: { frequency: 2, amplitude: 6, phase: 1 },
    hitbox: { radius: 5, pierce: 1 },
  };
  const split = { fan: 5, spread: 1.5, of: shard, stack: 2, stackSpeed: 0.5 };
  const shell = { speed: 200, gravity: [0, 90], drag: 0.5, duration: 0.25, tag: 4 };
  const shells = { fan: 3, spread: 1, of: { ...shell, split, then: { veer: 1 } } };
  const timing = { aimedAt: player, every: 0.25, bursts: 4, delay: 0.125 };
  pool.emit({ ...shells, ...timing, scatter: 0.5, scatterSpeed: 0.25, seed: 9 });

  const lone = { from: [-50, 0], reportStart: true, payload };
  pool.spawn({ ...lone, angle: 2, speed: 150, homing: player, turnLimit: 3 });
  pool.spawn({ ...lone, velocity: [9, 9], drift: [0, 50], delay: 0.25 });
  pool.spawn({ ...lone, flyTo: player, arriving: [0, 40], duration: 1.25 });

  yield play('boss', pool, (frame) => {
    player.move([frame, 100]);
    return [
      { id: 1, center: [frame, 100], radius: 8, movedBy: [1, 0], graze: 30 },
      { id: 2, shape: 'capsule', from: [-150, -150], to: [-150, 0], radius: 3 },
      { id: 3, shape: 'box', center: [80, 20], sides: [40, 10], angle: 0.5 },
    ];
  });
}

function* space() {
  const pool = new Shots(3);
  pool.emit({ sphere: 60, of: { speed: 100, hitbox: { radius: 1, layers: 2, onlyReport: true } } });
  const curl = { speed: 90, turn: 0.5, axis: [0, 1, 0] };
  pool.emit({ cone: 9, spread: 0.5, of: curl, heading: [1, 0, 0], axis: [0, 1, 1] });
  const rotation = [0.5, 0.5, 0.5, 0.5];
  yield play('space', pool, () => [
    { id: 5, shape: 'box', center: [60, 0, 0], sides: [90, 70, 4], rotation, mask: 6 },
    { id: 6, shape: 'outside', from: [-120, -120, -120], to: [120, 120, 120] },
  ]);
}

function* siege() {
  const path = Path.polyline([0, 0, 200, 0]);
  const [creeps, arrows] = [new Followers(2, { id: 1 }), new Tweens(2)];
  creeps.emit({ of: { path, speed: 60, hitbox: { radius: 9 } }, every: 0.25, angle: 0.125 });
  const endOn = arrows.addAnchor([30, -40]);
  const arrow = { from: [0, 0], control: [40, 20], to: [80, 0], duration: 0.5, endOn };
  arrows.emit({ fan: 3, spread: 0.5, of: arrow, from: [20, 50], every: 0.125 });
  yield play('siege', arrows, () => {
    creeps.step(FRAME);
    return [creeps];
  });
  yield `creeps: checksum ${creeps.checksum()}`;
}

function* doors() {
  const ease = Ease.fromCurve(
    new Curve([
      { time: 0, value: 0, tangents: [0, 3] },
      { time: 2, value: 1 },
    ]),
  );
  const [from, to] = [
    [0, 0, 0, 0, 0, 0, 1, 1, 1, 1],
    [4, 0, 1, 0, 1, 0, 1, 2, 2, 2],
  ];
  const pool = new Transforms();
  pool.spawn({ from, to, blend: 'dualQuat', ease, smoothHalfLife: 0.125 });
  pool.step(0.75);
  yield `doors: checksum ${pool.checksum()}`;
}

test('shots, patterns, hits and transforms have the same bits as in Rust', async () => {
  const args = ['run', '--quiet', '--locked', '--package=twin', '--target-dir=target'];
  const { stdout } = await promisify(execFile)('cargo', args, {
    cwd: new URL('../wasm', import.meta.url),
  });
  assert.deepEqual([...boss(), ...space(), ...siege(), ...doors()], stdout.trim().split('\n'));
});
