// The scene of bullets that fly to the pointer, inside a ring of walkers.

import { Bullets } from './bullets.js';
import type { Painter, View } from './painter.js';
import type { Scene } from './scene.js';
import { Walkers } from './walkers.js';

const VIEW: View = { halfWidth: 1.7, halfHeight: 1, turns: false };

export class Swarm implements Scene {
  readonly bullets: Bullets = new Bullets();
  readonly walkers: Walkers = new Walkers();
  private walking: Float32Array = new Float32Array(0);
  /** Where the pointer last was, from 0 to 1 across and down, so that a rotation keeps it in view. */
  private aim: [number, number] = [0.5, 0.5];

  constructor(private readonly canvas: HTMLCanvasElement) {
    for (const type of ['pointermove', 'pointerdown'] as const) {
      canvas.addEventListener(type, ({ clientX, clientY }) => {
        this.aim = [clientX / canvas.clientWidth, clientY / canvas.clientHeight];
      });
    }
  }

  get hint(): string {
    return this.bullets.pool.timeScale > 0
      ? 'Point or touch to aim.'
      : 'Raise the time scale to play.';
  }

  step(seconds: number, painter: Painter): number {
    const { bullets, walkers, canvas, aim } = this;
    const [across, down] = [
      (aim[0] - 0.5) * canvas.clientWidth,
      (aim[1] - 0.5) * canvas.clientHeight,
    ];
    bullets.target = painter.toScene(VIEW, across, down);
    bullets.step(seconds);
    this.walking = walkers.step(seconds);
    return bullets.pool.size + walkers.pool.size;
  }

  draw(painter: Painter): void {
    const { bullets, walkers } = this;
    const brightness = Math.min(170 / Math.sqrt(bullets.wanted), 1);
    painter.clear(VIEW);
    painter.draw({ positions: walkers.road, size: 2, brightness: 0.5, colour: [0.5, 0.6, 0.9] });
    painter.draw({ positions: bullets.positions, size: 1.6, brightness, colour: bullets });
    painter.draw({ positions: this.walking, size: 8, brightness: 1, colour: [1, 0.85, 0.55] });
  }
}
