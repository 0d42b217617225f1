// GSAP's side of `cargo bench --bench timelines`. It reads one move from each line of its input, plays
// the given number of frames twice, and prints the seconds of a frame and the sum of all the values.

import { readFileSync } from 'node:fs';

import { gsap } from 'gsap';

const frames = Number(process.argv[2]);
const properties = ['x', 'y', 'angle', 'opacity'];
const sprites = [];
const timelines = [];
for (const line of readFileSync(0, 'utf8').trim().split('\n')) {
  const words = line.split(' ');
  const [timeline, target, property, start, duration, to] = words.map(Number);
  sprites[target] ??= { x: 0, y: 0, angle: 0, opacity: 0 };
  timelines[timeline] ??= gsap.timeline({ paused: true, repeat: -1 });
  const options = { [properties[property]]: to, duration, ease: words[6], lazy: false };
  timelines[timeline].to(sprites[target], options, start);
}

let time = 1e-4;
function play() {
  const start = performance.now();
  for (let frame = 0; frame < frames; frame++) {
    time += 1 / 60;
    for (const timeline of timelines) timeline.totalTime(time);
  }
  return (performance.now() - start) / 1000 / frames;
}

play();
const sum = sprites.reduce((all, { x, y, angle, opacity }) => all + x + y + angle + opacity, 0);
console.log(`${play()} ${sum}`);
process.exit(0);
