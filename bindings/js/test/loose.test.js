// What programs written for tween.js pass to it, beyond what its types allow.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as theirs from '@tweenjs/tween.js';
import { Tween } from 'tweenswarm/tween';
import { likeTweenJs, moving } from './beside.js';
import { observed } from './observed.js';

likeTweenJs('any value is a flag', ({ tween, box, run }) => {
  for (const flag of [0, null, '', 1, 'yes']) {
    const target = { x: 100 };
    box.x = 0;
    tween.to(target, 100).yoyo(flag).dynamic(flag).repeat(1).repeatDelay(20).start(0, true);
    run(25);
    target.x = 200;
    run(50);
    target.x = 100;
    run(110, 145, 300);
  }
});

likeTweenJs('null is no delay, no repeat, no duration and no target', ({ tween, run }) => {
  tween.delay(null).repeat(null).interpolation(null).start(0);
  run(25, 100);
  tween.delay(30).repeatDelay(null).repeat(1).start(0);
  run(55, 140, 185, 300);
  tween.delay(0).repeat(0).to(null, null).start(0);
  run(1);
});

test('a string, or anything else that is worth a number, is that number', () => {
  const { tween, at } = moving(0, 100, '1000');
  tween
    .delay('100')
    .repeat('1')
    .repeatDelay('50')
    .easing((t) => t.toFixed(1))
    .start('1000');
  assert.deepEqual(['1600', new Date(2125), 2400].map(at), [50, 100, 30]);
  tween.pause('2400').resume('3400');
  assert.deepEqual([at(4150), tween.isPlaying()], [100, false]);
});

likeTweenJs('a tween of nothing is a timer', ({ library, group, note, run }) => {
  for (const nothing of [undefined, null]) {
    new library.Tween(nothing, group).duration(200).onUpdate(note).onComplete(note).start(0);
    run(50, 200);
  }
});

test('group with no argument changes nothing', () => {
  const { tween, group } = moving();
  assert.equal(tween.group(), tween);
  assert.deepEqual(group.getAll(), [tween]);
});

likeTweenJs('a fraction of a repeat is the end of a lap', ({ tween, box, run }) => {
  for (const yoyo of [false, true]) {
    box.x = 0;
    tween.yoyo(yoyo).repeat(1.5).repeatDelay(20).start(0, true);
    run(50, 110, 170, 220, 230, 279, 280);
  }
  tween.yoyo(false).repeat(0.25).repeatDelay(0).start(0);
  run(50, 105, 110, 124, 125);
});

likeTweenJs("a subclass's methods need return nothing", ({ library, tween, group, note, run }) => {
  class Quiet extends library.Tween {
    start(...given) {
      note(...given);
      super.start(...given);
    }
    remove() {
      super.remove();
    }
  }
  tween.chain(new Quiet({ y: 0 }, group).to({ y: 1 }, 100).onUpdate(({ y }) => note(y))).start(0);
  run(50, 125, 200);
});

test('a tween can be chained to one of tween.js', () => {
  const [{ tween, at }, box] = [moving(), { x: 0 }];
  const next = new theirs.Tween(box).to({ x: 100 }, 100);
  tween.chain(next).start(0);
  at(110);
  next.update(125);
  tween.stop();
  assert.deepEqual([box.x, next.isPlaying()], [25, false]);
});

likeTweenJs(
  'end finishes a tween that was stopped',
  ({ library, tween, group, box, note, run }) => {
    const next = new library.Tween({}, group);
    tween.chain(next).start(0);
    run(30);
    tween.stop().end();
    note(box.x, tween.isPlaying(), next.isPlaying());
    tween.delay(50).start(200).pause(210).stop().to({ x: 7 }, 100).end();
    note(box.x, tween.isPlaying());
  },
);

test('end does not complete a tween twice', () => {
  const { tween } = moving();
  let completions = 0;
  tween.onComplete(() => (completions++, tween.end()));
  tween.end().start(0).stop().end().end();
  assert.equal(completions, 1);
});

test("a target's numbers move, and its text is left alone", () => {
  const euler = (x, order) => ({ isEuler: true, _x: x, _order: order });
  const box = { rotation: euler(0, 'XYZ'), name: '', id: '7f-a', tags: ['a'], size: 1, width: '0' };
  const before = structuredClone(box);
  const to = {
    rotation: euler(2, 'ZYX'),
    name: '3 cubes',
    id: '9c-b',
    tags: ['b'],
    size: 'big',
    width: '8px',
  };
  for (const dynamic of [false, true]) {
    new Tween(Object.assign(box, structuredClone(before)))
      .to(to, 100)
      .dynamic(dynamic)
      .start(0)
      .update(50);
    assert.deepEqual(box, { ...before, rotation: euler(1, 'XYZ'), width: 4 });
  }
});

likeTweenJs('a dynamic array gains its start at index 0', ({ library, note }) => {
  const box = { x: 5, inner: { y: 1 } };
  const target = { x: ['+10', 40], inner: { y: [3] } };
  const tween = new library.Tween(box).to(target, 100).dynamic(true).start(0);
  note(...target.x, ...target.inner.y);
  target.x[1] = target.inner.y[1] = 25;
  tween.update(25);
  note(box.x, box.inner.y);
  target.x = [0, 100];
  tween.update(75);
  note(box.x);
});

test('a dynamic array does not grow with each start, and a frozen target is only read', () => {
  for (const target of [
    { x: [10, 20] },
    observed({ x: [10, 20] }),
    Object.freeze({ x: [10, 20] }),
  ]) {
    const box = { x: 0 };
    const tween = new Tween(box).to(target, 100).dynamic(true).start(0).stop();
    box.x = 4;
    tween.startFromCurrentValues(0).update(25);
    assert.deepEqual([box.x, target.x], [7, Object.isFrozen(target) ? [10, 20] : [4, 10, 20]]);
  }
});

test('a tween that gives NaN is reported, and the rest of its group go on', () => {
  for (const [spoil, message] of [
    [(tween) => tween.easing(() => NaN), /easing's output/],
    [(tween) => tween.to({ x: [1] }).interpolation(() => NaN), /interpolation's output/],
    [(tween) => tween.onStart(() => new Tween({ x: 0 }).to({ x: NaN }).start()), /target of x/],
  ]) {
    const [{ tween, group, box }, other] = [moving(), { x: 0 }];
    spoil(tween).start(0);
    new Tween(other, group).to({ x: 100 }, 100).start(0);
    assert.throws(() => group.update(25), { name: 'TweenswarmError', message });
    assert.deepEqual([box.x, other.x], [0, 25]);
  }
});
