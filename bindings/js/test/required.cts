// A user's CommonJS program. `.ci/js` compiles and runs it in an empty project that has only the package.

import { initSync, Tweens } from 'tweenswarm';
import TWEEN, { Tween } from 'tweenswarm/tween';

initSync();

const sparks = new Tweens(1);
sparks.spawn({ from: 0, to: 40, ease: 'quadOut' });
sparks.step(0.5);

const box = { x: 0 };
new Tween(box).to({ x: 100 }, 400).easing(TWEEN.Easing.Quadratic.In).start(0).update(200);

const seen = [...sparks.values(), box.x].join();
if (seen !== '30,25') throw new Error(`The package gave ${seen}.`);
