import { Followers, Path } from 'tweenswarm';

const ROUTE = [
  -1.5, -0.45, -1.25, -0.85, -0.55, -0.72, 0.2, -0.9, 1.0, -0.7, 1.52, -0.78, 1.6, -0.1, 1.4, 0.4,
  1.42, 0.82, 0.7, 0.76, 0, 0.9, -0.7, 0.72, -0.95, 0.25, -1.45, 0.02,
];
const COUNT = 120;

/** Two lanes of walkers on a closed route, each lane at its own speed. */
export class Walkers {
  readonly pool: Followers = new Followers(2);
  /** Dots along the route, for drawing it. */
  readonly road: Float32Array;

  constructor() {
    const path = Path.catmullRom(ROUTE, { closed: true });
    const spaced = (count: number): Float32Array =>
      Float32Array.from({ length: count }, (_, index) => (index / count) * path.length);
    this.road = path.positions(spaced(700));
    const startAt = spaced(COUNT / 2);
    this.pool.spawn({ path, startAt, speed: 0.12, offset: 0.02, laps: Infinity });
    this.pool.spawn({ path, startAt, speed: 0.2, offset: -0.02, laps: Infinity });
    path.free();
  }

  /** Returns their positions. */
  step(seconds: number): Float32Array {
    this.pool.step(seconds);
    return this.pool.values();
  }
}
