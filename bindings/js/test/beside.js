// Helpers for the tests of the API of tween.js.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as theirs from '@tweenjs/tween.js';
import * as ours from 'tweenswarm/tween';

/** Runs a script on both libraries, which must note the same things. */
export function likeTweenJs(name, script) {
  test(`as in tween.js, ${name}`, () => {
    const [got, expected] = [ours, theirs].map((library) => {
      const [notes, box, group] = [[], { x: 0 }, new library.Group()];
      const note = (...things) =>
        notes.push(things.map((thing) => (typeof thing === 'number' ? thing.toFixed(9) : thing)));
      const tween = new library.Tween(box, group).to({ x: 100 }, 100);
      for (const on of [
        'onStart',
        'onEveryStart',
        'onUpdate',
        'onRepeat',
        'onComplete',
        'onStop',
      ]) {
        tween[on](({ x }, elapsed) => note(on, x, elapsed));
      }
      const run = (...times) =>
        times.forEach((time) => note(group.update(time), box.x, tween.isPlaying()));
      script({ library, tween, box, group, note, run });
      return notes;
    });
    assert.ok(expected.length > 0);
    assert.deepEqual(got, expected);
  });
}

/** A tween of `box.x` in a group. `at` updates the group, and returns `box.x`. */
export function moving(from = 0, to = 100, duration = 100) {
  const [box, group] = [{ x: from }, new ours.Group()];
  const tween = new ours.Tween(box, group).to({ x: to }, duration);
  return { box, group, tween, at: (time) => (group.update(time), box.x) };
}
