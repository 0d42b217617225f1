// The page's frame loop, and what it says when it cannot run.

import { init } from 'tweenswarm';

import { Game } from './game.js';
import { Painter } from './painter.js';
import { connectControls, element, enableControls, Meter, say, showGame } from './panel.js';
import { Swarm } from './swarm.js';

/** A frame after a stall counts as this many seconds, so that the swarm does not land all at once. */
const LONGEST_FRAME = 0.1;

function run(canvas: HTMLCanvasElement, gl: WebGL2RenderingContext): void {
  const swarm = new Swarm(canvas);
  connectControls(swarm.bullets, swarm.walkers);
  let game: Game | undefined;
  const button = element('switch', HTMLButtonElement);
  button.addEventListener('click', () => {
    game?.leave();
    game = game ? undefined : new Game(canvas);
    showGame(game !== undefined);
    // Or a player who tries the space bar to fire would leave.
    if (game) button.blur();
  });
  let request = 0;

  const play = (): void => {
    const [painter, meter] = [new Painter(canvas, gl), new Meter()];
    let last: number | undefined;
    const frame = (time: number): void => {
      const seconds = Math.min((time - (last ?? time)) / 1000, LONGEST_FRAME);
      last = time;
      const [scene, before] = [game ?? swarm, performance.now()];
      const moving = scene.step(seconds, painter);
      meter.count(performance.now() - before, moving);
      scene.draw(painter);
      say(scene.hint);
      request = requestAnimationFrame(frame);
    };
    request = requestAnimationFrame(frame);
    enableControls(true);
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
