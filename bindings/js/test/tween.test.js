// The API of tween.js: what random scenarios do not reach, and where we differ from it.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as theirs from '@tweenjs/tween.js';
import * as ours from 'tweenswarm/tween';
import { likeTweenJs, moving } from './beside.js';
import { observed } from './observed.js';

const { Easing, Interpolation, Tween } = ours;

likeTweenJs('the same names are exported', ({ library, note }) => {
  const extra = ['init', 'TweenswarmError'];
  for (const names of [library, library.default, library.Easing, library.Interpolation.Utils]) {
    note(
      ...Object.keys(names)
        .filter((name) => !extra.includes(name))
        .sort(),
    );
  }
  for (const type of ['Tween', 'Group']) {
    const methods = Object.getOwnPropertyNames(theirs[type].prototype).filter(
      (name) => !name.startsWith('_'),
    );
    note(...methods.map((name) => typeof library[type].prototype[name]));
  }
});

likeTweenJs('a restart keeps its start values unless told', ({ tween, box, run }) => {
  tween.start(0);
  run(50, 100);
  box.x = 40;
  tween.start(200);
  run(210);
  tween.stop().to({ x: -50 }).start(300);
  run(400);
  tween.stop().startFromCurrentValues(500);
  run(750, 1500);
});

likeTweenJs('a dynamic tween follows its target, and another does not', ({ tween, run }) => {
  for (const dynamic of [false, true]) {
    const target = { x: 100 };
    tween.stop().to(target, 100).dynamic(dynamic).start(0);
    run(10);
    target.x = 300;
    run(50, 100);
  }
});

likeTweenJs('setters work on a tween that is playing', ({ library, tween, run }) => {
  tween.repeat(Infinity).start(0);
  run(50, 130, 140);
  tween.duration(200).easing(library.Easing.Cubic.In);
  run(160);
  tween.repeat(1).delay(30);
  run(310, 320, 400, 600);
});

likeTweenJs(
  'end finishes the present lap, and starts the chain on time',
  ({ library, tween, group, note, run }) => {
    const next = new library.Tween({ y: 0 }, group).to({ y: 1 }, 100).onUpdate(({ y }) => note(y));
    tween.repeat(1).delay(10).chain(next).start(0).end();
    run(50, 150);
    tween.pause(150).end().resume(150).end();
    run(160, 245);
  },
);

likeTweenJs(
  'autoStart starts from the current values',
  ({ library, tween, box, group, note, run }) => {
    note(tween.update(0), tween.update(0, true));
    run(100);
    box.x = 60;
    library.Tween.autoStartOnUpdate = true;
    run(150);
    note(tween.update(200), tween.update(250));
    library.Tween.autoStartOnUpdate = false;
    group.update(300, false);
    note(group.getAll().length);
  },
);

likeTweenJs(
  'groups keep their tweens in order, and callbacks may change them',
  ({ library, tween, group, note, run }) => {
    const [late, doomed] = ['late', 'doomed'].map((name) =>
      new library.Tween({}).onUpdate(() => note(name)).start(0),
    );
    const other = new library.Group(doomed, late);
    note(other.getAll()[0] === late, other.allStopped());
    group.add(doomed);
    tween.start(0).onComplete(() => (group.add(late), doomed.remove()));
    run(50, 100, 150);
    note(group.getAll().length, other.getAll().length);
    group.removeAll();
    run(200);
  },
);

likeTweenJs('the global functions work on the main group', ({ library, tween, note }) => {
  const { add, getAll, remove, removeAll, update, Tween } = library.default;
  new Tween({});
  new Tween({}, true);
  add(tween.start(0));
  note(
    update(25),
    getAll().length,
    remove(tween),
    update(50),
    getAll().length,
    removeAll(),
    getAll().length,
  );
});

likeTweenJs(
  'a tween can be updated by itself, and moved between groups',
  ({ library, tween, run }) => {
    tween.repeat(3).start(0);
    run(20);
    tween.update(130);
    run(140);
    new library.Group(tween).update(250);
    tween.remove().update(260);
  },
);

likeTweenJs('a proxy of a tween or a group stands for it', ({ tween, group, note, run }) => {
  group.add(observed(tween.start(0)));
  note(group.getAll().length);
  run(10);
  group.remove(observed(tween));
  run(20);
  group.add(observed(tween));
  run(30);
  observed(group).update(40);
  tween.remove();
  run(50);
  observed(group).add(tween);
  run(60);
});

likeTweenJs(
  'after a new target, nested properties and arrays start where they are',
  ({ library, note }) => {
    const box = { plain: 0, through: 0, inner: { x: 0 }, list: [0] };
    const tween = new library.Tween(box);
    for (const end of [100, 300]) {
      tween.to({ plain: end, through: [end], inner: { x: end }, list: [end] }, 100).start(0);
      tween.update(50);
      note(box.plain, box.through, box.inner.x, box.list[0]);
      tween.update(100);
    }
  },
);

likeTweenJs('a restart does not see later changes to the target', ({ library, note }) => {
  const [box, target] = [
    { x: 0, y: 0, inner: { x: 0 } },
    { x: 10, y: [10], inner: { x: 10 } },
  ];
  const tween = new library.Tween(box).to(target, 100).start(0);
  tween.update(50);
  target.x = target.y[0] = target.inner.x = 500;
  tween.stop().startFromCurrentValues(0).update(100);
  note(box.x, box.y, box.inner.x);
});

likeTweenJs('a yoyo gives your interpolation its points in reverse', ({ tween, run }) => {
  const frames = (points, way) => points[Math.floor(way * (points.length - 1))];
  tween
    .to({ x: [1, 2, 3] }, 100)
    .interpolation(frames)
    .yoyo(true)
    .repeat(2)
    .repeatDelay(20)
    .start(0);
  run(50, 110, 130, 170, 230, 250, 290);
});

test('the ends are the exact numbers given', () => {
  for (const to of [0.1, 1e-300, 1_700_000_000_000.25, [5, 0.1]]) {
    for (const curve of ['Linear', 'Bezier', 'CatmullRom']) {
      const { tween, at } = moving(100.3, to);
      tween
        .easing(Easing.Elastic.InOut)
        .interpolation(Interpolation[curve])
        .yoyo(true)
        .repeat(1)
        .repeatDelay(10)
        .start(0);
      assert.deepEqual([0, 105, 210].map(at), [100.3, [to].flat().at(-1), 100.3]);
    }
  }
});

test('a timestamp moves evenly, on a clock of timestamps', () => {
  const epoch = 1_700_000_000_000;
  const { tween, at } = moving(epoch, epoch + 60_000, 60_000);
  tween.start(epoch);
  for (let ms = 0; ms <= 60_000; ms += 16)
    assert.ok(Math.abs(at(epoch + ms) - (epoch + ms)) < 0.01, `at ${ms} ms`);
});

test('a tween completes at exactly its start plus its duration, whatever the frames', () => {
  for (let start = 0.1234567; start < 20; start += 0.777) {
    const { tween, at } = moving();
    tween.start(start);
    for (let time = start; time < start + 99; time += 1000 / 144) at(time);
    assert.deepEqual([at(start + 100), tween.isPlaying()], [100, false]);
  }
});

test('a loop is in phase after 400 days, and infinite times are taken', () => {
  const { tween, at } = moving();
  tween.repeat(Infinity).start(0);
  assert.deepEqual([0, 400 * 864e5 + 25, 400 * 864e5 + 50].map(at), [0, 25, 50]);
  tween.stop().repeat(0).start(0);
  assert.deepEqual([-Infinity, 75, Infinity].map(at), [50, 75, 100]);
});

test('a string with no sign is the same end on every lap', () => {
  const { tween, at } = moving(10, '50');
  tween.repeat(1).start(0);
  assert.deepEqual([50, 150, 200].map(at), [30, 30, 50]);
});

test('a nested relative target moves on with each lap, and a negative gap is none', () => {
  const box = { inner: { x: 0 } };
  const tween = new Tween(box)
    .to({ inner: { x: '+10' } }, 100)
    .repeat(2)
    .repeatDelay(-20)
    .start(0);
  tween.update(150);
  assert.equal(box.inner.x, 15);
});

test('a callback that stops its tween ends its callbacks and its chain', () => {
  for (const on of ['onStart', 'onEveryStart', 'onUpdate']) {
    const [{ tween, at }, next] = [moving(), new Tween({})];
    tween.onComplete(assert.fail).chain(next).start(0);
    tween[on](() => tween.stop());
    at(100);
    assert.deepEqual([tween.isPlaying(), next.isPlaying()], [false, false]);
  }
});

test('a tween can restart itself when it completes, or be chained to itself', () => {
  const [first, second] = [moving(), moving()];
  first.tween.onComplete(() => first.tween.start(100)).start(0);
  second.tween.chain(second.tween).start(0);
  assert.deepEqual([first.at(110), first.at(125), second.at(325)], [100, 25, 25]);
});

test('instant tweens that start each other do not hang an update', () => {
  const { tween, at } = moving(0, 100, 0);
  tween.chain(tween).start(0);
  assert.deepEqual([at(1), tween.isPlaying()], [100, true]);
});

test('a callback that throws loses no other tween its end', () => {
  const { tween, group } = moving();
  const other = { x: 0 };
  let completions = 0;
  tween.onComplete(() => assert.fail('thrown')).start(0);
  new Tween(other, group)
    .to({ x: 1 }, 100)
    .onComplete(() => completions++)
    .start(0);
  group.update(50);
  assert.throws(() => group.update(100), /thrown/);
  group.update(110);
  group.update(120);
  assert.deepEqual([other.x, completions, group.allStopped()], [1, 1, true]);
});

test('a callback may update its own group', () => {
  const { tween, group, box } = moving();
  const other = { x: 0 };
  tween.onStart(() => group.update(75)).start(0);
  new Tween(other, group).to({ x: 100 }, 100).start(0);
  group.update(25);
  assert.deepEqual([box.x, other.x], [25, 25]);
});

test('bad input is refused by name, and changes nothing', () => {
  const { tween, group, at } = moving();
  const loop = {};
  loop.self = loop;
  tween.start(0);
  for (const [call, code, message] of [
    [() => new Tween(5), 'type', /thing to tween is 5/],
    [() => new Tween(null).to({ x: 1 }).start(), 'type', /thing to tween is null/],
    [() => new Tween({}).to(100), 'type', /target is 100/],
    [() => tween.to({ x: 1 }), 'state', /stop it first/],
    [() => tween.duration(NaN), 'range', /duration is NaN/],
    [() => tween.delay('soon'), 'type', /delay is "soon"/],
    [() => tween.easing('quadIn'), 'type', /must be a function/],
    [() => tween.onUpdate(3), 'type', /callback is 3/],
    [() => tween.chain({}), 'type', /a Tween/],
    [() => tween.pause(NaN), 'range', /time is NaN/],
    [() => group.add(new Tween({}), new theirs.Tween({})), 'type', /from this package/],
    [() => group.update(NaN), 'range', /time is NaN/],
    [() => moving(0, NaN).tween.start(), 'range', /target of x/],
    [() => moving(0, [1, 'far']).tween.start(), 'range', /target of x.*"far"/],
    [() => moving(0, 1, 0).tween.repeat(Infinity).start(), 'incompatible', /must take time/],
    [
      () =>
        moving()
          .tween.easing(() => NaN)
          .start(0)
          .update(1),
      'range',
      /easing's output/,
    ],
    [() => new Tween(loop).to(loop).start(), 'range', /contain itself/],
  ]) {
    assert.throws(call, { name: 'TweenswarmError', code, message });
  }
  assert.deepEqual([at(50), group.getAll()], [50, [tween]]);
});

test("a tween and a group have no public name that tween.js lacks, so a user's own are safe", () => {
  const names = (thing) =>
    [thing, Object.getPrototypeOf(thing)]
      .flatMap((part) => Object.getOwnPropertyNames(part))
      .filter((name) => !name.startsWith('_'))
      .sort();
  assert.deepEqual(names(new ours.Tween({})), names(new theirs.Tween({})));
  assert.deepEqual(names(new ours.Group()), names(new theirs.Group()));
});
