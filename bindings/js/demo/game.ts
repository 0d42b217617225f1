// The scene of the bullet hell: it joins a fight to the stick, the picture and the score.

import { BOSS_RADIUS, CORNER, Fight, HEALTH, LIVES, type Point } from './fight.js';
import type { Painter, Points, View } from './painter.js';
import { element, show } from './panel.js';
import type { Scene } from './scene.js';
import { Stick } from './stick.js';

const VIEW: View = { halfWidth: CORNER[0] + 8, halfHeight: CORNER[1] + 8, turns: true };

/** By keys, in the arena's units a second. */
const SHIP_SPEED = 250;

/** Dots round a polygon, `each` to a side. */
function outline(corners: Point[], each: number): Point[] {
  return corners.flatMap(([x, y], index) => {
    const [nextX, nextY] = corners[(index + 1) % corners.length] ?? [x, y];
    const dot = (_: unknown, step: number): Point => [
      x + ((nextX - x) * step) / each,
      y + ((nextY - y) * step) / each,
    ];
    return Array.from({ length: each }, dot);
  });
}

/** The corners of a regular polygon. */
function ring(count: number, radius: number, turn: number = 0): Point[] {
  return Array.from({ length: count }, (_, index) => {
    const angle = turn + (2 * Math.PI * index) / count;
    return [radius * Math.cos(angle), radius * Math.sin(angle)];
  });
}

function placed(shape: Point[], [x, y]: Point): Float32Array {
  return Float32Array.from(shape.flatMap((dot) => [x + dot[0], y + dot[1]]));
}

const [RIGHT, TOP] = CORNER;
const FENCE = placed(outline([CORNER, [-RIGHT, TOP], [-RIGHT, -TOP], [RIGHT, -TOP]], 120), [0, 0]);
const HULL = outline(
  [
    [17, 0],
    [-12, 12],
    [-7, 0],
    [-12, -12],
  ],
  16,
);

export class Game implements Scene {
  private readonly leaving: AbortController = new AbortController();
  private readonly stick: Stick;
  private fight: Fight = new Fight();
  private tags: Uint32Array = new Uint32Array(0);

  constructor(canvas: HTMLCanvasElement) {
    const { signal } = this.leaving;
    this.stick = new Stick(canvas, signal);
    element('again', HTMLButtonElement).addEventListener('click', this.restart, { signal });
    this.showScore();
  }

  get hint(): string {
    const { outcome } = this.fight;
    if (outcome) return outcome === 'won' ? 'You won.' : 'You lost.';
    if (matchMedia('(pointer: coarse)').matches) return 'Drag anywhere to fly. It fires by itself.';
    return 'Drag, or use the arrows or WASD, with Shift for slow. It fires by itself.';
  }

  step(seconds: number, painter: Painter): number {
    const { fight, stick } = this;
    const [[x, y], [across, down]] = [stick.tilt, stick.takeDrag()];
    const pixels = SHIP_SPEED * seconds * painter.unit(VIEW);
    fight.step(seconds, painter.toScene(VIEW, across + x * pixels, down + y * pixels));
    this.showScore();
    return fight.bullets.size + fight.darts.size;
  }

  draw(painter: Painter): void {
    const { bullets, darts, boss, ship, shield, outcome } = this.fight;
    const unit = painter.unit(VIEW);
    const paint = (positions: Float32Array, size: number, colour: Points['colour']): void => {
      painter.draw({ positions, size: size * unit, brightness: 1, colour });
    };
    painter.clear(VIEW);
    paint(FENCE, 2, [0.25, 0.3, 0.45]);
    paint(darts.values(), 5, [0.15, 0.35, 0.45]);
    if (outcome !== 'won') {
      for (const turn of [bullets.time, -bullets.time]) {
        paint(placed(outline(ring(4, BOSS_RADIUS + 6, turn), 24), boss), 3, [1, 0.5, 0.4]);
      }
      paint(Float32Array.from(boss), BOSS_RADIUS, [1, 0.35, 0.45]);
    }

    if (this.tags.length < bullets.size) this.tags = new Uint32Array(2 * bullets.size);
    bullets.sample({ tags: this.tags });
    const positions = bullets.values();
    paint(positions, 11, { tags: this.tags });
    paint(positions, 5, [0.8, 0.8, 0.8]);

    // Only the bright dot can be hit.
    paint(placed(HULL, ship), 2.5, outcome === 'lost' ? [1, 0.3, 0.3] : [0.4, 0.8, 1]);
    paint(Float32Array.from(ship), 7, [1, 1, 1]);
    if (shield > 0) paint(placed(ring(48, 20 + 4 * shield), ship), 2.5, [1, 0.85, 0.55]);
  }

  /** Stops listening, and frees the pools. */
  leave(): void {
    this.leaving.abort();
    this.fight.free();
  }

  private readonly restart = (): void => {
    this.fight.free();
    this.fight = new Fight();
  };

  private showScore(): void {
    const { lives, health, grazes, outcome } = this.fight;
    show('lives', `${lives} of ${LIVES}`);
    show('grazes', String(grazes));
    element('health', HTMLProgressElement).value = health / HEALTH;
    const again = element('again', HTMLButtonElement);
    if (again.hidden === !outcome) return;
    again.hidden = !outcome;
    if (!outcome) return;
    show('again', `${this.hint} Fight again`);
    again.focus();
  }
}
