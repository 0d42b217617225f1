// Numbers recorded from tween.js, in TWEENSWARM_VECTORS or else the repository's tests/vectors.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import * as ours from 'tweenswarm/tween';
import { assertClose, closedForm, play } from './scenario.js';

const folder =
  process.env.TWEENSWARM_VECTORS ??
  fileURLToPath(new URL('../../../tests/vectors', import.meta.url));

function load(name) {
  const file = JSON.parse(readFileSync(join(folder, name), 'utf8'));
  assert.ok(file.cases.length > 0, `${name} has no cases`);
  return file;
}

/** The recorded numbers are rounded. */
const EASE_ERROR = 1e-8;

for (const scenario of load('timelines_tweenjs.json').cases) {
  const { name, frames, continuous } = scenario;
  const size = Math.max(1, ...frames.flatMap(({ v }) => v.map(Math.abs)));
  test(`timeline ${name} has the ${continuous.values ? 'recorded' : 'closed-form'} values`, () => {
    play(ours, scenario).forEach(({ v, e, running }, frame) => {
      const [recorded, where] = [frames[frame], `frame ${frame}`];
      assertClose(
        v,
        continuous.values ? recorded.v : closedForm(scenario, frame),
        EASE_ERROR * size,
        where,
      );
      if (continuous.values)
        assert.deepEqual([e, running], [recorded.e ?? [], recorded.running], where);
    });
  });
}

test('the closed form gives the recorded values where they are continuous', () => {
  for (const scenario of load('timelines_tweenjs.json').cases.filter(
    (each) => each.continuous.values,
  )) {
    const size = Math.max(1, ...scenario.frames.flatMap(({ v }) => v.map(Math.abs)));
    scenario.frames.forEach(({ v }, frame) => {
      assertClose(closedForm(scenario, frame), v, 1e-8 * size, `${scenario.name}, frame ${frame}`);
    });
  }
});

test('every easing function has the recorded values', () => {
  const { t, cases } = load('easing_tweenjs.json');
  for (const { name, values } of cases) {
    const [, family, power, mode] = /^(\w+)(?:\((.*)\))?\.(\w+)$/.exec(name);
    const easing = (power ? ours.Easing.generatePow(Number(power)) : ours.Easing[family])[mode];
    assertClose(
      t.map((amount) => easing(amount)),
      values,
      EASE_ERROR,
      name,
    );
  }
});
