// A user's program. `.ci/js` compiles and runs it in an empty project that has only the package.

import {
  type AnyPool,
  Followers,
  init,
  Path,
  type Pool,
  type SampleOptions,
  Shots,
  Transforms,
  Tweens,
  TweenswarmError,
} from 'tweenswarm';
import manifest from 'tweenswarm/package.json' with { type: 'json' };
import TWEEN, { Easing, Group, Tween } from 'tweenswarm/tween';

await init();

class Sparks extends Tweens {
  id = 'sparks';
  buffer = null;
}

const [sparks, creeps] = [new Sparks(2), new Followers(2)];
sparks.spawn({ from: [0, 0], to: new Float32Array([0, 40]), duration: 2, ease: 'quadOut' });
creeps.spawn({ path: Path.polyline([0, 0, 128, 0]), speed: 192, laps: 2, repeat: 'pingPong' });
const seen: number[] = [];
for (const pool of [sparks, creeps] satisfies Pool[]) {
  pool.step(1);
  seen.push(...pool.values());
}

const tween = new Tween({ x: 0 }).to({ x: 100 }, 400).easing(Easing.Quadratic.In).start(0);
new Group(tween.onUpdate(({ x }) => seen.push(x))).update(200);
TWEEN.add(tween);
TWEEN.update(400);

if (seen.join() !== '0,30,64,0,25,100') throw new Error(`The package gave ${seen.join()}.`);
if (manifest.name !== 'tweenswarm') throw new Error('That is some other package.json.');

/** Never called: it is only for the compiler. */
export function checkTypes(): unknown[] {
  const [path, events] = [Path.svg(''), sparks.step(0)];
  return [
    [
      sparks.values(),
      sparks.spawn({ from: [0, 0], to: [0, 0] }),
      creeps.spawn({ path }),
      sparks.value(0n) ?? sparks.predict(0n, 1) ?? path.positions(0),
      sparks.findWithin([0, 0], 1),
      sparks.findOutside([0, 0], [1, 1]),
      ...[events.kinds, events.handles, events.tags, events.values, events.leftOvers],
      ...[...events].map(({ value }) => value),
    ] satisfies BufferSource[],
    { fractions: new Float32Array(new SharedArrayBuffer(4)) } satisfies SampleOptions,
    new Tweens(sparks.dimensions),
    new Followers(creeps.dimensions),
    new Followers(path.dimensions),
    new Shots(2).stepAgainst(0, [sparks, creeps, { id: 0, center: [0, 0], radius: 1 }]),
    [sparks, new Shots(3), new Transforms()] satisfies AnyPool[],
    // @ts-expect-error A pattern fires what its pool holds.
    creeps.emit({ of: { speed: 1 } }),
    // @ts-expect-error A point is not an anchor.
    new Shots(2).spawn({ homing: [0, 0], turnLimit: 1 }),
    // @ts-expect-error Only the package makes its errors.
    new TweenswarmError('mine'),
    // @ts-expect-error Only followers have a speed.
    sparks.setSpeed,
    // @ts-expect-error A follower's laps restart or ping-pong.
    creeps.spawn({ path, laps: 2, repeat: 'accumulate' }),
  ];
}
