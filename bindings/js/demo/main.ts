// The page's frame loop, and what it says when it cannot run.

import { init } from 'tweenswarm';

import { Bullets } from './bullets.js';
import { Painter } from './painter.js';
import { connectControls, element, enableControls, Meter, say } from './panel.js';
import { Walkers } from './walkers.js';

/** A frame after a stall counts as this many seconds, so that the swarm does not land all at once. */
const LONGEST_FRAME = 0.1;

/** Returns where the pointer last was, from 0 to 1 across and down, so that a rotation keeps it in view. */
function followPointer(canvas: HTMLCanvasElement): () => [number, number] {
  let aim: [number, number] = [0.5, 0.5];
  for (const type of ['pointermove', 'pointerdown'] as const) {
    canvas.addEventListener(type, ({ clientX, clientY }) => {
      aim = [clientX / canvas.clientWidth, clientY / canvas.clientHeight];
    });
  }
  return () => aim;
}

function draw(painter: Painter, bullets: Bullets, road: Float32Array, walking: Float32Array): void {
  const brightness = Math.min(170 / Math.sqrt(bullets.wanted), 1);
  painter.clear();
  painter.draw({ positions: road, size: 2, brightness: 0.5, colour: [0.5, 0.6, 0.9] });
  painter.draw({ positions: bullets.positions, size: 1.6, brightness, colour: bullets });
  painter.draw({ positions: walking, size: 8, brightness: 1, colour: [1, 0.85, 0.55] });
}

function run(canvas: HTMLCanvasElement, gl: WebGL2RenderingContext): void {
  const [bullets, walkers, aim] = [new Bullets(), new Walkers(), followPointer(canvas)];
  const sayHint = connectControls(bullets, walkers);
  let request = 0;

  const play = (): void => {
    const [painter, meter] = [new Painter(canvas, gl), new Meter()];
    let last: number | undefined;
    const frame = (time: number): void => {
      const seconds = Math.min((time - (last ?? time)) / 1000, LONGEST_FRAME);
      last = time;
      bullets.target = painter.toScene(...aim());
      const before = performance.now();
      bullets.step(seconds);
      const walking = walkers.step(seconds);
      meter.count(performance.now() - before, bullets.pool.size + walkers.pool.size);
      draw(painter, bullets, walkers.road, walking);
      request = requestAnimationFrame(frame);
    };
    request = requestAnimationFrame(frame);
    enableControls(true);
    sayHint();
  };

  canvas.addEventListener('webglcontextlost', (event) => {
    // Without this, the browser never gives the context back.
    event.preventDefault();
    cancelAnimationFrame(request);
    enableControls(false);
    Meter.blank();
    say('The browser took the picture away. If it does not come back, reload the page.');
  });
  canvas.addEventListener('webglcontextrestored', play);
  play();
}

const canvas = element('sky', HTMLCanvasElement);
const gl = canvas.getContext('webgl2', { alpha: false, antialias: false, depth: false });
if (gl) {
  try {
    await init();
    run(canvas, gl);
  } catch (error) {
    say('This browser cannot run the demo. Try a recent Chrome, Firefox or Safari.');
    console.error(error);
  }
} else {
  say('The demo needs WebGL 2, which this browser lacks or has turned off.');
}
