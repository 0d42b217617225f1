// The page's controls, and its frame loop.

import { init } from 'tweenswarm';

import { Bullets } from './bullets.js';
import { Painter } from './painter.js';
import { PATTERNS } from './patterns.js';
import { Walkers } from './walkers.js';

/** A frame after a stall counts as this many seconds, so that the swarm does not land all at once. */
const LONGEST_FRAME = 0.1;

function element<E extends HTMLElement>(id: string, type: new () => E): E {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`The page has no #${id}.`);
  return found;
}

function show(id: string, text: string): void {
  element(id, HTMLElement).textContent = text;
}

function connectControls(bullets: Bullets, walkers: Walkers): void {
  const [count, speed] = [element('count', HTMLInputElement), element('speed', HTMLInputElement)];
  const [ease, pattern] = [
    element('ease', HTMLSelectElement),
    element('pattern', HTMLSelectElement),
  ];
  pattern.append(...Object.keys(PATTERNS).map((name) => new Option(name)));

  const adjust = (): void => {
    bullets.pool.timeScale = walkers.pool.timeScale = speed.valueAsNumber;
    show('speed-shown', `${speed.valueAsNumber.toFixed(2)}×`);
    show('count-shown', count.valueAsNumber.toLocaleString('en'));
  };
  const refill = (): void => {
    const chosen = PATTERNS[pattern.value];
    if (chosen) bullets.reset(count.valueAsNumber, ease.value, chosen);
  };
  for (const slider of [count, speed]) slider.addEventListener('input', adjust);
  for (const control of [count, ease, pattern]) control.addEventListener('change', refill);
  adjust();
  refill();
}

/** Returns a function that counts a frame, and shows the means twice a second. */
function meter(): (cost: number, moving: number) => void {
  let [since, frames, total] = [performance.now(), 0, 0];
  return (cost, moving) => {
    const now = performance.now();
    [frames, total] = [frames + 1, total + cost];
    if (now - since < 500) return;
    show('cost', (total / frames).toFixed(2));
    show('rate', ((1000 * frames) / (now - since)).toFixed(0));
    show('moving', moving.toLocaleString('en'));
    [since, frames, total] = [now, 0, 0];
  };
}

function run(): void {
  const canvas = element('sky', HTMLCanvasElement);
  const [painter, bullets, walkers] = [new Painter(canvas), new Bullets(), new Walkers()];
  connectControls(bullets, walkers);
  for (const type of ['pointermove', 'pointerdown'] as const) {
    canvas.addEventListener(type, (event) => {
      bullets.target = painter.toScene(event.clientX, event.clientY);
    });
  }

  const count = meter();
  let last: number | undefined;
  const frame = (time: number): void => {
    const seconds = Math.min((time - (last ?? time)) / 1000, LONGEST_FRAME);
    last = time;
    const before = performance.now();
    bullets.step(seconds);
    const walking = walkers.step(seconds);
    count(performance.now() - before, bullets.pool.size + walkers.pool.size);

    const brightness = Math.min(170 / Math.sqrt(bullets.pool.size), 1);
    painter.clear();
    painter.draw({ positions: walkers.road, size: 2, brightness: 0.5, colour: [0.5, 0.6, 0.9] });
    painter.draw({ positions: bullets.positions, size: 1.6, brightness, colour: bullets });
    painter.draw({ positions: walking, size: 8, brightness: 1, colour: [1, 0.85, 0.55] });
    requestAnimationFrame(frame);
  };
  requestAnimationFrame(frame);
}

try {
  await init();
  run();
  show('status', 'Move the pointer to aim.');
} catch (error) {
  show('status', error instanceof Error ? error.message : String(error));
  throw error;
}
